/* Counting the threads of the tests' own process. */
#ifndef TESTS_THREAD_CENSUS_H
#define TESTS_THREAD_CENSUS_H

/* A joined thread can stay listed for a moment, so only a rise in this means something. */
int threads_of_process(void);

#endif

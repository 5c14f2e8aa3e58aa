/* The ways to run the library. Every suite runs once in each. */
#ifndef TESTS_CONFIGURATION_H
#define TESTS_CONFIGURATION_H

#include <nearpairs.h>

typedef struct configuration {
    const char *name;
    npr_backend backend;
    npr_simd simd;
    npr_kernels kernels;
    uint32_t threads;
    const char *tuning;
} configuration;

/* Ends with an entry that has no name. */
extern const configuration configurations[];

/* False only for a vector variant that the processor or the build lacks, and for CUDA with no
 * driver. OpenCL is always expected. */
bool configuration_runs_here(const configuration *c);

void configuration_begin(const configuration *c);
void configuration_end(void);

/* The current configuration's options, with NEARPAIRS_TEST_DEVICE and NEARPAIRS_TEST_TUNING. */
npr_context_options context_options(void);

bool on_a_device(void);
bool on_cuda(void);
bool on_opencl(void);

/* Fails the test if the context cannot be made. */
npr_context *open_context(npr_context_options options);

/* One context for all the tests of a configuration, so that kernels are built once. */
npr_context *shared_context(void);

/* A number from the environment. */
uint64_t setting(const char *name, uint64_t otherwise);

#endif

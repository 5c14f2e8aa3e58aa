/* The operating system's threads, as far as a thread pool needs them. */
#ifndef NPR_THREADS_H
#define NPR_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
typedef struct {
    void *lock, *condition; /* An SRWLOCK and a CONDITION_VARIABLE. */
} Monitor;
typedef void *ThreadHandle;
#else
#include <pthread.h>
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t condition;
} Monitor;
typedef pthread_t ThreadHandle;
#endif

typedef struct {
    void (*run)(void *data);
    void *data;
    ThreadHandle handle;
} Thread;

/* Calls `run` on a new thread, which takes no signals. False if the system refuses. */
bool npr_start_thread(Thread *thread);
void npr_join_thread(Thread *thread);

void npr_open_monitor(Monitor *monitor);
void npr_close_monitor(Monitor *monitor);

/* Sleeps until `is_ready(data)`. Whoever makes that true must then call npr_wake_all. */
void npr_sleep_until(Monitor *monitor, bool (*is_ready)(const void *data), const void *data);
void npr_wake_all(Monitor *monitor);

/* It differs in the child of a fork, which has none of its parent's threads. */
long npr_process_id(void);

#endif

/* The library's own threads, for a context that is given no job system. */
#ifndef NPR_THREAD_POOL_H
#define NPR_THREAD_POOL_H

#include "base/threads.h"

#include <stdatomic.h>
#include <stdint.h>

/* Zeroed but for its first two members, it is ready to use. */
typedef struct {
    Thread *threads;
    uint32_t room;
    bool may_spin; /* Each thread has a core, so one that waits keeps none from another. */
    uint32_t started;
    long process; /* That started them. Zero before the first. */
    Monitor has_work, is_done;
    void (*task)(void *data);
    void *data;
    atomic_uint offered; /* Calls of the task that no thread has taken yet. */
    atomic_uint pending; /* Those, and the calls that are running. */
    atomic_bool is_closing;
} ThreadPool;

/* Calls `task(data)` on this thread, and meanwhile on up to `helpers` others, which it starts if
 * need be. Calls that have not begun when this thread's returns are dropped, so the task must take
 * work until none is left. */
void npr_run_on_pool(ThreadPool *pool, void (*task)(void *data), void *data, uint32_t helpers);

void npr_close_pool(ThreadPool *pool);

#endif

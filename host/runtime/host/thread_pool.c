#include "thread_pool.h"

#include "base/system.h"

/* Waking a thread takes longer than most gaps between two launches, so a wait spins at first. */
#define SPINNING_MS 0.1

static void wait_until(Monitor *monitor, bool (*is_ready)(const void *data), const ThreadPool *pool)
{
    for (const double start = npr_now_ms(); !is_ready(pool);) {
        if (!pool->may_spin || npr_now_ms() - start > SPINNING_MS)
            npr_sleep_until(monitor, is_ready, pool);
    }
}

static bool has_work(const void *given)
{
    const ThreadPool *pool = given;
    return pool->offered || pool->is_closing;
}

static bool is_done(const void *given)
{
    const ThreadPool *pool = given;
    return pool->pending == 0;
}

static void serve(void *given)
{
    ThreadPool *pool = given;
    for (wait_until(&pool->has_work, has_work, pool); !pool->is_closing;
         wait_until(&pool->has_work, has_work, pool)) {
        unsigned offered = pool->offered;
        if (!offered || !atomic_compare_exchange_strong(&pool->offered, &offered, offered - 1))
            continue;
        pool->task(pool->data);
        if (--pool->pending == 0) npr_wake_all(&pool->is_done);
    }
}

/* The child of a fork starts afresh. If the system refuses a thread, the others do its work. */
static void start_threads(ThreadPool *pool, uint32_t count)
{
    if (pool->process != npr_process_id()) {
        pool->process = npr_process_id();
        pool->started = 0;
        pool->may_spin = pool->room <= npr_host_cores();
        npr_open_monitor(&pool->has_work);
        npr_open_monitor(&pool->is_done);
    }
    for (; pool->started < count; pool->started++) {
        pool->threads[pool->started] = (Thread){.run = serve, .data = pool};
        if (!npr_start_thread(&pool->threads[pool->started])) return;
    }
}

void npr_run_on_pool(ThreadPool *pool, void (*task)(void *data), void *data, uint32_t helpers)
{
    start_threads(pool, helpers);
    pool->task = task;
    pool->data = data;
    pool->pending = helpers;
    pool->offered = helpers;
    npr_wake_all(&pool->has_work);
    task(data);
    pool->pending -= atomic_exchange(&pool->offered, 0);
    wait_until(&pool->is_done, is_done, pool);
}

void npr_close_pool(ThreadPool *pool)
{
    if (pool->process != npr_process_id()) return;
    pool->is_closing = true;
    npr_wake_all(&pool->has_work);
    for (uint32_t k = 0; k < pool->started; k++) npr_join_thread(&pool->threads[k]);
    npr_close_monitor(&pool->has_work);
    npr_close_monitor(&pool->is_done);
}

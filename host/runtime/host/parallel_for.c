#include "parallel_for.h"

#include "platform/host_group.h"
#include "runtime/memory.h"
#include "thread_pool.h"

_Thread_local HostGroup npr_group;

typedef struct Workers {
    uint32_t count; /* The caller's thread is one of them. */
    npr_task_system tasks;
    ThreadPool pool;
    Thread threads[NPR_MAX_THREADS];
    void *handles[NPR_MAX_THREADS]; /* Of the job system's tasks. */
    uint32_t scratch[];
} Workers;

typedef struct {
    void (*kernel)(const void *arguments);
    const void *arguments;
    uint32_t groups;
    uint32_t *scratch;
    atomic_uint next_worker, next_group;
} Launch;

static uint64_t bytes_for(uint32_t threads)
{
    return sizeof(Workers) + sizeof(uint32_t[HOST_SCRATCH_WORDS]) * threads;
}

npr_status npr_open_workers(Engine *engine, const npr_context_options *options)
{
    if (options->threads <= 1) return NPR_OK;
    Workers *workers = engine->workers = npr_allocate(engine, bytes_for(options->threads));
    if (!workers) return NPR_ERROR_MEMORY;
    workers->count = options->threads;
    workers->tasks = options->tasks;
    workers->pool = (ThreadPool){.threads = workers->threads, .room = workers->count};
    return NPR_OK;
}

void npr_end_threads(Engine *engine)
{
    Workers *workers = engine->workers;
    if (!workers) return;
    npr_close_pool(&workers->pool);
    workers->pool = (ThreadPool){.threads = workers->threads, .room = workers->count};
}

void npr_close_workers(Engine *engine)
{
    if (!engine->workers) return;
    npr_end_threads(engine);
    npr_release(engine, engine->workers, bytes_for(engine->workers->count));
}

static void take_groups(void *given)
{
    Launch *launch = given;
    const uint32_t thread = launch->next_worker++;
    uint32_t *scratch = launch->scratch + (size_t)thread * HOST_SCRATCH_WORDS;
    for (uint32_t group = launch->next_group++; group < launch->groups;
         group = launch->next_group++) {
        npr_group = (HostGroup){group, launch->groups, thread, scratch};
        launch->kernel(launch->arguments);
    }
}

static void run_on_job_system(Workers *workers, Launch *launch, uint32_t helpers)
{
    const npr_task_system *tasks = &workers->tasks;
    for (uint32_t k = 0; k < helpers; k++)
        workers->handles[k] = tasks->enqueue(tasks->user, take_groups, launch);
    take_groups(launch);
    for (uint32_t k = 0; k < helpers; k++) {
        if (workers->handles[k]) tasks->finish(tasks->user, workers->handles[k]);
    }
}

/* The threads of a job system may all be waiting for a lock that this one holds, so a holder does
 * not wait for them. */
static void run_groups(Engine *engine, void (*kernel)(const void *arguments), uint32_t groups,
                       const void *arguments)
{
    Workers *workers = engine->workers;
    if (groups == 1 || !workers || (workers->tasks.enqueue && is_held(&engine->query_lock))) {
        for (uint32_t group = 0; group < groups; group++) {
            npr_group = (HostGroup){group, groups, 0, NULL};
            kernel(arguments);
        }
        return;
    }
    Launch launch = {kernel, arguments, groups, workers->scratch, 0, 0};
    const uint32_t helpers = min_uint(groups, workers->count) - 1;
    if (workers->tasks.enqueue)
        run_on_job_system(workers, &launch, helpers);
    else
        npr_run_on_pool(&workers->pool, take_groups, &launch, helpers);
}

void npr_parallel_for(Engine *engine, void (*kernel)(const void *arguments), uint32_t groups,
                      const void *arguments)
{
    const HostGroup outer = npr_group; /* A callback may search in another context. */
    run_groups(engine, kernel, groups, arguments);
    npr_group = outer;
}

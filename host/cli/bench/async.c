#include "async.h"

#include "report.h"

#include <time.h>

/* The thread's clock takes a system call to read, which is kept out of the wall time. */
static void start_clocks(caller_time *spent)
{
    spent->cpu_ms -= thread_cpu_ms();
    spent->wall_ms -= now_ms();
}

static void stop_clocks(caller_time *spent)
{
    spent->wall_ms += now_ms();
    spent->cpu_ms += thread_cpu_ms();
}

bool async_run(engine *finder, const input_frame *item, const npr_request *request,
               npr_result *result, caller_time *spent, failure *why)
{
    static const struct timespec PAUSE = {.tv_nsec = 1000000};
    bool is_pending = false;
    *spent = (caller_time){0};
    start_clocks(spent);
    bool ok = engine_submit(finder, item, request, why) &&
              engine_poll(finder, item, result, &is_pending, why);
    stop_clocks(spent);
    while (ok && is_pending) {
        nanosleep(&PAUSE, NULL);
        start_clocks(spent);
        ok = engine_poll(finder, item, result, &is_pending, why);
        stop_clocks(spent);
    }
    return ok;
}

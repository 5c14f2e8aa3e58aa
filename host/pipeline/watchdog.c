#include "watchdog.h"

#include "base/numbers.h"

#define MOST_LAUNCHES 1024 /* So that work-items can be numbered across them in 30 bits. */
#define GROWTH 8

void npr_allow_tests(const Engine *engine, SearchArguments *search, uint32_t launches)
{
    const uint64_t each = tests_per_launch(engine);
    const bool is_limited = search->pass.may_give_up && search->pass.launches < MOST_LAUNCHES;
    if (each) search->max_tests = is_limited ? search->max_tests + launches * each : UINT64_MAX;
}

void npr_launch_in_parts(const Chain *chain, KernelId kernel, uint32_t groups,
                         SearchArguments *search)
{
    Pass *pass = &search->pass;
    for (pass->launch = 0; pass->launch < pass->launches; pass->launch++) {
        npr_allow_tests(chain->engine, search, 1);
        chain->engine->runtime->launch(chain, kernel, groups, search);
    }
}

/* The next frame has room for twice the work. Launches that were too few are not tried again
 * unless that is far less. */
bool npr_note_launches(const Engine *engine, Task *task, const Counters *counters,
                       uint32_t *launches)
{
    if (!tests_per_launch(engine)) return false;
    uint32_t *now = &task->pass.launches;
    if (counters->is_too_heavy) *now = min_uint(*now * GROWTH, MOST_LAUNCHES);
    const uint64_t enough = 2 * wide(counters->heavy_tests) / tests_per_launch(engine) + 1;
    const bool is_far_less =
        2 * wide(counters->tests) < tests_per_launch(engine) || enough * GROWTH < *now;
    *launches = (uint32_t)smaller(is_far_less ? enough : larger(enough, *now), MOST_LAUNCHES);
    return counters->is_too_heavy;
}

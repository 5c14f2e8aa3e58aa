#include "bvh.h"

bool npr_bvh_step(const BvhFrame *frame, uint32_t number, Step *step)
{
    const uint32_t in_round = STEP_GATHER - STEP_MEASURE;
    const uint32_t gather = 1 + in_round * frame->rounds;
    const uint32_t last = gather + 2 * frame->levels;
    if (number == 0)
        *step = (Step){STEP_OPEN, 0};
    else if (number <= gather)
        *step = (Step){number < gather ? STEP_MEASURE + (number - 1) % in_round : STEP_GATHER,
                       (number - 1) / in_round};
    else if (number <= gather + frame->levels)
        *step = (Step){STEP_SPLIT, number - gather - 1};
    else
        *step = (Step){STEP_FIT, last - number};
    return number <= last;
}

PairSort npr_bvh_sort(const Index *index, const Tuning *tuning, uint32_t round)
{
    const Buffer *arrays = index->arrays;
    const uint32_t bits = index->layout.bvh.key_bits[round > 0];
    return (PairSort){&arrays[ARRAY_SPARE], &arrays[ARRAY_ITEMS], &arrays[ARRAY_COUNTS],
                      &arrays[ARRAY_HEAD],  count_of(index),       npr_key_passes(bits, tuning)};
}

/* Of two sets with nodes, a CPU has the fewer entities look, for the least work, and a GPU the
 * more, so that no work-item has much of it. */
void npr_plan_walk(Task *task, const Tuning *tuning)
{
    const Index *first = task->sets[0];
    const Index *second = task->sets[1];
    const bool first_is_larger = count_of(first) > count_of(second);
    task->walks = count_of(first) && count_of(second) &&
                  (has_nodes(&first->layout) || has_nodes(&second->layout));
    task->looker =
        task->walks && has_two_sets(task) && has_nodes(&first->layout) &&
        (!has_nodes(&second->layout) || first_is_larger != (tuning->profile == PROFILE_GPU));
    task->spec = (QuerySpec){.kind = QUERY_PAIRS,
                            .count = count_of(task->sets[task->looker]),
                            .slices = 1,
                            .sweep_axis = first->layout.bvh.sweep_axis};
}

/* The task keeps its own times, so it is lent to the walk. Later stages read the sets' own indexes.
 */
static npr_status walk_fallback(Engine *engine, Task *task)
{
    const Task own = *task;
    for (int set = 0; set < 2; set++) {
        if (task->sets[set] == own.fallback.index) task->sets[set] = own.fallback.bvh;
    }
    npr_plan_walk(task, &engine->tuning);
    const npr_status status = engine->backend->walk(engine, task);
    for (int set = 0; set < 2; set++) task->sets[set] = own.sets[set];
    npr_plan_walk(task, &engine->tuning);
    return status;
}

npr_status npr_scan(Engine *engine, Task *task)
{
    if (!task->walks) TRY(engine->backend->scan(engine, task));
    if (task->fallback.bvh) return walk_fallback(engine, task);
    return task->walks ? engine->backend->walk(engine, task) : NPR_OK;
}

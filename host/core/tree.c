#include "tree.h"

bool npr_tree_step(const TreeFrame *frame, uint32_t number, Step *step)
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

PairSort npr_tree_sort(const Workspace *work, const Tuning *tuning, uint32_t round)
{
    const Buffer *arrays = work->arrays;
    const uint32_t bits = work->layout.tree.key_bits[round > 0];
    return (PairSort){&arrays[ARRAY_SPARE], &arrays[ARRAY_ITEMS], &arrays[ARRAY_COUNTS],
                      &arrays[ARRAY_HEAD],  count_of(work),       npr_key_passes(bits, tuning)};
}

/* Of two sets with nodes, a CPU has the fewer entities look, for the least work, and a GPU the
 * more, so that no work-item has much of it. */
void npr_plan_walk(Task *task, const Tuning *tuning)
{
    const Workspace *first = task->sets[0];
    const Workspace *second = task->sets[1];
    const bool first_is_larger = count_of(first) > count_of(second);
    task->walks = count_of(first) && count_of(second) &&
                  (has_nodes(&first->layout) || has_nodes(&second->layout));
    task->looker =
        task->walks && has_two_sets(task) && has_nodes(&first->layout) &&
        (!has_nodes(&second->layout) || first_is_larger != (tuning->profile == PROFILE_GPU));
    task->asking = (Asking){.kind = ASK_PAIRS,
                            .count = count_of(task->sets[task->looker]),
                            .slices = 1,
                            .sweep_axis = first->layout.tree.sweep_axis};
}

/* The task keeps its own times, so it is lent to the walk. Later stages read the sets' own indexes.
 */
static npr_status walk_fallback(Engine *engine, Task *task)
{
    const Task own = *task;
    for (int set = 0; set < 2; set++) {
        if (task->sets[set] == own.fallback.index) task->sets[set] = own.fallback.tree;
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
    if (task->fallback.tree) return walk_fallback(engine, task);
    return task->walks ? engine->backend->walk(engine, task) : NPR_OK;
}

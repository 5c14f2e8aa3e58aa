#include "tree.h"

#include "core/numbers.h"
#include "core/tree.h"

/* On a GPU. Each worker that measures a run ends with a few atomics on that run's bounds. */
#define POSITIONS_EACH 16
#define MEASURED_EACH 64
/* On a CPU, where probes differ in cost. */
#define WORKERS_PER_CHUNK 4

static uint32_t groups_for_step(const Chain *chain, Step step)
{
    const uint32_t each = step.kind == STEP_MEASURE ? MEASURED_EACH : POSITIONS_EACH;
    return npr_groups_sharing(chain, count_of(chain->work) / each);
}

void npr_launch_tree(Chain *chain, const KernelProfile *profile, const DeviceInput *input)
{
    const Workspace *work = chain->work;
    Step step;
    for (uint32_t k = 0; npr_tree_step(&work->layout.tree, k, &step); k++) {
        chain->stage = stage_of(step);
        if (step.kind == STEP_SORT) {
            const PairSort sort = npr_tree_sort(work, chain->tuning, step.number);
            npr_launch_passes(chain, profile, sort, (Range){0, 2 * sort.each_word.count});
            continue;
        }
        LAUNCH(chain, BUILD_TREE, groups_for_step(chain, step), INPUT(input),
               VALUE(work->layout.tree), VALUE(step), VALUE(work->layout.space), INDEX(work),
               ARRAY(chain, HEAD), ARRAY(chain, SPARE), ARRAY(chain, KEYS), ARRAY(chain, NODES));
    }
}

static uint32_t groups_for_probes(const Chain *chain, Asking asking)
{
    const uint32_t groups = npr_groups_sharing(chain, (uint64_t)asking.count * asking.slices);
    return chain->tuning->profile == PROFILE_GPU ? groups : groups * WORKERS_PER_CHUNK;
}

void npr_launch_walk(Chain *chain, const Task *task)
{
    const Opening opening = opening_of(task);
    const Workspace *own = task->sets[task->looker];
    const Workspace *other = task->sets[1 - task->looker];
    const Pass pass = looking_pass(task);
    const uint32_t groups = groups_for_probes(chain, task->asking);
    LAUNCH(chain, OPEN_TALLY, 1, INDEX(opening.first), INDEX(task->sets[1]), VALUE(opening.pass),
           BUFFER(task->tally));
    if (has_queries(task)) {
        LAUNCH(chain, ANSWER_BATCH, groups, BUFFER(&own->arrays[ARRAY_BY_ROW]),
               BUFFER(array_in_use(own, ARRAY_ITEMS)), INDEX(other),
               BUFFER(&other->arrays[ARRAY_NODES]), VALUE(task->asking), VALUE(pass),
               BUFFER(task->tally), BUFFER(&task->pairs), CANCELS(chain));
    } else {
        LAUNCH(chain, PAIR_BY_TREE, groups, INDEX(own), INDEX(other),
               BUFFER(&other->arrays[ARRAY_NODES]), VALUE(task->asking), VALUE(pass),
               BUFFER(task->tally), BUFFER(&task->pairs), CANCELS(chain));
    }
}

void npr_launch_measuring(Chain *chain, const Task *task, const Details *details)
{
    LAUNCH(chain, MEASURE_ANSWERS, groups_for_probes(chain, task->asking),
           BUFFER(&task->sets[0]->arrays[ARRAY_BY_ROW]), VALUE(task->asking),
           BUFFER(&task->sets[1]->arrays[ARRAY_PLAN]), VALUE(details->lists),
           BUFFER(details->offsets), BUFFER(details->neighbours), BUFFER(details->shapes[1]),
           BUFFER(details->distances));
}

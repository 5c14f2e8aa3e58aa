#include "tree.h"

#include "base/numbers.h"
#include "pipeline/bvh.h"

/* On a GPU. Each worker that measures a run ends with a few atomics on that run's bounds. */
#define POSITIONS_EACH 16
#define MEASURED_EACH 64
/* On a CPU, where probes differ in cost. */
#define WORKERS_PER_CHUNK 4

static uint32_t groups_for_step(const Chain *chain, Step step)
{
    const uint32_t each = step.kind == STEP_MEASURE ? MEASURED_EACH : POSITIONS_EACH;
    return npr_groups_sharing(chain, count_of(chain->index) / each);
}

void npr_launch_bvh(Chain *chain, const KernelProfile *profile, const DeviceInput *input)
{
    const Index *index = chain->index;
    Step step;
    for (uint32_t k = 0; npr_bvh_step(&index->layout.bvh, k, &step); k++) {
        chain->stage = stage_of(step);
        if (step.kind == STEP_SORT) {
            const PairSort sort = npr_bvh_sort(index, chain->tuning, step.number);
            npr_launch_passes(chain, profile, sort, (Range){0, 2 * sort.each_word.count});
            continue;
        }
        LAUNCH(chain, BUILD_BVH, groups_for_step(chain, step), INPUT(input),
               VALUE(index->layout.bvh), VALUE(step), VALUE(index->layout.space), INDEX(index),
               ARRAY(chain, HEAD), ARRAY(chain, SPARE), ARRAY(chain, KEYS), ARRAY(chain, NODES));
    }
}

static uint32_t groups_for_probes(const Chain *chain, QuerySpec spec)
{
    const uint32_t groups = npr_groups_sharing(chain, (uint64_t)spec.count * spec.slices);
    return chain->tuning->profile == PROFILE_GPU ? groups : groups * WORKERS_PER_CHUNK;
}

void npr_launch_walk(Chain *chain, const Task *task)
{
    const Opening opening = opening_of(task);
    const Index *own = task->sets[task->looker];
    const Index *other = task->sets[1 - task->looker];
    const Pass pass = looking_pass(task);
    const uint32_t groups = groups_for_probes(chain, task->spec);
    LAUNCH(chain, OPEN_COUNTERS, 1, INDEX(opening.first), INDEX(task->sets[1]), VALUE(opening.pass),
           BUFFER(task->counters));
    if (has_queries(task)) {
        LAUNCH(chain, ANSWER_BATCH, groups, BUFFER(&own->arrays[ARRAY_BY_ROW]),
               BUFFER(array_in_use(own, ARRAY_ITEMS)), INDEX(other),
               BUFFER(&other->arrays[ARRAY_NODES]), VALUE(task->spec), VALUE(pass),
               BUFFER(task->counters), BUFFER(&task->pairs), CANCELS(chain));
    } else {
        LAUNCH(chain, PAIR_BY_BVH, groups, INDEX(own), INDEX(other),
               BUFFER(&other->arrays[ARRAY_NODES]), VALUE(task->spec), VALUE(pass),
               BUFFER(task->counters), BUFFER(&task->pairs), CANCELS(chain));
    }
}

void npr_launch_measuring(Chain *chain, const Task *task, const Details *details)
{
    LAUNCH(chain, MEASURE_ANSWERS, groups_for_probes(chain, task->spec),
           BUFFER(&task->sets[0]->arrays[ARRAY_BY_ROW]), VALUE(task->spec),
           BUFFER(&task->sets[1]->arrays[ARRAY_PLAN]), VALUE(details->lists),
           BUFFER(details->offsets), BUFFER(details->neighbours), BUFFER(details->shapes[1]),
           BUFFER(details->distances));
}

#include "rows.h"

void npr_launch_tracking(Chain *chain, const DeviceInput *shapes, const DeviceInput *labels,
                         bool compare)
{
    const uint32_t count = count_of(chain->index);
    const uint32_t groups = npr_groups_sharing(chain, count);
    chain->stage = NPR_STAGE_MARGIN;
    if (!compare) {
        LAUNCH(chain, COPY_ENTITIES, groups, INPUT(shapes), VALUE(count), ARRAY(chain, PLAN),
               ARRAY(chain, BY_ROW));
        return;
    }
    npr_launch_following(chain, shapes);
    if (chain->index->layout.bytes[ARRAY_TAGS])
        LAUNCH(chain, TRACK_LABELS, groups, INPUT(labels), VALUE(count), ARRAY(chain, PLAN),
               ARRAY(chain, TAGS));
}

void npr_launch_padding(Chain *chain)
{
    const uint32_t count = count_of(chain->index);
    chain->stage = NPR_STAGE_MARGIN;
    LAUNCH(chain, PAD_ENTITIES, npr_groups_sharing(chain, count), VALUE(count), ARRAY(chain, PLAN),
           ARRAY(chain, BY_ROW), ARRAY(chain, PADDED), VALUE(chain->index->layout.margin));
}

#define PLAN_OF(task, set) BUFFER(&(task)->sets[set]->arrays[ARRAY_PLAN])

void npr_launch_sifting(Chain *chain, const KernelProfile *profile, const Task *task, Kept kept)
{
    LAUNCH(chain, BEGIN_SIFT, 1, PLAN_OF(task, 0), PLAN_OF(task, 1), BUFFER(kept.counters),
           BUFFER(task->counters));
    profile->sift(chain, task, kept);
}

/* The arguments of MEASURE_PARAMETERS and LIST_PARAMETERS, in kernels/rows/kernels.cl. */
#define MEASURES(task, details)                                                                    \
    PLAN_OF(task, 0), BUFFER((details)->shapes[0]), BUFFER((details)->shapes[1]),                  \
        BUFFER((details)->shifts), BUFFER((details)->distances)
#define LISTS(layout, task, details)                                                               \
    VALUE(layout), BUFFER((task)->counters), BUFFER((details)->cursors), BUFFER((details)->offsets), \
        BUFFER((details)->neighbours)

/* On a CPU, each group has a plane of counters. */
static uint32_t groups_listing(const Chain *chain, const Task *task, const Details *details)
{
    return chain->tuning->profile == PROFILE_GPU ? npr_groups_sharing(chain, task->pass.capacity)
                                                 : details->lists.planes;
}

static void write_lists(Chain *chain, const Task *task, const Details *details, const Buffer *pairs,
                        uint32_t ends)
{
    ListLayout layout = details->lists;
    layout.ends = ends;
    LAUNCH(chain, WRITE_LISTS, groups_listing(chain, task, details), LISTS(layout, task, details),
           BUFFER(pairs), MEASURES(task, details));
}

/* Entries go in by rank while the pairs are in the order of their end. Sorting sorted pairs again
 * passes through the order by j, and leaves them as they were. */
static void write_by_rank(Chain *chain, const KernelProfile *profile, const Task *task,
                          const Details *details)
{
    write_lists(chain, task, details, &task->pairs, END_I);
    if (!(details->lists.ends & END_J) || !task->pass.capacity) return;
    const uint32_t half = details->sort.each_word.count;
    const PairSort by_j = npr_launch_passes(chain, profile, details->sort, (Range){0, half});
    write_lists(chain, task, details, by_j.pairs, END_J);
    npr_launch_passes(chain, profile, by_j, (Range){half, 2 * half});
}

void npr_launch_details(Chain *chain, const KernelProfile *profile, const Task *task,
                        const Details *details)
{
    const ListLayout layout = details->lists;
    if (!layout.ends) {
        LAUNCH(chain, WRITE_MEASURES, npr_groups_sharing(chain, task->pass.capacity),
               BUFFER(task->counters), BUFFER(&task->pairs), MEASURES(task, details));
        return;
    }
    const uint32_t row_groups = npr_groups_sharing(chain, layout.row_count);
    LAUNCH(chain, CLEAR_LISTS, row_groups, LISTS(layout, task, details));
    LAUNCH(chain, COUNT_LISTS, groups_listing(chain, task, details), LISTS(layout, task, details),
           BUFFER(&task->pairs));
    LAUNCH(chain, TOTAL_LISTS, row_groups, LISTS(layout, task, details));
    LAUNCH(chain, WRITE_OFFSETS, row_groups, LISTS(layout, task, details));
    if (layout.by_rank)
        write_by_rank(chain, profile, task, details);
    else
        write_lists(chain, task, details, &task->pairs, layout.ends);
}

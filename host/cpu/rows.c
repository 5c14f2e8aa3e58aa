/* The C path's stages of kernels/rows, with one share. The build compiles this file for each form,
 * and names the result STAGES. */
#define SCALAR_LANES

#include "pipeline.h"

#include "rows/lists.h"
#include "rows/padding.h"

static Plan *plan_of(const Workspace *work)
{
    return work->arrays[ARRAY_PLAN].host;
}

static void copy(Workspace *work, const Column *columns)
{
    const Input input = input_of(columns, COMPONENTS);
    copy_shapes(space_of(plan_of(work)), &input, count_of(work), work->arrays[ARRAY_BY_ROW].host);
}

static void compare_labels(Workspace *work, const Column *columns)
{
    const Input labels = input_of(columns, LABEL_COUNT);
    track_tags(plan_of(work), &labels, count_of(work), array_in_use(work, ARRAY_TAGS)->host);
}

static void pad(Workspace *work)
{
    pad_shapes(plan_of(work), work->arrays[ARRAY_BY_ROW].host, count_of(work),
               work->arrays[ARRAY_PADDED].host, work->layout.margin);
}

static void begin_sift(Task *task, Kept kept)
{
    open_sifting(plan_of(task->sets[0]), plan_of(task->sets[1]), kept.tally->host,
                 task->tally->host);
}

static void describe(Task *task, const Details *details)
{
    const Measures measures = {
        {space_of(plan_of(task->sets[0])), details->shapes[0]->host, details->shapes[1]->host},
        details->shifts->host,
        details->distances->host};
    const Lists lists = {details->lists, task->tally->host, details->counters->host,
                         details->offsets->host, details->neighbours->host};
    if (!lists.layout.ends) {
        measure_pairs(&measures, task->pairs.host, complete_pairs(lists.tally));
        return;
    }
    clear_counters(&lists);
    count_entries(&lists, task->pairs.host);
    offset_lists(NULL, &lists);
    place_entries(&lists, task->pairs.host, &measures);
}

const RowStages STAGES = {copy, compare_labels, pad, begin_sift, describe};

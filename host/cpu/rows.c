/* The C path's stages of kernels/rows, with one share. The build compiles this file for each form,
 * and names the result STAGES. */
#define SCALAR_LANES

#include "pipeline.h"

#include "rows/lists.h"
#include "rows/margin.h"
#include "rows/sift.h"

static Plan *plan_of(const Workspace *work)
{
    return work->arrays[ARRAY_PLAN].host;
}

static void track(Workspace *work, const Source *source, bool compare)
{
    const Input input = input_of(source->columns, COMPONENTS);
    const Input labels = input_of(source->labels, LABEL_COUNT);
    track_shapes(plan_of(work), &input, source->count, work->arrays[ARRAY_CURRENT].host,
                 compare ? work->arrays[ARRAY_PADDED].host : NULL, work->layout.margin);
    if (compare)
        track_tags(plan_of(work), &labels, source->count, array_in_use(work, ARRAY_TAGS)->host);
}

static void pad(Workspace *work)
{
    pad_shapes(plan_of(work), work->arrays[ARRAY_CURRENT].host, count_of(work),
               work->arrays[ARRAY_PADDED].host, work->layout.margin);
}

static void sift(Task *task, const Buffer *candidates, const Buffer *scanned)
{
    const Partners partners = {space_of(plan_of(task->sets[0])),
                               task->sets[0]->arrays[ARRAY_CURRENT].host,
                               task->sets[1]->arrays[ARRAY_CURRENT].host};
    open_sifting(plan_of(task->sets[0]), plan_of(task->sets[1]), scanned->host, task->tally->host);
    sift_candidates(NULL, partners, candidates->host,
                    (Output){task->pairs.host, task->tally->host, task->pass});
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

const RowStages STAGES = {track, pad, sift, describe};

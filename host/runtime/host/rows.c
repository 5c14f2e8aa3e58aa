/* The C path's stages of kernels/rows, with one share. The build compiles this file for each form,
 * and names the result STAGES. */
#define SCALAR_LANES

#include "pipeline.h"

#include "sinks/csr_lists.h"
#include "verlet/skin.h"

static Plan *plan_of(const Index *index)
{
    return index->arrays[ARRAY_PLAN].host;
}

static void copy(Index *index, const Column *columns)
{
    const Input input = input_of(columns, COMPONENTS);
    copy_shapes(space_of(plan_of(index)), &input, count_of(index), index->arrays[ARRAY_BY_ROW].host);
}

static void compare_labels(Index *index, const Column *columns)
{
    const Input labels = input_of(columns, LABEL_COUNT);
    track_tags(plan_of(index), &labels, count_of(index), array_in_use(index, ARRAY_TAGS)->host);
}

static void pad(Index *index)
{
    add_skins(plan_of(index), index->arrays[ARRAY_BY_ROW].host, count_of(index),
               index->arrays[ARRAY_WITH_SKIN].host, index->layout.margin);
}

static void begin_sift(Task *task, Kept kept)
{
    open_filtering(plan_of(task->sets[0]), plan_of(task->sets[1]), kept.counters->host,
                 task->counters->host);
}

static void describe(Task *task, const Details *details)
{
    const Measures measures = {
        {space_of(plan_of(task->sets[0])), details->shapes[0]->host, details->shapes[1]->host},
        details->shifts->host,
        details->distances->host};
    const Lists lists = {details->lists, task->counters->host, details->cursors->host,
                         details->offsets->host, details->neighbours->host};
    if (!lists.layout.ends) {
        measure_pairs(&measures, task->pairs.host, complete_pairs(lists.counters));
        return;
    }
    clear_counters(&lists);
    count_entries(&lists, task->pairs.host);
    offset_lists(NULL, &lists);
    place_entries(&lists, task->pairs.host, &measures);
}

const RowStages STAGES = {copy, compare_labels, pad, begin_sift, describe};

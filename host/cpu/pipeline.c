/* The C path: the stages of kernels/serial, one after another on one thread. The build compiles
 * this file for each form and instruction set, and names the result STAGES. */
#include "pipeline.h"

#include "core/system.h"
#include "indexes.h"
#include "serial/cells.h"
#include "serial/gather.h"
#include "serial/keys.h"
#include "serial/scan.h"
#include "serial/sift.h"
#include "shared/margin.h"
#include "shared/plan.h"
#include "shared/schedule.h"

typedef struct {
    double *stage_ms;
    double since;
} Stopwatch;

static Stopwatch start_stopwatch(double *stage_ms)
{
    return (Stopwatch){stage_ms, npr_now_ms()};
}

static void lap(Stopwatch *watch, npr_stage finished)
{
    double now = npr_now_ms();
    watch->stage_ms[finished] += now - watch->since;
    watch->since = now;
}

OUTLINED void plan_frame(Workspace *work, const Input *input)
{
    const Frame frame = work->layout.frame;
    const Sample sample = {work->arrays[ARRAY_SAMPLE].host, frame.sample_count};
    Plan *plan = work->arrays[ARRAY_PLAN].host;
    if (!frame.brute) {
        for (uint32_t k = 0; k < sample.count; k++)
            draw_entry(space_of(plan), sample, k, input, frame.count);
        for (uint32_t k = 0; k < sample.count; k += LANES)
            measure_gaps(sample, k, 0, sample.count / 2);
    }
    make_plan(NULL, plan, sample, frame);
}

static void build(Workspace *work, const Column *columns)
{
    const Parts parts = work->layout.parts;
    const Range everything = {0, count_of(work)};
    const Sorted sorted = index_of(work).sorted;
    Plan *plan = work->arrays[ARRAY_PLAN].host;
    uint32_t *keys = work->arrays[ARRAY_ITEMS].host;
    uint32_t *rows = keys; /* The records have taken over the keys before a row is written. */
    uint32_t *slots = work->arrays[ARRAY_COUNTS].host;
    uint32_t *cell_starts = work->arrays[ARRAY_CELLS].host;
    Record *records = work->arrays[ARRAY_SPARE].host;
    const Input input = input_of(columns, COMPONENTS);

    Stopwatch watch = start_stopwatch(work->stage_ms);
    plan_frame(work, &input);
    lap(&watch, NPR_STAGE_PLAN);
    compute_keys(plan, &input, index_of(work).tags, everything, parts, keys, slots);
    lap(&watch, NPR_STAGE_KEYS);
    counts_to_slots(slots, parts.count, 1);
    partition_records(&input, everything, parts, keys, slots, records);
    lap(&watch, NPR_STAGE_SORT);
    for (uint32_t k = 0; k <= plan->key_count >> parts.shift; k++) {
        Part part = part_at(plan, parts, slots, k);
        count_cells(part, records, cell_starts);
        lap(&watch, NPR_STAGE_CELLS);
        gather_part(part, records, cell_starts, sorted, rows);
        measure_part(part, plan, cell_starts, sorted);
        lap(&watch, NPR_STAGE_GATHER);
    }
}

static void scan(Task *task)
{
    Stopwatch watch = start_stopwatch(task->stage_ms);
    const Index sets[2] = {index_of(task->sets[0]), index_of(task->sets[1])};
    const uint32_t searching = has_two_sets(task) ? 2 : 1;
    for (uint32_t k = 0; k < searching; k++) {
        uint32_t costs[LEVEL_PAIRS];
        Range everything = {0, count_of(task->sets[k])};
        if (everything.end)
            weigh_descents(costs, sets[k], sets[1 - k], task->pass.side + k, everything);
    }
    schedule_scan(NULL, sets[0], sets[1], task->pass, task->tally->host);
    lap(&watch, NPR_STAGE_PLAN);
    for (uint32_t k = 0; k < searching; k++) {
        Output output = output_of(task, task->pass);
        output.pass.side += k;
        scan_share(sets[k], sets[1 - k], (Range){0, count_of(task->sets[k])}, output);
    }
    lap(&watch, NPR_STAGE_SCAN);
}

static Index index_with(const Workspace *work, Array shapes)
{
    Index index = index_of(work);
    index.sorted.values = work->arrays[shapes].host;
    return index;
}

static void unsort(const Workspace *work, Array from, const Buffer *to)
{
    unsort_share(index_with(work, from), (Range){0, count_of(work)}, to->host);
}

static void follow(Workspace *work, const Column *columns)
{
    const Input input = input_of(columns, COMPONENTS);
    Stopwatch watch = start_stopwatch(work->stage_ms);
    follow_shapes(index_of(work), &input, (Range){0, count_of(work)},
                  index_with(work, ARRAY_CURRENT).sorted, work->layout.margin);
    lap(&watch, NPR_STAGE_MARGIN);
}

static void sift(Task *task, Kept kept)
{
    const Tally *tally = task->tally->host;
    for (uint32_t k = 0; k <= has_two_sets(task); k++) {
        Output output = output_of(task, task->pass);
        output.pass.side += k;
        sift_share(index_with(task->sets[k], ARRAY_CURRENT),
                   index_with(task->sets[1 - k], ARRAY_CURRENT), kept.candidates->host, kept.room,
                   (Range){0, tally->sifted}, output);
    }
}

const Pipeline STAGES = {build, scan, unsort, follow, sift};

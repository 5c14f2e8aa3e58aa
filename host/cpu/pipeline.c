/* The C path: the stages of kernels/serial, one after another on one thread. The build compiles
 * this file for each form and instruction set, and names the result PIPELINE. */
#include "pipeline.h"

#include "core/system.h"
#include "serial/cells.h"
#include "serial/gather.h"
#include "serial/keys.h"
#include "serial/order.h"
#include "serial/scan.h"
#include "shared/plan.h"
#include "shared/schedule.h"

typedef struct {
    double *stage_ms;
    double since;
} Stopwatch;

static Stopwatch start_stopwatch(Workspace *work)
{
    return (Stopwatch){work->stage_ms, npr_now_ms()};
}

static void lap(Stopwatch *watch, npr_stage finished)
{
    double now = npr_now_ms();
    watch->stage_ms[finished] += now - watch->since;
    watch->since = now;
}

static Index index_of(const Workspace *work)
{
    return (Index){{work->arrays[ARRAY_SHAPES].host, work->layout.column},
                   work->arrays[ARRAY_ITEMS].host,
                   work->arrays[ARRAY_CELLS].host};
}

OUTLINED void plan_frame(Workspace *work, const Input *input)
{
    const Frame frame = work->layout.frame;
    const Sample sample = {work->arrays[ARRAY_SAMPLE].host, frame.sample_count};
    if (!frame.brute) {
        for (uint32_t k = 0; k < sample.count; k++) draw_entry(sample, k, input, frame.count);
        for (uint32_t k = 0; k < sample.count; k += LANES)
            measure_gaps(sample, k, 0, sample.count / 2);
    }
    make_plan(NULL, work->arrays[ARRAY_PLAN].host, sample, frame);
}

static void build(Workspace *work, const Source *source)
{
    const Parts parts = work->layout.parts;
    const Range everything = {0, source->count};
    const Sorted sorted = index_of(work).sorted;
    Plan *plan = work->arrays[ARRAY_PLAN].host;
    uint32_t *keys = work->arrays[ARRAY_ITEMS].host;
    uint32_t *rows = keys; /* The records have taken over the keys before a row is written. */
    uint32_t *slots = work->arrays[ARRAY_COUNTS].host;
    uint32_t *cell_starts = work->arrays[ARRAY_CELLS].host;
    Record *records = work->arrays[ARRAY_SPARE].host;
    Input input;
    FOR_COMPONENTS (c) {
        input.first[c] = source->columns[c].first;
        input.stride[c] = source->columns[c].stride;
    }

    Stopwatch watch = start_stopwatch(work);
    plan_frame(work, &input);
    lap(&watch, NPR_STAGE_PLAN);
    compute_keys(plan, &input, everything, parts, keys, slots);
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
    weigh_descents(NULL, plan, sorted, cell_starts, everything);
    lap(&watch, NPR_STAGE_PLAN);
}

static void scan(Workspace *work, Pass pass, npr_pair *pairs, Tally *tally)
{
    Stopwatch watch = start_stopwatch(work);
    Plan *plan = work->arrays[ARRAY_PLAN].host;
    const Index index = index_of(work);
    schedule_scan(NULL, plan, index.cell_starts, pass, tally);
    scan_share(plan, index, (Range){0, work->layout.frame.count},
               (Output){(uint32_t *)pairs, tally, pass});
    lap(&watch, NPR_STAGE_SCAN);
}

static void order(Workspace *work, PairSort sort, Passes each_word)
{
    Stopwatch watch = start_stopwatch(work);
    const Range everything = {0, sort.count};
    uint32_t *sides[2] = {sort.pairs->host, sort.spare->host};
    for (uint32_t pass = 0; pass < 2 * each_word.count; pass++) {
        Digit digit = pair_digit(each_word, pass);
        count_pair_digits(sides[pass % 2], everything, digit, sort.counts->host);
        counts_to_slots(sort.counts->host, digit.values, 1);
        scatter_pairs(sides[pass % 2], everything, digit, sort.counts->host, sides[1 - pass % 2]);
    }
    lap(&watch, NPR_STAGE_ORDER);
}

const Pipeline PIPELINE = {build, scan, order};

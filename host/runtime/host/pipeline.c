/* The C path: the stages of kernels/serial, one after another on one thread. The build compiles
 * this file for each form and instruction set, and names the result STAGES. */
#include "pipeline.h"

#include "base/system.h"
#include "indexes.h"
#include "grid/cells_cpu.h"
#include "grid/gather_cpu.h"
#include "grid/keys_cpu.h"
#include "grid/scan_cpu.h"
#include "verlet/filter_cpu.h"
#include "verlet/displacement.h"
#include "grid/plan.h"
#include "grid/schedule.h"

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

OUTLINED void plan_frame(Index *index, const Input *input)
{
    const Frame frame = index->layout.frame;
    const Sample sample = {index->arrays[ARRAY_SAMPLE].host, frame.sample_count};
    Plan *plan = index->arrays[ARRAY_PLAN].host;
    if (!frame.brute) {
        for (uint32_t k = 0; k < sample.count; k++)
            draw_entry(space_of(plan), sample, k, input, frame.count);
        for (uint32_t k = 0; k < sample.count; k += LANES)
            measure_gaps(sample, k, 0, sample.count / 2);
    }
    make_plan(NULL, plan, sample, frame);
}

static void build(Index *index, const Column *columns)
{
    const Parts parts = index->layout.parts;
    const Range everything = {0, count_of(index)};
    const Sorted sorted = index_of(index).sorted;
    Plan *plan = index->arrays[ARRAY_PLAN].host;
    uint32_t *keys = index->arrays[ARRAY_ITEMS].host;
    uint32_t *rows = keys; /* The records have taken over the keys before a row is written. */
    uint32_t *slots = index->arrays[ARRAY_COUNTS].host;
    uint32_t *cell_starts = index->arrays[ARRAY_CELLS].host;
    Record *records = index->arrays[ARRAY_SPARE].host;
    const Input input = input_of(columns, COMPONENTS);

    Stopwatch watch = start_stopwatch(index->stage_ms);
    plan_frame(index, &input);
    lap(&watch, NPR_STAGE_PLAN);
    compute_keys(plan, &input, index_of(index).tags, everything, parts, keys, slots);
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
    schedule_scan(NULL, sets[0], sets[1], task->pass, task->counters->host);
    lap(&watch, NPR_STAGE_PLAN);
    for (uint32_t k = 0; k < searching; k++) {
        Output output = output_of(task, task->pass);
        output.pass.side += k;
        scan_share(sets[k], sets[1 - k], (Range){0, count_of(task->sets[k])}, output);
    }
    lap(&watch, NPR_STAGE_SCAN);
}

static Index index_with(const Index *index, Array shapes)
{
    Index index = index_of(index);
    index.sorted.values = index->arrays[shapes].host;
    return index;
}

static void unsort(const Index *index, Array from, const Buffer *to)
{
    unsort_share(index_with(index, from), (Range){0, count_of(index)}, to->host);
}

static void follow(Index *index, const Column *columns)
{
    const Input input = input_of(columns, COMPONENTS);
    Stopwatch watch = start_stopwatch(index->stage_ms);
    follow_shapes(index_of(index), &input, (Range){0, count_of(index)},
                  index_with(index, ARRAY_CURRENT).sorted, index->layout.margin);
    lap(&watch, NPR_STAGE_MARGIN);
}

static void sift(Task *task, Kept kept)
{
    const Counters *counters = task->counters->host;
    for (uint32_t k = 0; k <= has_two_sets(task); k++) {
        Output output = output_of(task, task->pass);
        output.pass.side += k;
        filter_share(index_with(task->sets[k], ARRAY_CURRENT),
                   index_with(task->sets[1 - k], ARRAY_CURRENT), kept.candidates->host, kept.room,
                   (Range){0, counters->candidates_tested}, output);
    }
}

const Pipeline STAGES = {build, scan, unsort, follow, sift};

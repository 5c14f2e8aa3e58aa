#include "grid.h"

#include "base/numbers.h"
#include "digits.h"
#include "profile.h"

#include <math.h>

#define MAX_SAMPLE 32752 /* The plan counts sampled entities in 16 bits. */

/* A level has at most 1.4 keys for each of its entities, or else the least table. */
static uint32_t key_limit_for(Frame frame)
{
    return (uint32_t)((uint64_t)frame.count * 141 / 100) + (MAX_LEVELS << frame.least_table_bits);
}

static Parts parts_for(uint32_t key_limit, const Tuning *tuning)
{
    uint32_t shift = (uint32_t)larger(tuning->part_bits, bit_width(key_limit >> CPU_DIGIT_BITS));
    return (Parts){(key_limit >> shift) + 1, shift};
}

void npr_lay_out_grid(Layout *layout, const Tuning *tuning, float cell_size)
{
    const uint64_t count = layout->count;
    GridLayout *grid = &layout->grid;
    grid->frame = (Frame){
        .count = layout->count,
        .sample_count =
            (uint32_t)smaller(round_up((uint64_t)(3 * sqrt(layout->count)), MAX_LANES), MAX_SAMPLE),
        .least_table_bits = (uint32_t)larger(bit_width(count) / 2, MIN_TABLE_BITS),
        .brute = layout->method == NPR_METHOD_BRUTE,
        .has_groups = layout->has_groups,
        .cell_size = cell_size,
        .cell_mates = (float)tuning->cell_mates,
    };
    grid->key_limit = key_limit_for(grid->frame);
    grid->parts = parts_for(grid->key_limit, tuning);

    uint64_t *bytes = layout->bytes;
    bytes[ARRAY_SAMPLE] = real_bytes(layout->variant) * SAMPLE_COLUMNS * grid->frame.sample_count;
    bytes[ARRAY_CELLS] = WORD * (grid->key_limit + 2);
    if (tuning->profile == PROFILE_GPU) {
        bytes[ARRAY_ITEMS] = bytes[ARRAY_SPARE] = WORD * 2 * count;
    } else {
        bytes[ARRAY_ITEMS] = WORD * (count + MAX_LANES);
        bytes[ARRAY_SPARE] = (2 * WORD + shape_bytes(layout->variant)) * count;
    }
}

void npr_build_grid(Chain *chain, const Index *index, const KernelInput *shapes)
{
    const KernelProfile *profile = profile_of(chain);
    const GridLayout *layout = &index->layout.grid;
    GridArguments grid = {INPUT_ARGUMENTS(shapes),
                          INDEX_ARGUMENTS(own, index, ARRAY_SHAPES),
                          .frame = layout->frame,
                          .sample = array_at(index, ARRAY_SAMPLE),
                          .counts = array_at(index, ARRAY_COUNTS),
                          .parts = layout->parts};
    chain->stage = NPR_STAGE_PLAN;
    if (!layout->frame.brute) {
        const uint32_t work =
            is_gpu_profile(chain->engine) ? layout->frame.sample_count : layout->frame.count;
        LAUNCH(chain, sample_entities, npr_groups_sharing(chain->engine, work), &grid);
        profile->measure_gaps(chain, &grid);
    }
    LAUNCH(chain, plan_levels, 1, &grid);
    profile->key_and_sort(chain, index, &grid);
    chain->stage = NPR_STAGE_GATHER;
    profile->gather(chain, &grid);
}

static SearchArguments arguments_on(const Chain *chain, const Task *task, uint32_t side,
                                    const SinkBuffers *sink)
{
    SearchArguments search = search_arguments(chain->engine, task, side, ARRAY_SHAPES, sink);
    search.jobs = array_at(task->sets[side], ARRAY_SPARE);
    return search;
}

npr_status npr_schedule_grids(Chain *chain, const Task *task, const SinkBuffers *sink)
{
    TRY(prepare(chain, PROGRAM_GRID));
    chain->stage = NPR_STAGE_PLAN;
    for (uint32_t side = 0; side <= has_two_sets(task) && !task->pass.is_directed; side++) {
        const SearchArguments search = arguments_on(chain, task, side, sink);
        if (search.count)
            LAUNCH(chain, weigh_levels, npr_groups_sharing(chain->engine, search.count), &search);
    }
    const SearchArguments both = arguments_on(chain, task, 0, sink);
    LAUNCH(chain, schedule_levels, 1, &both);
    return NPR_OK;
}

npr_status npr_scan_grids(Chain *chain, const Task *task, const SinkBuffers *sink)
{
    TRY(npr_schedule_grids(chain, task, sink));
    chain->stage = NPR_STAGE_SCAN;
    uint64_t max_tests = 0;
    for (uint32_t side = 0; side <= has_two_sets(task); side++) {
        SearchArguments search = arguments_on(chain, task, side, sink);
        search.max_tests = max_tests;
        if (search.count) profile_of(chain)->scan(chain, &search);
        max_tests = search.max_tests;
    }
    return end_chain(chain);
}

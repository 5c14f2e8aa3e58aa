#include "layout.h"

#include "base/numbers.h"

#include <math.h>

#define WORD sizeof(uint32_t)
#define MAX_PLANES 8
#define MAX_SAMPLE 32752 /* The plan counts sampled entities in 16 bits. */

static Frame frame_for(const Source *source, const Tuning *tuning, const npr_set_options *options,
                       Method method)
{
    const uint32_t count = source->count;
    return (Frame){
        .count = count,
        .sample_count =
            (uint32_t)smaller(round_up((uint64_t)(3 * sqrt(count)), MAX_LANES), MAX_SAMPLE),
        .least_table_bits = (uint32_t)larger(bit_width(count) / 2, MIN_TABLE_BITS),
        .brute = method.kind == NPR_METHOD_BRUTE,
        .has_groups = is_present(&source->labels[LABEL_GROUP]),
        .cell_size = options->cell_size,
        .cell_mates = (float)tuning->cell_mates,
    };
}

/* A level has at most 1.4 keys for each of its entities, or else the least table. */
static uint32_t key_limit_for(Frame frame)
{
    return (uint32_t)((uint64_t)frame.count * 141 / 100) + (MAX_LEVELS << frame.least_table_bits);
}

static Parts parts_for(uint32_t key_limit, const Tuning *tuning)
{
    uint32_t shift = (uint32_t)larger(tuning->part_bits, bit_width(key_limit >> SERIAL_DIGIT_BITS));
    return (Parts){(key_limit >> shift) + 1, shift};
}

/* Columns that are a whole number of pages apart would compete for the same lines of cache. */
static uint32_t column_for(uint32_t count)
{
    return (uint32_t)round_up(count, 1024) + 11 * MAX_LANES;
}

static void lay_out_grid(Layout *layout, const Tuning *tuning)
{
    const uint64_t count = layout->frame.count;
    uint64_t *bytes = layout->bytes;
    layout->key_limit = key_limit_for(layout->frame);
    layout->parts = parts_for(layout->key_limit, tuning);
    bytes[ARRAY_SAMPLE] = real_bytes(layout->variant) * SAMPLE_COLUMNS * layout->frame.sample_count;
    bytes[ARRAY_CELLS] = WORD * (layout->key_limit + 2);
    if (tuning->profile == PROFILE_GPU) {
        bytes[ARRAY_ITEMS] = bytes[ARRAY_SPARE] = WORD * 2 * count;
    } else {
        bytes[ARRAY_ITEMS] = WORD * (count + MAX_LANES);
        bytes[ARRAY_SPARE] = (2 * WORD + shape_bytes(layout->variant)) * count;
    }
}

/* Bits beyond two of a CPU's passes cost as much as all the rest. */
static uint32_t key_bits_for(uint32_t count, uint32_t spare_bits)
{
    const uint32_t bits = bit_width(count) + spare_bits;
    return bits > 2 * SERIAL_DIGIT_BITS ? 32 : bits;
}

/* Nodes are seldom more than one for a hundred entities. */
static void lay_out_bvh(Layout *layout, Method method)
{
    const uint32_t count = layout->frame.count;
    const bool sweeps = method.kind == NPR_METHOD_SWEEP;
    const uint32_t forks = count / (2 * LEAF_SIZE + 1);
    uint64_t *bytes = layout->bytes;
    layout->bvh =
        (BvhFrame){.count = count,
                    .key_bits = {sweeps ? 32 : key_bits_for(count, 2), key_bits_for(count, 12)},
                    .rounds = sweeps || !forks ? 1 : MAX_ROUNDS,
                    .levels = (uint32_t)smaller(forks + 1, MAX_DEPTH),
                    .node_room = forks + MAX_DEPTH,
                    .sweep_axis = sweeps ? method.axis : NO_AXIS};
    bytes[ARRAY_CELLS] = WORD;
    bytes[ARRAY_ITEMS] = bytes[ARRAY_SPARE] = sizeof(Item) * ((uint64_t)count + MAX_LANES);
    bytes[ARRAY_HEAD] = sizeof(BvhHead) + WORD * RUN_BOUNDS * (count / LEAF_SIZE + 1);
    bytes[ARRAY_KEYS] = WORD * layout->bvh.rounds * count;
    bytes[ARRAY_NODES] = (uint64_t)layout->bvh.node_room *
                         NODE_BYTES(dims_of(layout->variant), real_bytes(layout->variant));
}

Layout npr_lay_out(const Source *source, const Tuning *tuning, const npr_set_options *options,
                   Method method)
{
    const uint64_t count = source->count;
    const uint64_t components = components_of(source->variant);
    const uint64_t real = real_bytes(source->variant);
    Layout layout = {.variant = source->variant,
                     .method = method.kind,
                     .space = source->space,
                     .frame = frame_for(source, tuning, options, method)};
    uint64_t *bytes = layout.bytes;
    bytes[ARRAY_PLAN] = sizeof(Plan);
    if (count == 0) return layout;
    layout.column = column_for(source->count);
    bytes[ARRAY_COUNTS] = npr_counter_bytes(count, tuning);
    bytes[ARRAY_SHAPES] = tuning->profile == PROFILE_GPU ? real * round_up(components, 4) * count
                                                         : real * components * layout.column;
    if (has_nodes(&layout))
        lay_out_bvh(&layout, method);
    else
        lay_out_grid(&layout, tuning);
    layout.margin = (float)options->margin;
    if (layout.margin > 0) {
        bytes[ARRAY_CURRENT] = bytes[ARRAY_SHAPES];
        bytes[ARRAY_BY_ROW] = bytes[ARRAY_WITH_SKIN] = real * components * count;
    }
    uint64_t labels = 0;
    for (int k = 0; k < LABEL_COUNT; k++) {
        if (!is_present(&source->labels[k])) continue;
        labels++;
        if (k < LABEL_ID_LOW)
            bytes[ARRAY_TAGS] = sizeof(Tag) * count;
        else
            bytes[ARRAY_IDS] = sizeof(uint64_t) * count;
    }
    if (tuning->profile != PROFILE_C_PATH && !source->on_device) {
        bytes[ARRAY_INPUT] = (real * components + WORD * labels) * count;
        bytes[ARRAY_STAGING] = tuning->zero_copy ? 0 : bytes[ARRAY_INPUT];
    }
    return layout;
}

Layout npr_lay_out_bvh(const Source *source, const Tuning *tuning)
{
    return npr_lay_out(source, tuning, &(npr_set_options){0}, (Method){NPR_METHOD_TREE, 0});
}

Layout npr_lay_out_queries(KernelVariant variant, PackedSpace space, uint32_t count, bool is_ordered,
                           const Tuning *tuning)
{
    const Source source = {
        .count = is_ordered ? count : 0, .variant = variant, .on_device = true, .space = space};
    Layout layout = npr_lay_out_bvh(&source, tuning);
    layout.frame.count = count;
    layout.bvh.levels = 0;
    layout.bytes[ARRAY_SHAPES] = layout.bytes[ARRAY_NODES] = 0;
    return layout;
}

Passes npr_radix_passes(uint32_t highest, const Tuning *tuning)
{
    uint32_t widest =
        tuning->profile == PROFILE_GPU ? bit_width(tuning->group_size - 1) : SERIAL_DIGIT_BITS;
    uint32_t bits = bit_width(highest | 1);
    uint32_t count = 1;
    while (count * widest < bits) count++;
    return (Passes){count, (uint32_t)divide_up(bits, count), false};
}

Passes npr_key_passes(uint32_t bits, const Tuning *tuning)
{
    Passes passes = npr_radix_passes((1U << divide_up(bits, 2)) - 1, tuning);
    passes.by_halves = true;
    return passes;
}

uint64_t npr_counter_bytes(uint64_t count, const Tuning *tuning)
{
    if (tuning->profile != PROFILE_GPU) return (WORD << SERIAL_DIGIT_BITS) * tuning->chunks;
    uint64_t tiles = divide_up(count, (uint64_t)tuning->group_size * tuning->sort_items);
    return WORD * tuning->group_size * (tiles + 1);
}

uint32_t npr_list_planes(const Tuning *tuning)
{
    if (tuning->profile == PROFILE_GPU) return 2;
    return (uint32_t)smaller(divide_up(tuning->chunks, CHUNKS_PER_CORE), MAX_PLANES);
}

#include "layout.h"

#include "numbers.h"

#include <math.h>

#define WORD sizeof(uint32_t)
#define MAX_PLANES 8
#define MAX_SAMPLE 32752 /* The plan counts sampled entities in 16 bits. */

static Frame frame_for(const Source *source, const Tuning *tuning, const npr_set_options *options)
{
    const uint32_t count = source->count;
    return (Frame){
        .count = count,
        .sample_count =
            (uint32_t)smaller(round_up((uint64_t)(3 * sqrt(count)), MAX_LANES), MAX_SAMPLE),
        .least_table_bits = (uint32_t)larger(bit_width(count) / 2, MIN_TABLE_BITS),
        .brute = options->method == NPR_METHOD_BRUTE,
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

Layout npr_lay_out(const Source *source, const Tuning *tuning, const npr_set_options *options)
{
    const uint64_t count = source->count;
    const uint64_t components = components_of(source->form);
    const uint64_t real = real_bytes(source->form);
    Layout layout = {
        .form = source->form, .space = source->space, .frame = frame_for(source, tuning, options)};
    uint64_t *bytes = layout.bytes;
    bytes[ARRAY_PLAN] = sizeof(Plan);
    if (count == 0) return layout;
    layout.key_limit = key_limit_for(layout.frame);
    layout.column = column_for(source->count);
    layout.parts = parts_for(layout.key_limit, tuning);

    bytes[ARRAY_SAMPLE] = real * SAMPLE_COLUMNS * layout.frame.sample_count;
    bytes[ARRAY_COUNTS] = npr_counter_bytes(count, tuning);
    bytes[ARRAY_CELLS] = WORD * (layout.key_limit + 2);
    if (tuning->profile == PROFILE_GPU) {
        bytes[ARRAY_ITEMS] = bytes[ARRAY_SPARE] = WORD * 2 * count;
        bytes[ARRAY_SHAPES] = real * round_up(components, 4) * count;
    } else {
        bytes[ARRAY_ITEMS] = WORD * (count + MAX_LANES);
        bytes[ARRAY_SPARE] = (2 * WORD + real * components) * count;
        bytes[ARRAY_SHAPES] = real * components * layout.column;
    }
    layout.margin = (float)options->margin;
    if (layout.margin > 0) {
        bytes[ARRAY_CURRENT] = bytes[ARRAY_SHAPES];
        bytes[ARRAY_BY_ROW] = bytes[ARRAY_PADDED] = real * components * count;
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

Passes npr_radix_passes(uint32_t highest, const Tuning *tuning)
{
    uint32_t widest =
        tuning->profile == PROFILE_GPU ? bit_width(tuning->group_size - 1) : SERIAL_DIGIT_BITS;
    uint32_t bits = bit_width(highest | 1);
    uint32_t count = 1;
    while (count * widest < bits) count++;
    return (Passes){count, (uint32_t)divide_up(bits, count)};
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

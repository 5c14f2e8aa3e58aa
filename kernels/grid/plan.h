/* Planning a hierarchical grid from a sample: its levels, and the spatial hash of each.
 *
 * Going up from the smallest size, each level gets the widest cells that are not crowded, and
 * takes every size that fits in them. Where even cells as wide as its entities are crowded, it
 * takes one octave of sizes. Above the sampled sizes, spare levels wait for entities too rare to be
 * drawn.
 *
 * Any plan gives the right pairs, provided that each level's `distinct` is true. */
#ifndef NPR_PLAN_H
#define NPR_PLAN_H

#include "sample.h"
#include "schedule.h"
#include "strides.h"

#define SPARE_LEVELS 8
#define SPARE_RATIO 4.0F
#define MIN_WIDTH 0x1p-100F
#define MAX_WIDTH 0x1p120F
#define OCTAVE (1U << 23) /* In a float's bits. */

/* A little over 1, so that the rule's rounding rarely reaches one more line of cells. It is no
 * round number, so that regular layouts do not line up with tables of 2^n keys. */
#define WIDTH_SLACK 1.00137F

/* Entities a little larger than any that were drawn still join the level. */
#define CEILING_SLACK 1.0625F

/* Caps the share of a sample with a close neighbour. Any width would pass a share of 1. */
#define MOST_CLOSE_SHARE 0.75F

#define STENCIL_CELLS 3.0F /* That one entity's stencil spans. */
#define END_CELLS 2.125F   /* The two that an interval's ends fall in, and room for rounding. */
#define WIDENING 1.09F     /* An eighth of an octave. */
#define MOST_WIDENINGS 12

/* Of the sampled entities whose size is in (above, up_to], a census counts all, and those with
 * another entity in the cube of side `up_to` around them. A sample has fewer than 2^16 entries, so
 * the two counts share a word. */
#define MEMBERS_IN(census) ((census)&0xFFFF)
#define CLOSE_IN(census) ((census) >> 16)

/* One pass over the sample narrows the search for a width to one of this many parts. On a GPU the
 * time goes on each pass's barriers, and not on its arithmetic. */
#ifdef GPU_PROFILE
#define WIDTH_PARTS 8
#else
#define WIDTH_PARTS 2
#endif

FUNCTION Mask in_class(Sample sample, uint32_t index, float above, float up_to)
{
    Reals size = load_reals(sample_at(sample, SAMPLE_SIZE, index));
    return at_most(size, splat(up_to)) & ~at_most(size, splat(above));
}

/* Takes `count` of them at once. */
FUNCTION void take_census(LOCAL uint32_t *scratch, Sample sample, float above, const float *up_to,
                          int count, uint32_t *census)
{
    for (int k = 0; k < count; k++) census[k] = 0;
    FOR_GROUP_SHARE (index, 0, sample.count) {
        const Uints gaps = load_uints(gap_at(sample, index));
        for (int k = 0; k < count; k++) {
            const Mask members = in_class(sample, index, above, up_to[k]);
            const Mask close = at_most_uint(gaps, splat_uint(float_bits(0.5F * up_to[k])));
            census[k] += count_bits(members) + (count_bits(members & close) << 16);
        }
    }
    group_sums(scratch, census, count);
}

/* The widest cells, to a sixteenth of an octave, in which the entities larger than `above` that fit
 * are no more crowded than the frame's `cell_mates`. */
FUNCTION float roomy_width(LOCAL uint32_t *scratch, Sample sample, Frame frame, float above)
{
    float close_share = frame.cell_mates * LANES * 0.5F * (float)sample.count / (float)frame.count;
    close_share = min_float(close_share, MOST_CLOSE_SHARE);
    uint32_t roomy = float_bits(MIN_WIDTH);
    for (uint32_t span = float_bits(MAX_WIDTH) - roomy; span > OCTAVE / 16;) {
        span /= WIDTH_PARTS;
        float widths[WIDTH_PARTS - 1];
        uint32_t census[WIDTH_PARTS - 1];
        for (uint32_t k = 1; k < WIDTH_PARTS; k++) widths[k - 1] = bits_float(roomy + k * span);
        take_census(scratch, sample, above, widths, WIDTH_PARTS - 1, census);
        uint32_t fitting = 0;
        for (uint32_t k = 1; k < WIDTH_PARTS; k++) {
            const float most = close_share * (float)MEMBERS_IN(census[k - 1]);
            fitting |= (uint32_t)((float)CLOSE_IN(census[k - 1]) <= most) << k;
        }
        uint32_t part = 0; /* By bisection, so that the result is the same for any WIDTH_PARTS. */
        for (uint32_t step = WIDTH_PARTS / 2; step; step /= 2)
            part += fitting >> (part + step) & 1 ? step : 0;
        roomy += part * span;
    }
    return bits_float(roomy);
}

/* The bits of the smallest sampled size above `above`, or UINT32_MAX if there is none. */
FUNCTION uint32_t smallest_size(LOCAL uint32_t *scratch, Sample sample, float above)
{
    Uints least = splat_uint(UINT32_MAX);
    FOR_GROUP_SHARE (index, 0, sample.count) {
        Uints size = float_codes(load_reals(sample_at(sample, SAMPLE_SIZE, index)));
        least = lesser_uint(choose(in_class(sample, index, above, INFINITY), size, least), least);
    }
    uint32_t smallest = UINT32_MAX;
    for (int k = 0; k < LANES; k++) smallest = min_uint(smallest, LANE(least, k));
    group_min(scratch, &smallest, 1);
    return smallest;
}

/* The bounds of the sampled entities whose size is in (above, up_to]; extents are sizes. */
FUNCTION Bounds class_bounds(LOCAL uint32_t *scratch, Sample sample, float above, float up_to)
{
    Measure measure = empty_measure();
    FOR_GROUP_SHARE (index, 0, sample.count) {
        Reals anchor[DIMS];
        Reals size[DIMS];
        FOR_AXES (axis) {
            anchor[axis] = load_reals(sample_at(sample, (uint32_t)axis, index));
            size[axis] = load_reals(sample_at(sample, SAMPLE_SIZE, index));
        }
        measure_lanes(&measure, anchor, size, in_class(sample, index, above, up_to));
    }
    uint32_t words[BOUND_WORDS];
    merge_measures(scratch, &measure, words);
    return decode_bounds(words);
}

/* A spatial hash for a world of any extent: strides that scatter its lines of cells over the table.
 * Cells are half as long in x, which trims the ends of each line. */
FUNCTION Level scattered_level(float ceiling, float width, uint32_t table_bits)
{
    Strides strides = SCATTERING_STRIDES[table_bits - MIN_TABLE_BITS][DIMS - 2];
    float per_unit = 1.0F / (min_float(width, MAX_WIDTH) * WIDTH_SLACK);
    return (Level){.ceiling = ceiling,
                   .cells_per_unit = {2 * per_unit, per_unit, per_unit},
                   .stride = {1, strides.y, strides.z},
                   .distinct = {2 * strides.distinct, strides.distinct, strides.distinct},
                   .key_mask = (1U << table_bits) - 1};
}

/* The cells that a level needs on one axis: room for its sampled bounds and a stencil, or for a
 * whole period if that is less. A box's anchor can lie half a size outside the period. */
FUNCTION float cells_along(InSpace space, const Bounds *bounds, int axis, float per_unit)
{
    const float sampled = (bounds->high[axis] - bounds->low[axis]) * per_unit + STENCIL_CELLS;
    if (!space || !has_axis(space->periodic, axis)) return sampled;
    const float period = (float)space->widths[axis];
    const float overhang = BOXES ? 0.5F * min_float(bounds->extent[0], 0.5F * period) : 0;
    const float whole = (period + overhang) * per_unit + END_CELLS;
    return (float)(uint32_t)min_float(min_float(sampled, whole), 0x1p31F);
}

/* If the level's world fits its table with this many cells per unit, makes it a dense grid in
 * order, so that neighbours in space are neighbours in memory. It spends the rest of the table on
 * shorter cells in x, or leaves it to other groups. Outliers wrap round. */
FUNCTION bool fit_level(Level *level, InSpace space, const Bounds *bounds, float per_unit,
                        bool has_groups)
{
    const float margin = space && has_axis(space->periodic, 0) ? 0 : STENCIL_CELLS;
    float cells[3] = {0, 1, 1};
    FOR_AXES (axis) cells[axis] = cells_along(space, bounds, axis, per_unit);
    float line_length = (float)(level->key_mask + 1) / (cells[1] * cells[2]);
    if (!(line_length >= cells[0] + margin)) return false;

    uint32_t ny = (uint32_t)cells[1];
    uint32_t nz = (uint32_t)cells[2];
    uint32_t nx = (level->key_mask + 1) / (ny * nz);
    if (has_groups) nx = min_uint(nx, (uint32_t)(2 * cells[0] + margin));
    level->cells_per_unit[0] = per_unit * min_float(((float)nx - margin) / cells[0], 0x1p20F);
    level->cells_per_unit[1] = level->cells_per_unit[2] = per_unit;
    level->stride[1] = nx;
    level->stride[2] = nx * ny;
    level->distinct[0] = nx;
    level->distinct[1] = ny;
    level->distinct[2] = nz;
    return true;
}

/* Searching across faces is several times dearer where cells share keys (see faces.h), and in a
 * small world most entities do it. So if only the cells at its ends keep a periodic world from
 * fitting, its cells are widened until it does. */
FUNCTION void fit_periodic_level(Level *level, InSpace space, const Bounds *bounds, Frame frame)
{
    float per_unit = level->cells_per_unit[1];
    float inner_cells = 1;
    FOR_AXES (axis) inner_cells *= max_float(cells_along(space, bounds, axis, per_unit) - 2, 1);
    const bool may_widen = frame.cell_size == 0 && inner_cells <= (float)(level->key_mask + 1);
    for (int left = may_widen ? MOST_WIDENINGS : 0; left >= 0; left--) {
        if (fit_level(level, space, bounds, per_unit, frame.has_groups)) return;
        per_unit /= WIDENING;
    }
}

/* Between 0.7 and 1.4 keys for each entity. key_limit_for, in pipeline/grid.c, relies on this. */
FUNCTION uint32_t table_bits_for(Frame frame, uint32_t members)
{
    float entities = (float)members * (float)frame.count / (float)frame.sample_count;
    uint32_t exponent = float_bits(max_float(1.4F * entities, 1)) / OCTAVE - 127;
    return max_uint(exponent, frame.least_table_bits);
}

/* Every member keeps its own count of what the first one has written. */
typedef struct {
    uint32_t levels, keys;
    float ceiling, width; /* Of the last level. */
} Progress;

FUNCTION void add_level(GLOBAL Plan *plan, Progress *progress, Level level)
{
    level.first_key = progress->keys;
    for (int k = 0; k < BOUND_WORDS; k++) level.bounds[k] = ordered_code(INFINITY);
    if (member() == 0) plan->levels[progress->levels] = level;
    progress->levels++;
    progress->keys += level.key_mask + 1;
    progress->ceiling = level.ceiling;
}

/* Adds the level that starts at the size `smallest` and spans at least `step`, both in bits. */
FUNCTION void add_sampled_level(LOCAL uint32_t *scratch, GLOBAL Plan *plan, Progress *progress,
                                Sample sample, Frame frame, uint32_t smallest, uint32_t step)
{
    float above = progress->ceiling;
    float roomy = frame.cell_size > 0 ? max_float(frame.cell_size, MIN_WIDTH)
                                      : roomy_width(scratch, sample, frame, above);
    float up_to = max_float(roomy, bits_float(min_uint(smallest + step, float_bits(INFINITY))));
    Bounds bounds = class_bounds(scratch, sample, above, up_to);
    float ceiling = max_float(bounds.extent[0] * CEILING_SLACK, MIN_WIDTH);
    uint32_t census;
    take_census(scratch, sample, above, &ceiling, 1, &census);

    progress->width = max_float(roomy, bounds.extent[0]);
    Level level =
        scattered_level(ceiling, progress->width, table_bits_for(frame, MEMBERS_IN(census)));
    const InSpace space = space_of(plan);
    if (space && space->periodic)
        fit_periodic_level(&level, space, &bounds, frame);
    else if (!frame.has_groups)
        fit_level(&level, space, &bounds, level.cells_per_unit[1], false);
    if (frame.cell_size > 0) level.cells_per_unit[0] = level.cells_per_unit[1];
    add_level(plan, progress, level);
}

FUNCTION Progress add_sampled_levels(LOCAL uint32_t *scratch, GLOBAL Plan *plan, Sample sample,
                                     Frame frame)
{
    const Progress nothing = {0, 0, -1, MIN_WIDTH};
    Progress progress = nothing;
    uint32_t step = OCTAVE;
    for (;;) {
        if (progress.levels > MAX_LEVELS - SPARE_LEVELS) {
            progress = nothing; /* Too many octaves are crowded: start again with longer steps. */
            step *= 2;
        }
        uint32_t smallest = smallest_size(scratch, sample, progress.ceiling);
        if (smallest == UINT32_MAX) return progress;
        add_sampled_level(scratch, plan, &progress, sample, frame, smallest, step);
    }
}

FUNCTION void add_spare_levels(GLOBAL Plan *plan, Progress *progress, Frame frame)
{
    float ceiling = max_float(progress->ceiling * SPARE_RATIO, progress->width);
    for (int spare = 1; spare <= SPARE_LEVELS; spare++) {
        float up_to = spare < SPARE_LEVELS ? ceiling : INFINITY;
        add_level(plan, progress, scattered_level(up_to, ceiling, frame.least_table_bits));
        ceiling *= SPARE_RATIO;
    }
}

/* Run by one group. Brute force is the grid with one cell. */
FUNCTION void make_plan(LOCAL uint32_t *scratch, GLOBAL Plan *plan, Sample sample, Frame frame)
{
    Progress progress = {0, 0, 0, 0};
    if (frame.brute) {
        add_level(plan, &progress, (Level){.ceiling = INFINITY, .cells_per_unit = {1, 1, 1}});
    } else {
        progress = add_sampled_levels(scratch, plan, sample, frame);
        add_spare_levels(plan, &progress, frame);
    }
    clear_descent_costs(plan, progress.levels);
    if (member() == 0) {
        plan->count = frame.count;
        plan->level_count = progress.levels;
        plan->key_count = progress.keys;
        plan->first_fault = NO_FAULT;
        plan->is_outgrown = false;
        plan->overreach = no_overreach();
    }
}

#endif

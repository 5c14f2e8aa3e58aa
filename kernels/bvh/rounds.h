/* Sorting a BVH's entities into Morton order, in rounds of: measure, key, sort, close.
 *
 * No fixed key has bits enough for every world, so each long run of equal keys is measured and
 * keyed again by itself. A run's new keys fill a block that follows from its positions, so one sort
 * of all the items refines every run and moves none. Rounds stop once few entities are left in long
 * runs.
 *
 * Out: the items in order, with invalid entities last, and each round's keys. */
#ifndef NPR_ROUNDS_H
#define NPR_ROUNDS_H

#include "morton.h"

#define BEARABLE_RUN 32 /* The mean length of an entity's run, under which rounds stop. */

FUNCTION GLOBAL uint32_t *bounds_of_run(const Build *build, uint32_t begin)
{
    return (GLOBAL uint32_t *)(build->head + 1) + (size_t)(begin / LEAF_SIZE) * RUN_BOUNDS;
}

FUNCTION void clear_run(const Build *build, uint32_t begin)
{
    for (int k = 0; k < RUN_BOUNDS; k++) bounds_of_run(build, begin)[k] = UINT32_MAX;
}

FUNCTION void open_build(const Build *build, PackedSpace space)
{
    const Range own = own_chunk(build->frame.count);
    for (uint32_t k = own.begin; k < own.end && !build->frame.has_rows; k++)
        build->items[k].row = k;
    if (worker() > 0) return;
    GLOBAL Plan *plan = build->plan;
    plan->space = space;
    plan->overreach = no_overreach();
    plan->count = build->plan->valid_count = build->frame.count;
    plan->level_count = plan->key_count = plan->is_outgrown = 0;
    plan->first_fault = NO_FAULT;
    for (size_t k = 0; k < sizeof(BvhHead) / sizeof(uint32_t); k++)
        ((GLOBAL uint32_t *)build->head)[k] = 0;
    clear_run(build, 0);
}

FUNCTION bool takes_round(const Build *build, uint32_t round)
{
    if (round == 0) return true;
    const WideCount crowding = build->head->crowding[round - 1];
    return ((uint64_t)crowding.high << 32 | crowding.low) >
           (uint64_t)BEARABLE_RUN * build->frame.count;
}

/* The run from `begin`, as the round before left it. */
FUNCTION Range run_from(const Build *build, uint32_t round, uint32_t begin)
{
    const Range rest = {begin, build->frame.count};
    if (round == 0 || begin == rest.end) return rest;
    GLOBAL const uint32_t *keys = keys_of_round(build, round - 1);
    return (Range){begin, next_above(keys, 1, rest, keys[begin])};
}

FUNCTION Range first_run(const Build *build, uint32_t round, Range own)
{
    if (own.begin == own.end) return own;
    if (round == 0) return run_from(build, round, 0);
    GLOBAL const uint32_t *keys = keys_of_round(build, round - 1);
    const uint32_t key = keys[own.begin];
    return run_from(build, round, key ? first_above(keys, 1, (Range){0, own.begin}, key - 1) : 0);
}

FUNCTION Range overlap_of(Range a, Range b)
{
    return (Range){max_uint(a.begin, b.begin), min_uint(a.end, b.end)};
}

FUNCTION bool is_refined(const Build *build, uint32_t round, Range run)
{
    return round == 0 || (run.end - run.begin > LEAF_SIZE && run.begin < build->plan->valid_count);
}

/* In the first round, no entity is known to be valid. */
FUNCTION Traits origin_of(const Build *build, const Input *input, uint32_t round, Range run)
{
    Traits origin;
    FOR_TRAITS (t) origin.at[t] = splat(0);
    if (round == 0) return origin;
    const Shapes first = read_row(input, build->items[run.begin].row);
    return traits_of(space_of(build->plan), &first);
}

FUNCTION Uints groups_of(const Build *build, Uints rows)
{
    Uints groups = splat_uint(0);
    for (int k = 0; build->tags && k < LANES; k++)
        LANE(groups, k) = build->tags[LANE(rows, k)].group;
    return groups;
}

#define ROWS_AHEAD 32

/* The shapes of the items from `position`, whose rows are `rows`. */
OUTLINED Shapes shapes_from(const Build *build, const Input *input, uint32_t position, uint32_t end,
                            Uints rows)
{
    if (GROUP_SIZE == 1 && LANE(rows, 0) != position)
        prefetch_rows(input, rows_from(build, position + ROWS_AHEAD, end));
    return gather_rows(input, rows);
}

OUTLINED void measure_run(const Build *build, const Input *input, uint32_t round, Range run,
                          Range part)
{
    const InSpace space = space_of(build->plan);
    const Traits origin = origin_of(build, input, round, run);
    Reals least[2 * TRAITS];
    UNROLLED for (int k = 0; k < 2 * TRAITS; k++) least[k] = splat(INFINITY);
    Uints least_group = splat_uint(UINT32_MAX);
    Uints inverted_group = least_group;
    for (uint32_t position = part.begin; position < part.end; position += LANES) {
        const Uints rows = rows_from(build, position, part.end);
        const Shapes shapes = shapes_from(build, input, position, part.end, rows);
        const Traits traits = traits_from(&origin, space, &shapes);
        const Mask valid = is_valid(space, &shapes);
        FOR_TRAITS (t) {
            const Reals value =
                valid == ALL_LANES ? traits.at[t] : choose_reals(valid, traits.at[t], splat(NAN));
            least[LEAST_WORD(t)] = lesser(value, least[LEAST_WORD(t)]);
            least[GREATEST_WORD(t)] = lesser(-value, least[GREATEST_WORD(t)]);
        }
        const Uints groups = groups_of(build, rows);
        least_group = lesser_uint(groups, least_group);
        inverted_group = lesser_uint(~groups, inverted_group);
    }
    GLOBAL uint32_t *bounds = bounds_of_run(build, run.begin);
    UNROLLED for (int k = 0; k < 2 * TRAITS; k++)
        fetch_min(&bounds[k], ordered_code((float)least_lane(least[k])));
    fetch_min(&bounds[LEAST_WORD(TRAITS)], least_uint(least_group));
    fetch_min(&bounds[GREATEST_WORD(TRAITS)], least_uint(inverted_group));
}

/* Keys for sweep and prune: each AABB's low end, rounded down to a float and coded to sort. */
FUNCTION Uints sweep_keys(InSpace space, Shapes shapes, uint32_t sweep_axis)
{
    make_canonical(&shapes, ALL_LANES);
    const Boxes boxes = boxes_of(space, &shapes);
    Reals low = boxes.low[0];
    FOR_AXES (axis) low = (uint32_t)axis == sweep_axis ? boxes.low[axis] : low;
    Uints keys = splat_uint(0);
    for (int k = 0; k < LANES; k++) LANE(keys, k) = ordered_code(float_below(LANE(low, k)));
    return keys;
}

FUNCTION uint32_t invalid_key(const Build *build)
{
    return UINT32_MAX >> (32 - build->frame.key_bits[0]);
}

/* In a later round, each position has 2^this keys. */
FUNCTION uint32_t spread_of(const Build *build)
{
    return build->frame.key_bits[1] - bits_in(build->frame.count);
}

OUTLINED void key_run(const Build *build, const Input *input, uint32_t round, Range run, Range part)
{
    const InSpace space = space_of(build->plan);
    const Traits origin = origin_of(build, input, round, run);
    /* A block is aligned, so that two keys part at the bit where their cells do. */
    const uint32_t block = smeared((run.end - run.begin) << spread_of(build)) >> 2;
    const uint32_t base = round ? ((run.begin << spread_of(build)) + block) & ~block : 0;
    const Recipe recipe = recipe_for(bounds_of_run(build, run.begin), &origin,
                                     round ? count_bits(block) : build->frame.key_bits[0]);
    for (uint32_t position = part.begin; position < part.end; position += LANES) {
        const Uints rows = rows_from(build, position, part.end);
        const Shapes shapes = shapes_from(build, input, position, part.end, rows);
        const Traits traits = traits_from(&origin, space, &shapes);
        Uints keys = build->frame.sweep_axis == NO_AXIS
                         ? base + morton_keys(&recipe, &traits, groups_of(build, rows))
                         : sweep_keys(space, shapes, build->frame.sweep_axis);
        if (round == 0) {
            const Uints invalid = splat_uint(invalid_key(build));
            keys = choose(admit_shapes(build->plan, &shapes, position),
                          lesser_uint(keys, invalid - 1), invalid);
        }
        for (uint32_t k = 0; k < min_uint(LANES, part.end - position); k++)
            build->items[position + k].key = LANE(keys, k);
    }
}

/* The measure step or the key step. */
FUNCTION void visit_runs(const Build *build, const Input *input, Step step)
{
    const uint32_t round = step.number;
    const bool is_taken = takes_round(build, round);
    if (step.kind == STEP_KEY && worker() == 0) {
        build->head->sorting.written = is_taken ? build->frame.count : 0;
        build->head->rounds += is_taken;
    }
    if (!is_taken) return;
    const Range own = own_chunk(build->frame.count);
    for (Range run = first_run(build, round, own); run.begin < own.end;
         run = run_from(build, round, run.end)) {
        const Range part = overlap_of(run, own);
        if (is_refined(build, round, run) && step.kind == STEP_MEASURE) {
            measure_run(build, input, round, run, part);
        } else if (is_refined(build, round, run)) {
            key_run(build, input, round, run, part);
        } else {
            for (uint32_t k = part.begin; k < part.end && step.kind == STEP_KEY; k++)
                build->items[k].key = run.begin << spread_of(build);
        }
    }
}

/* Keeps the sorted keys, and finds the long runs that are left. */
FUNCTION void close_round(const Build *build, uint32_t round)
{
    if (!takes_round(build, round)) return;
    GLOBAL const Item *items = build->items;
    GLOBAL uint32_t *keys = keys_of_round(build, round);
    const uint32_t count = build->frame.count;
    const uint32_t valid_count = round ? build->plan->valid_count : count;
    const Range own = own_chunk(build->frame.count);
    uint64_t crowding = 0;
    for (uint32_t k = own.begin; k < own.end; k++) {
        const uint32_t key = keys[k] = items[k].key;
        const bool is_invalid = round == 0 && key == invalid_key(build);
        const bool is_long = k + LEAF_SIZE < valid_count && items[k + LEAF_SIZE].key == key;
        if (!(is_invalid || is_long) || (k > 0 && items[k - 1].key == key)) continue;
        if (is_invalid) {
            build->plan->valid_count = k;
            continue;
        }
        const uint64_t length = next_above(&items->key, 2, (Range){k, count}, key) - k;
        crowding += length * length;
        clear_run(build, k);
    }
    if (crowding) add_wide(&build->head->crowding[round], crowding);
}

#endif

/* A CPU scan's inner loop: the overlap rule, on the first vector of each queued run. */
#ifndef NPR_VECTORS_CPU_H
#define NPR_VECTORS_CPU_H

#include "scanner_cpu.h"

#define DISTANT_STEPS 16

/* The lanes that a step tests. Half a vector of doubles costs half as much as a whole one. */
FUNCTION uint32_t width_of(const Scanner *scanner)
{
    const bool may_halve = FLOAT64 & (LANES > 1);
    return may_halve && scanner->runs_are_short ? LANES / 2 : LANES;
}

/* Tests `width` lanes from each run, however short the run is, as if the world were open. */
FUNCTION void test_lanes(Scanner *scanner, uint32_t count, uint32_t width, InSpace space,
                         bool is_max)
{
    const Sorted owners = scanner->own.sorted;
    const Sorted candidates = scanner->other.sorted;
    const Real near_squared = space ? space->near_squared : 0;
    for (size_t k = 0; k < count; k++) {
        Shapes own = splat_sorted(owners, scanner->runs.owner[k]);
        Shapes others = read_sorted(candidates, scanner->runs.begin[k]);
        scanner->overlaps[k] = overlap_at(is_max, &own, &others, 0) & first_lanes(width);
        if (space) scanner->near[k] = are_near(near_squared, &own, &others) & first_lanes(width);
    }
}

FUNCTION void test_vectors(Scanner *scanner, uint32_t count, InSpace space, bool is_max)
{
    if (width_of(scanner) == LANES)
        test_lanes(scanner, count, LANES, space, is_max);
    else
        test_lanes(scanner, count, LANES / 2, space, is_max);
}

/* For each of the runs from `first`, the tested lanes that are in it. */
FUNCTION Uints lanes_in_runs(const Scanner *scanner, uint32_t first)
{
    const Runs *runs = &scanner->runs;
    Uints lengths = PRIVATE_LANES(runs->end + first) - PRIVATE_LANES(runs->begin + first);
    return (splat_uint(1) << lesser_uint(lengths, splat_uint(width_of(scanner)))) - 1;
}

/* Lists the runs that have some of these lanes, and returns how many they are. */
FUNCTION uint32_t runs_with(const Scanner *scanner, uint32_t count, const Mask *lanes, Mask flip,
                            uint32_t *list)
{
    uint32_t listed = 0;
    for (uint32_t k = 0; k < count; k += LANES) {
        Uints found = (PRIVATE_LANES(lanes + k) ^ flip) & lanes_in_runs(scanner, k);
        Mask wanted = first_lanes(count - k) & at_most_uint(splat_uint(1), found);
        pack(list + listed, wanted, k + lane_numbers());
        listed += count_bits(wanted);
    }
    return listed;
}

/* Lists the runs with a distant candidate, and tests the others. Where nearly all runs have one, as
 * with positions that are never wrapped, it lists every run for a while. */
FUNCTION uint32_t test_near_runs(Scanner *scanner, uint32_t count, InSpace space, uint32_t *list)
{
    if (scanner->distant_steps) {
        scanner->distant_steps--;
        for (uint32_t k = 0; k < count; k += LANES) PRIVATE_LANES(list + k) = k + lane_numbers();
        return count;
    }
    if (!BOXES && space->reach_is_max)
        test_vectors(scanner, count, space, true);
    else
        test_vectors(scanner, count, space, false);
    const uint32_t listed = runs_with(scanner, count, scanner->near, ALL_LANES, list);
    if (listed > RUN_ROOM * 3 / 4) scanner->distant_steps = DISTANT_STEPS;
    return listed;
}

OUTLINED void test_vectors_in_space(Scanner *scanner, uint32_t count, InSpace space)
{
    const Sorted owners = scanner->own.sorted;
    const Sorted candidates = scanner->other.sorted;
    const Runs *runs = &scanner->runs;
    uint32_t list[RUN_SLOTS];
    uint32_t listed = test_near_runs(scanner, count, space, list);
    for (size_t k = 0; k < listed; k++) {
        Shapes own = splat_sorted(owners, runs->owner[list[k]]);
        Shapes others = read_sorted(candidates, runs->begin[list[k]]);
        scanner->overlaps[list[k]] = overlap_by_images(space, &own, &others);
    }
    listed =
        scanner->faces == ANY_FACES ? 0 : runs_with(scanner, count, scanner->overlaps, 0, list);
    for (size_t k = 0; k < listed; k++) {
        Shapes own = splat_sorted(owners, runs->owner[list[k]]);
        Shapes others = read_sorted(candidates, runs->begin[list[k]]);
        scanner->overlaps[list[k]] &= nearest_across(space, &own, &others, scanner->faces);
    }
}

/* Sets the overlaps of the first `count` runs. Lanes that are not in a run may have any value. */
FUNCTION void test_first_vectors(Scanner *scanner, uint32_t count)
{
    const InSpace space = space_of(scanner->own.plan);
    if (space)
        test_vectors_in_space(scanner, count, space);
    else
        test_vectors(scanner, count, 0, false);
}

#endif

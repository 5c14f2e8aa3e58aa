/* The middle of the scan: a queue of runs to test. A run is one entity and a range of candidates.
 *
 * Runs are short and their lengths are random, so nothing here branches on a length or on a hit.
 * Each sweep tests one vector from every run, and then sifts the runs, a vector of them at a time,
 * into those that hit and those that have more. */
#ifndef NPR_RUNS_H
#define NPR_RUNS_H

#include "../shared/index.h"
#include "hits.h"

#define RUN_ROOM 256
#define DISTANT_SWEEPS 16
#define RUN_SLOTS (RUN_ROOM + 2 * LANES)

typedef struct {
    uint32_t owner[RUN_SLOTS]; /* A position. */
    uint32_t begin[RUN_SLOTS];
    uint32_t end[RUN_SLOTS];
} Runs;

typedef struct {
    Index own, other;
    uint64_t tests;
    uint32_t queued;
    uint32_t faces; /* Unless ANY_FACES, the queued runs hit only what is nearest across these. */
    uint32_t distant_sweeps;
    bool runs_are_short;
    Runs runs; /* Queued as ranges of keys, and tested as ranges of positions. */
    Mask overlaps[RUN_SLOTS];
    Mask near[RUN_SLOTS];
    Runs hitting; /* In place of its end, each has the mask of its hits. */
    Hits hits;
} Scanner;

/* The lanes that a sweep tests. Half a vector of doubles costs half as much as a whole one. */
FUNCTION uint32_t width_of(const Scanner *scanner)
{
    return FLOAT64 && LANES > 1 && scanner->runs_are_short ? LANES / 2 : LANES;
}

/* Puts the runs in `mask` after the first `count`, and returns the new count. */
FUNCTION uint32_t keep_runs(Runs *runs, uint32_t count, Mask mask, Uints owner, Uints begin,
                            Uints end)
{
    pack(runs->owner + count, mask, owner);
    pack(runs->begin + count, mask, begin);
    pack(runs->end + count, mask, end);
    return count + count_bits(mask);
}

/* Turns the queued keys into positions, drops the empty runs, and returns how many are left. */
FUNCTION uint32_t locate_runs(Scanner *scanner, uint32_t count)
{
    Runs *runs = &scanner->runs;
    GLOBAL const uint32_t *cell_starts = scanner->other.cell_starts;
    for (size_t k = 0; k < count; k++) {
        runs->begin[k] = cell_starts[runs->begin[k]];
        runs->end[k] = cell_starts[runs->end[k]];
    }
    uint32_t only_later =
        scanner->hits.same_level && !scanner->hits.output.pass.partial ? UINT32_MAX : 0;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k += LANES) {
        Uints owner = PRIVATE_LANES(runs->owner + k);
        Uints begin = greater_uint(PRIVATE_LANES(runs->begin + k), (owner + 1) & only_later);
        Uints end = PRIVATE_LANES(runs->end + k);
        Mask filled = first_lanes(count - k) & ~at_most_uint(end, begin);
        kept = keep_runs(runs, kept, filled, owner, begin, end);
    }
    uint64_t tests = 0;
    for (size_t k = 0; k < kept; k++) tests += runs->end[k] - runs->begin[k];
    scanner->tests += tests;
    scanner->runs_are_short = tests < (uint64_t)kept * LANES / 2;
    return kept;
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
    if (scanner->distant_sweeps) {
        scanner->distant_sweeps--;
        for (uint32_t k = 0; k < count; k += LANES) PRIVATE_LANES(list + k) = k + lane_numbers();
        return count;
    }
    if (!BOXES && space->reach_is_max)
        test_vectors(scanner, count, space, true);
    else
        test_vectors(scanner, count, space, false);
    const uint32_t listed = runs_with(scanner, count, scanner->near, ALL_LANES, list);
    if (listed > RUN_ROOM * 3 / 4) scanner->distant_sweeps = DISTANT_SWEEPS;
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

typedef struct {
    uint32_t hitting, unfinished;
} Sifted;

FUNCTION Sifted sift_runs(Scanner *scanner, uint32_t count)
{
    Runs *runs = &scanner->runs;
    Sifted sifted = {0, 0};
    for (uint32_t k = 0; k < count; k += LANES) {
        Mask present = first_lanes(count - k);
        Uints owner = PRIVATE_LANES(runs->owner + k);
        Uints begin = PRIVATE_LANES(runs->begin + k);
        Uints end = PRIVATE_LANES(runs->end + k);
        Uints hits = PRIVATE_LANES(scanner->overlaps + k) & lanes_in_runs(scanner, k);
        Mask hit = present & at_most_uint(splat_uint(1), hits);
        Mask more = present & ~at_most_uint(end, begin + width_of(scanner));
        sifted.hitting = keep_runs(&scanner->hitting, sifted.hitting, hit, owner, begin, hits);
        sifted.unfinished =
            keep_runs(runs, sifted.unfinished, more, owner, begin + width_of(scanner), end);
    }
    return sifted;
}

FUNCTION void list_hits(Scanner *scanner, uint32_t hitting)
{
    GLOBAL const uint32_t *own_rows = scanner->own.rows;
    GLOBAL const uint32_t *other_rows = scanner->other.rows;
    const Runs *runs = &scanner->hitting;
    size_t count = scanner->hits.count;
    for (size_t k = 0; k < hitting; k++) {
        count = add_hits(&scanner->hits, count, own_rows[runs->owner[k]], runs->end[k],
                         load_uints(other_rows + runs->begin[k]));
    }
    scanner->hits.count = count;
}

OUTLINED void test_runs(Scanner *scanner)
{
    const InSpace space = space_of(scanner->own.plan);
    for (uint32_t count = locate_runs(scanner, scanner->queued); count;) {
        if (space)
            test_vectors_in_space(scanner, count, space);
        else
            test_vectors(scanner, count, 0, false);
        Sifted sifted = sift_runs(scanner, count);
        list_hits(scanner, sifted.hitting);
        count = sifted.unfinished;
    }
    scanner->queued = 0;
}

FUNCTION void queue_runs(Scanner *scanner, Mask mask, Uints owners, Uints first_keys,
                         Uints last_keys)
{
    scanner->queued =
        keep_runs(&scanner->runs, scanner->queued, mask, owners, first_keys, last_keys + 1);
    if (scanner->queued >= RUN_ROOM) test_runs(scanner);
}

FUNCTION void require_faces(Scanner *scanner, uint32_t faces)
{
    if (scanner->faces != faces && scanner->queued) test_runs(scanner);
    scanner->faces = faces;
}

FUNCTION void finish_runs(Scanner *scanner)
{
    test_runs(scanner);
    emit_hits(&scanner->hits, (uint32_t)scanner->hits.count);
    scanner->hits.count = 0;
}

#endif

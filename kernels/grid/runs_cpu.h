/* A CPU scan's queue of runs, each of which is one entity and a range of candidate positions.
 *
 * Runs are short and their lengths are random, so nothing here branches on a length or on a hit.
 * Each step tests one vector from every run, and then splits the runs, a vector of them at a time,
 * into those that hit and those that have more. */
#ifndef NPR_RUNS_CPU_H
#define NPR_RUNS_CPU_H

#include "vectors_cpu.h"

/* Puts the runs in `mask` after the first `count`, and returns the new count. */
FUNCTION uint32_t keep_runs(Runs *runs, uint32_t count, Mask mask, Uints owner, Uints begin,
                            Uints end)
{
    pack(runs->owner + count, mask, owner);
    pack(runs->begin + count, mask, begin);
    pack(runs->end + count, mask, end);
    return count + count_bits(mask);
}

FUNCTION uint64_t candidates_in(const Runs *runs, uint32_t count)
{
    uint64_t candidates = 0;
    for (size_t k = 0; k < count; k++) candidates += runs->end[k] - runs->begin[k];
    return candidates;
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
        scanner->hits.same_level && !scanner->hits.sink.pass.partial ? UINT32_MAX : 0;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k += LANES) {
        Uints owner = PRIVATE_LANES(runs->owner + k);
        Uints begin = greater_uint(PRIVATE_LANES(runs->begin + k), (owner + 1) & only_later);
        Uints end = PRIVATE_LANES(runs->end + k);
        Mask filled = first_lanes(count - k) & ~at_most_uint(end, begin);
        kept = keep_runs(runs, kept, filled, owner, begin, end);
    }
    const uint64_t tests = candidates_in(runs, kept);
    scanner->tests += tests;
    scanner->runs_are_short = tests < (uint64_t)kept * LANES / 2;
    return kept;
}

typedef struct {
    uint32_t hitting, unfinished;
} Split;

FUNCTION Split split_runs(Scanner *scanner, uint32_t count)
{
    Runs *runs = &scanner->runs;
    Split split = {0, 0};
    for (uint32_t k = 0; k < count; k += LANES) {
        Mask present = first_lanes(count - k);
        Uints owner = PRIVATE_LANES(runs->owner + k);
        Uints begin = PRIVATE_LANES(runs->begin + k);
        Uints end = PRIVATE_LANES(runs->end + k);
        Uints hits = PRIVATE_LANES(scanner->overlaps + k) & lanes_in_runs(scanner, k);
        Mask hit = present & at_most_uint(splat_uint(1), hits);
        Mask more = present & ~at_most_uint(end, begin + width_of(scanner));
        split.hitting = keep_runs(&scanner->hitting, split.hitting, hit, owner, begin, hits);
        split.unfinished =
            keep_runs(runs, split.unfinished, more, owner, begin + width_of(scanner), end);
    }
    return split;
}

FUNCTION void exclude_in_runs(Runs *runs, uint32_t count, SortedKeys keys, uint32_t key_count)
{
    for (size_t k = 0; k < count; k++)
        runs->end[k] = unexcluded(&keys, key_count, runs->owner[k], runs->begin[k], runs->end[k]);
}

/* A loop of its own, since in list_hits each run's place would wait for the keys of the last. */
OUTLINED void drop_excluded(Scanner *scanner, uint32_t hitting)
{
    if (scanner->keys.count == 2)
        exclude_in_runs(&scanner->hitting, hitting, scanner->keys, 2);
    else
        exclude_in_runs(&scanner->hitting, hitting, scanner->keys, MAX_EXCLUSIONS);
}

FUNCTION void list_hits(Scanner *scanner, uint32_t hitting)
{
    if (scanner->keys.count) drop_excluded(scanner, hitting);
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

OUTLINED void put_out_runs(Scanner *scanner, uint32_t hitting)
{
    PendingHits *hits = &scanner->hits;
    const HitSlots slots = take_slots(&hits->staging, &hits->sink, hitting);
    const Runs *runs = &scanner->hitting;
    hits->pairs += hitting;
    for (size_t k = 0; k < slots.count; k++)
        put_run(slots, k, hits->sink.pass.side, runs->owner[k], runs->begin[k], runs->end[k]);
}

/* Returns how many runs are unfinished. Unless it is NULL, only the lanes in `masks` can hit. */
OUTLINED uint32_t step_runs(Scanner *scanner, uint32_t count, const Mask *masks)
{
    test_first_vectors(scanner, count);
    for (uint32_t k = 0; masks && k < count; k += LANES)
        PRIVATE_LANES(scanner->overlaps + k) &= PRIVATE_LANES(masks + k);
    const Split split = split_runs(scanner, count);
    if (scanner->hits.sink.kind == SINK_CANDIDATES)
        put_out_runs(scanner, split.hitting);
    else
        list_hits(scanner, split.hitting);
    return split.unfinished;
}

OUTLINED void test_runs(Scanner *scanner)
{
    uint32_t count = locate_runs(scanner, scanner->queued);
    while (count && !must_stop(&scanner->hits)) count = step_runs(scanner, count, 0);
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
    if (scanner->hits.count) emit_hits(&scanner->hits, (uint32_t)scanner->hits.count);
    scanner->hits.count = 0;
}

#endif

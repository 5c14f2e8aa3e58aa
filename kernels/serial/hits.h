/* The inner half of the scan: a queue of runs to test, and the hits that they give.
 *
 * A run is one entity and a range of candidates. Runs are short and their lengths are random, so
 * nothing here branches on a length or on a hit: each sweep tests one vector from every run, and
 * keeps the runs that have more. */
#ifndef NPR_HITS_H
#define NPR_HITS_H

#include "../shared/emit.h"
#include "../shared/grid.h"

#define RUN_ROOM 256
#define HIT_ROOM 1024

typedef struct {
    Sorted sorted;
    GLOBAL const uint32_t *rows;
    GLOBAL const uint32_t *cell_starts;
} Index;

typedef struct {
    Index index;
    Output output;
    bool same_level;
    uint64_t pairs, tests;

    /* Runs are queued as keys, first and last, and tested as positions, [first, last). */
    uint32_t run_count;
    uint32_t run_owner[RUN_ROOM + LANES];
    uint32_t run_first[RUN_ROOM + LANES];
    uint32_t run_last[RUN_ROOM + LANES];

    uint32_t hit_count;
    uint32_t hit_own[HIT_ROOM + LANES];
    uint32_t hit_other[HIT_ROOM + LANES];
} Scanner;

FUNCTION uint32_t keep_accepted_hits(Scanner *scanner, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t own = scanner->hit_own[kept] = scanner->hit_own[k];
        uint32_t other = scanner->hit_other[kept] = scanner->hit_other[k];
        kept += accept_hit(scanner->output.pass, own, other, scanner->same_level);
    }
    return kept;
}

OUTLINED void emit_hits(Scanner *scanner, uint32_t count)
{
    if (scanner->output.pass.partial) count = keep_accepted_hits(scanner, count);
    scanner->pairs += count;
    uint32_t slot = reserve_pairs(scanner->output, count);
    size_t stored = min_uint(count, scanner->output.pass.capacity - slot);
    if (!stored) return;
    GLOBAL uint32_t *restrict pairs = scanner->output.pairs + 2 * (size_t)slot;
    for (size_t k = 0; k < stored; k++) {
        pairs[2 * k] = min_uint(scanner->hit_own[k], scanner->hit_other[k]);
        pairs[2 * k + 1] = max_uint(scanner->hit_own[k], scanner->hit_other[k]);
    }
}

/* Turns the queued keys into positions, drops the empty runs, and returns how many are left. */
FUNCTION uint32_t locate_runs(Scanner *scanner)
{
    GLOBAL const uint32_t *cell_starts = scanner->index.cell_starts;
    uint32_t only_later = scanner->same_level && !scanner->output.pass.partial ? UINT32_MAX : 0;
    uint32_t count = scanner->run_count;
    uint32_t kept = 0;
    uint64_t tests = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t owner = scanner->run_owner[k];
        uint32_t end = cell_starts[scanner->run_last[k] + 1];
        uint32_t begin = max_uint(cell_starts[scanner->run_first[k]], (owner + 1) & only_later);
        scanner->run_owner[kept] = owner;
        scanner->run_first[kept] = begin;
        scanner->run_last[kept] = end;
        kept += begin < end;
        tests += end - min_uint(begin, end);
    }
    scanner->tests += tests;
    return kept;
}

/* Tests the next vector of each run, and returns how many runs have more. */
FUNCTION uint32_t sweep_runs(Scanner *scanner, uint32_t count)
{
    const Index index = scanner->index;
    uint32_t hits = scanner->hit_count;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t owner = scanner->run_owner[k];
        uint32_t begin = scanner->run_first[k];
        uint32_t end = scanner->run_last[k];
        Shapes own = splat_sorted(index.sorted, owner);
        Shapes others = read_sorted(index.sorted, begin);
        Mask hit = overlap(&own, &others) & first_lanes(end - begin);
        *(UnalignedUints *)(scanner->hit_own + hits) = splat_uint(index.rows[owner]);
        pack(scanner->hit_other + hits, hit, load_uints(index.rows + begin));
        hits += count_bits(hit);
        if (hits >= HIT_ROOM) {
            emit_hits(scanner, hits);
            hits = 0;
        }
        scanner->run_owner[kept] = owner;
        scanner->run_first[kept] = begin + LANES;
        scanner->run_last[kept] = end;
        kept += begin + LANES < end;
    }
    scanner->hit_count = hits;
    return kept;
}

OUTLINED void test_runs(Scanner *scanner)
{
    for (uint32_t count = locate_runs(scanner); count;) count = sweep_runs(scanner, count);
    scanner->run_count = 0;
}

FUNCTION void queue_runs(Scanner *scanner, Mask mask, Uints owners, Uints first_keys,
                         Uints last_keys)
{
    pack(scanner->run_owner + scanner->run_count, mask, owners);
    pack(scanner->run_first + scanner->run_count, mask, first_keys);
    pack(scanner->run_last + scanner->run_count, mask, last_keys);
    scanner->run_count += count_bits(mask);
    if (scanner->run_count >= RUN_ROOM) test_runs(scanner);
}

FUNCTION void finish_runs(Scanner *scanner)
{
    test_runs(scanner);
    emit_hits(scanner, scanner->hit_count);
    scanner->hit_count = 0;
}

#endif

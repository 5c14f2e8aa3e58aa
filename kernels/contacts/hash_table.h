/* An open-addressing hash table of numbers, such as rows, whose keys are kept elsewhere. It is at
 * most half full. An entry's spare high bits hold part of its key's hash, so few keys are ever read
 * in vain. Many work-items may insert at once, and finding comes in a later launch. */
#ifndef NPR_HASH_TABLE_H
#define NPR_HASH_TABLE_H

#include "../platform/group.h"

#define EMPTY UINT32_MAX

typedef struct {
    GLOBAL uint32_t *entries;
    uint32_t buckets; /* NEARBY_PROBES more entries follow, unless there are none at all. */
    uint32_t number_mask;
    bool is_shared; /* Other workers insert at the same time. */
} Table;

/* For the numbers below `count`. */
FUNCTION Table table_at(GLOBAL uint32_t *entries, uint32_t buckets, uint32_t count)
{
    uint32_t mask = count;
    for (int shift = 1; shift < 32; shift *= 2) mask |= mask >> shift;
    return (Table){entries, buckets, mask, !ON_HOST || group_count() > 1};
}

FUNCTION uint32_t size_of_table(Table table)
{
    return table.buckets ? table.buckets + NEARBY_PROBES : 0;
}

/* The state of the probe sequence for one item's key. */
typedef struct {
    uint32_t at, hash, item;
} Probe;

/* A place in [0, size), by the high bits of a hash. */
FUNCTION uint32_t spread(uint32_t hash, uint32_t size)
{
    return (uint32_t)((uint64_t)hash * size >> 32);
}

FUNCTION Probe begin_probe(Table table, uint32_t bucket, uint32_t hash, uint32_t item)
{
    PREFETCH_FOR_WRITING(table.entries + bucket);
    return (Probe){bucket, hash, item};
}

/* It jumps after every few steps, so a crowded stretch of the table is soon left behind. */
FUNCTION Probe next_probe(Table table, Probe probe, uint32_t steps)
{
    if (steps % NEARBY_PROBES) return (Probe){probe.at + 1, probe.hash, probe.item};
    return begin_probe(table, spread(scramble(probe.hash + steps * GOLDEN), table.buckets),
                       probe.hash, probe.item);
}

/* Steps each of up to BATCH probes until `is_done`, an expression in `probe`, is true of it. On a
 * CPU they step in rounds, so that nothing branches on how long a search is. */
#ifdef GPU_PROFILE
#define PROBE_UNTIL(table, probes, count, is_done)                                                 \
    if (count) {                                                                                   \
        Probe probe = *(probes);                                                                   \
        for (uint32_t steps = 1; !(is_done); steps++) probe = next_probe(table, probe, steps);     \
    }
#else
#define PROBE_UNTIL(table, probes, count, is_done)                                                 \
    for (uint32_t steps = 1, left = (count), kept = 0; left; steps++, left = kept, kept = 0) {     \
        for (uint32_t which = 0; which < left; which++) {                                          \
            const Probe probe = (probes)[which];                                                   \
            (probes)[kept] = next_probe(table, probe, steps);                                      \
            kept += !(is_done);                                                                    \
        }                                                                                          \
    }
#endif

FUNCTION uint32_t entry_for(Table table, Probe probe)
{
    return (probe.hash * GOLDEN & ~table.number_mask) | probe.item;
}

/* False if the entry is empty, or if its key is surely not the probe's. */
FUNCTION bool may_match(Table table, Probe probe, uint32_t entry)
{
    return (entry != EMPTY) & ((entry ^ probe.hash * GOLDEN) <= table.number_mask);
}

/* Puts the probe's item at its place if that is empty. Returns what was there. */
FUNCTION uint32_t try_to_insert(Table table, Probe probe)
{
    GLOBAL uint32_t *place = table.entries + probe.at;
    const uint32_t entry = entry_for(table, probe);
    if (table.is_shared) return compare_and_swap(place, EMPTY, entry);
    const uint32_t before = *place;
    *place = before ^ ((before ^ entry) & (0U - (before == EMPTY))); /* With no branch. */
    return before;
}

#endif

/* An open-addressing table of numbers, such as rows, whose keys are kept elsewhere. It is at most
 * half full. An entry's spare high bits hold part of its key's hash, so few keys are ever read in
 * vain. Many work-items may insert at once, and finding comes in a later launch. */
#ifndef NPR_TABLE_H
#define NPR_TABLE_H

#include "dialect.h"

#define EMPTY UINT32_MAX
#define NEARBY_PROBES 8

typedef struct {
    GLOBAL uint32_t *entries;
    uint32_t size;
    uint32_t number_mask;
} Table;

/* For the numbers below `count`. */
FUNCTION Table table_at(GLOBAL uint32_t *entries, uint32_t size, uint32_t count)
{
    uint32_t mask = count;
    for (int shift = 1; shift < 32; shift *= 2) mask |= mask >> shift;
    return (Table){entries, size, mask};
}

typedef struct {
    uint32_t at, print, steps, hash;
} Probe;

/* A place in [0, size), by the high bits of a hash. */
FUNCTION uint32_t spread(uint32_t hash, uint32_t size)
{
    return (uint32_t)((uint64_t)hash * size >> 32);
}

FUNCTION Probe begin_probe(Table table, uint32_t hash, uint32_t home)
{
    PREFETCH_FOR_WRITING(table.entries + home);
    return (Probe){home, hash * GOLDEN & ~table.number_mask, 0, hash};
}

/* It jumps after every few steps, so a crowded stretch of the table is soon left behind. */
FUNCTION void step_probe(Table table, Probe *probe)
{
    if (++probe->steps % NEARBY_PROBES) {
        probe->at = probe->at + 1 < table.size ? probe->at + 1 : 0;
    } else {
        probe->hash += GOLDEN;
        probe->at = spread(scramble(probe->hash), table.size);
    }
}

/* The number in an entry, if its key may be the probe's, or else EMPTY. */
FUNCTION uint32_t candidate_in(Table table, const Probe *probe, uint32_t entry)
{
    return (entry & ~table.number_mask) == probe->print ? entry & table.number_mask : EMPTY;
}

/* Puts a number at the probe's place if that is empty. Returns what was there. */
FUNCTION uint32_t try_to_insert(Table table, const Probe *probe, uint32_t number)
{
    return shared_replace(table.entries + probe->at, EMPTY, probe->print | number);
}

#endif

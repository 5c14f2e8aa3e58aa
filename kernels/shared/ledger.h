/* One frame of a history, as the kernels see it: its pairs and its ids, each with a table that
 * finds them again in the next frame. */
#ifndef NPR_LEDGER_H
#define NPR_LEDGER_H

#include "records.h"
#include "table.h"

typedef struct {
    GLOBAL uint32_t *words; /* NULL before the first frame. */
    LedgerLayout layout;
    uint32_t pair_count;
} Ledger;

FUNCTION GLOBAL LedgerHead *head_of(Ledger ledger)
{
    return (GLOBAL LedgerHead *)ledger.words;
}

FUNCTION GLOBAL uint64_t *ids_of(Ledger ledger, uint32_t set)
{
    return (GLOBAL uint64_t *)(ledger.words + ledger.layout.ids[set]);
}

FUNCTION uint64_t id_of(Ledger ledger, uint32_t set, uint32_t row)
{
    return ledger.layout.has_ids[set] ? ids_of(ledger, set)[row] : row;
}

FUNCTION Table id_table(Ledger ledger, uint32_t set)
{
    uint32_t count = ledger.layout.has_ids[set] ? ledger.layout.counts[set] : 0;
    return table_at(ledger.words + ledger.layout.id_tables[set], 2 * count, count);
}

FUNCTION Probe probe_for_id(Table table, uint64_t id)
{
    uint32_t hash = scramble((uint32_t)id + scramble((uint32_t)(id >> 32)));
    return begin_probe(table, hash, spread(hash, table.size));
}

/* Returns the higher row if `ids` has this row's id twice, or else NO_ROW. The table keeps the
 * lower one, so the least of all such results does not depend on who came first. */
FUNCTION uint32_t insert_id(Table table, Probe probe, GLOBAL const uint64_t *ids, uint32_t row)
{
    for (uint32_t entry; (entry = try_to_insert(table, &probe, row)) != EMPTY;
         step_probe(table, &probe)) {
        uint32_t other = candidate_in(table, &probe, entry);
        if (other == EMPTY || ids[other] != ids[row]) continue;
        entry = shared_min(table.entries + probe.at, probe.print | row);
        return max_uint(entry & table.number_mask, row);
    }
    return NO_ROW;
}

FUNCTION uint32_t find_id(Table table, Probe probe, GLOBAL const uint64_t *ids, uint64_t id)
{
    for (; table.entries[probe.at] != EMPTY; step_probe(table, &probe)) {
        uint32_t row = candidate_in(table, &probe, table.entries[probe.at]);
        if (row != EMPTY && ids[row] == id) return row;
    }
    return NO_ROW;
}

typedef struct {
    uint32_t i, j;
} Rows;

FUNCTION GLOBAL Rows *pairs_of(Ledger ledger)
{
    return (GLOBAL Rows *)(ledger.words + ledger.layout.pairs);
}

/* Each entity has a stretch of the table, where half of its pairs are at home. Pairs come in
 * spatial order, so a stretch is used while it is in cache. */
typedef struct {
    Table table;
    uint32_t stretch;
    uint32_t second_set; /* Where its entities' stretches begin. */
} PairTable;

FUNCTION PairTable pair_table(Ledger ledger)
{
    uint32_t entities = max_uint(ledger.layout.counts[0] + ledger.layout.counts[1], 1);
    uint32_t stretch = 2 * ledger.pair_count / entities + 1;
    return (PairTable){
        table_at(ledger.words + ledger.layout.pair_table, stretch * entities, ledger.pair_count),
        stretch, ledger.layout.set_count == 2 ? ledger.layout.counts[0] : 0};
}

FUNCTION Probe probe_for_pair(PairTable pairs, Rows pair)
{
    uint32_t hash = scramble(pair.i * GOLDEN + pair.j);
    uint32_t owner = hash & 1 ? pair.i : pairs.second_set + pair.j;
    return begin_probe(pairs.table, hash, owner * pairs.stretch + spread(hash, pairs.stretch));
}

FUNCTION void insert_pair(Table table, Probe probe, uint32_t slot)
{
    while (try_to_insert(table, &probe, slot) != EMPTY) step_probe(table, &probe);
}

FUNCTION uint32_t find_pair(Table table, Probe probe, GLOBAL const Rows *pairs, Rows pair)
{
    for (; table.entries[probe.at] != EMPTY; step_probe(table, &probe)) {
        uint32_t slot = candidate_in(table, &probe, table.entries[probe.at]);
        if (slot != EMPTY && pairs[slot].i == pair.i && pairs[slot].j == pair.j) return slot;
    }
    return NO_SLOT;
}

#endif

/* One frame of a history, as the kernels see it: its pairs and its ids, each with a table that
 * finds them again in the next frame. */
#ifndef NPR_LEDGER_H
#define NPR_LEDGER_H

#include "records.h"
#include "table.h"

typedef struct {
    uint32_t i, j;
} Rows;

/* What a ledger knows of one set. Without ids, the table is empty and a row is its own id. */
typedef struct {
    uint32_t count;
    GLOBAL uint64_t *ids;
    Table table;
    GLOBAL uint32_t *former_rows; /* In the frame before, or NO_ROW. */
} Roster;

/* Each entity has a stretch of the pairs' table, where half of its pairs are at home. Pairs come
 * in spatial order, so a stretch is used while it is in cache. */
typedef struct {
    GLOBAL LedgerHead *head; /* NULL before the first frame. */
    bool has_two_sets;
    Roster first, second; /* The same, with one set. */
    uint32_t pair_count;
    GLOBAL Rows *pairs;
    GLOBAL uint8_t *survivors;
    Table table;
    uint32_t stretch;
} Ledger;

FUNCTION Roster roster_at(GLOBAL uint32_t *words, const LedgerLayout *layout, int set)
{
    uint32_t ids = layout->has_ids[set] ? layout->counts[set] : 0;
    return (Roster){layout->counts[set], (GLOBAL uint64_t *)(words + layout->ids[set]),
                    table_at(words + layout->id_tables[set], 2 * ids, ids),
                    words + layout->former_rows[set]};
}

FUNCTION Ledger ledger_at(GLOBAL uint32_t *words, const LedgerLayout *layout, uint32_t pair_count)
{
    const bool has_two_sets = layout->set_count == 2;
    const uint32_t entities = max_uint(layout->counts[0] + layout->counts[1], 1);
    const uint32_t stretch = 2 * pair_count / entities + 1;
    return (Ledger){(GLOBAL LedgerHead *)words,
                    has_two_sets,
                    roster_at(words, layout, 0),
                    has_two_sets ? roster_at(words, layout, 1) : roster_at(words, layout, 0),
                    pair_count,
                    (GLOBAL Rows *)(words + layout->pairs),
                    (GLOBAL uint8_t *)(words + layout->survivors),
                    table_at(words + layout->pair_table, stretch * entities, pair_count),
                    stretch};
}

FUNCTION uint64_t id_of(const Roster *roster, uint32_t row)
{
    return roster->table.size ? roster->ids[row] : row;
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

FUNCTION Probe probe_for_pair(const Ledger *ledger, Rows pair)
{
    uint32_t hash = scramble(pair.i * GOLDEN + pair.j);
    uint32_t second = pair.j + (ledger->has_two_sets ? ledger->first.count : 0);
    uint32_t owner = second ^ ((pair.i ^ second) & (0U - (hash & 1)));
    return begin_probe(ledger->table, hash,
                       owner * ledger->stretch + spread(hash, ledger->stretch));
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

/* One frame of a history, as the kernels see it: its pairs and its ids, each with a table that
 * finds them again in the next frame.
 *
 * Pairs are kept as sorted positions, and are at home in the table by position. A scan finds them
 * in about that order, so the table is swept once, and not visited at random. */
#ifndef NPR_LEDGER_H
#define NPR_LEDGER_H

#include "table.h"

/* An entity's sorted position in this frame, and in the one before or else NO_ROW. */
typedef struct {
    uint32_t now, then;
} Positions;

/* What a ledger knows of one set. Without ids, the table has no homes and a row is its own id. */
typedef struct {
    uint32_t count;
    GLOBAL uint32_t *rows;       /* By position. */
    GLOBAL Positions *positions; /* By row, as are the ids. */
    GLOBAL uint64_t *ids;
    Table table;
} Roster;

typedef struct {
    GLOBAL LedgerHead *head; /* NULL before the first frame. */
    bool has_two_sets;
    Roster first, second; /* The same, with one set. */
    uint32_t pair_count;
    GLOBAL Pair *pairs;
    GLOBAL uint8_t *survivors;
    Table table;
    uint32_t step; /* From one position's hash to the next one's, in the larger set. */
} Ledger;

FUNCTION Roster roster_at(GLOBAL uint32_t *words, const LedgerLayout *layout, int set)
{
    if (!words) return (Roster){0};
    uint32_t ids = layout->has_ids[set] ? layout->counts[set] : 0;
    return (Roster){layout->counts[set], words + layout->rows[set],
                    (GLOBAL Positions *)(words + layout->positions[set]),
                    (GLOBAL uint64_t *)(words + layout->ids[set]),
                    table_at(words + layout->id_tables[set], 2 * ids, ids)};
}

FUNCTION Ledger ledger_at(GLOBAL uint32_t *words, const LedgerLayout *layout, uint32_t pair_count)
{
    const bool has_two_sets = layout->set_count == 2;
    return (Ledger){(GLOBAL LedgerHead *)words,
                    has_two_sets,
                    roster_at(words, layout, 0),
                    has_two_sets ? roster_at(words, layout, 1) : roster_at(words, layout, 0),
                    pair_count,
                    (GLOBAL Pair *)(words + layout->pairs),
                    (GLOBAL uint8_t *)(words + layout->survivors),
                    table_at(words + layout->pair_table, 2 * pair_count + PAIR_HOMES, pair_count),
                    UINT32_MAX / max_uint(max_uint(layout->counts[0], layout->counts[1]), 1)};
}

FUNCTION uint64_t id_of_row(Roster roster, uint32_t row)
{
    return roster.table.homes ? roster.ids[row] : row;
}

FUNCTION uint64_t id_at(const Roster *roster, uint32_t position)
{
    return id_of_row(*roster, roster->rows[position]);
}

FUNCTION Probe probe_for_id(Table table, uint64_t id, uint32_t row)
{
    uint32_t hash = scramble((uint32_t)id + scramble((uint32_t)(id >> 32)));
    return begin_probe(table, spread(hash, table.homes), hash, row);
}

/* One step. If another row has the id, `repeated` falls to the higher of the two. The table keeps
 * the lower, so the outcome does not depend on which came first. */
FUNCTION bool insert_id(Table table, Probe probe, GLOBAL const uint64_t *ids,
                        GLOBAL uint32_t *repeated)
{
    uint32_t entry = try_to_insert(table, probe);
    if (!may_match(table, probe, entry) || ids[entry & table.number_mask] != ids[probe.item])
        return entry == EMPTY;
    entry = shared_min(table.entries + probe.at, entry_for(table, probe));
    shared_min(repeated, max_uint(entry & table.number_mask, probe.item));
    return true;
}

/* One step towards the row that has `id`, or NO_ROW. */
FUNCTION bool find_id(const Roster *roster, Probe probe, uint64_t id, uint32_t *row)
{
    const uint32_t entry = roster->table.entries[probe.at];
    const bool may = may_match(roster->table, probe, entry);
    const uint32_t candidate = entry & roster->table.number_mask & (0U - may);
    const bool found = may & (roster->ids[candidate] == id);
    *row = candidate | (found - 1U);
    return found | (entry == EMPTY);
}

/* Within one set, the lower position comes first. */
FUNCTION Pair in_order(const Ledger *ledger, uint32_t i, uint32_t j)
{
    return ledger->has_two_sets ? (Pair){i, j} : (Pair){min_uint(i, j), max_uint(i, j)};
}

/* A pair's home is one of PAIR_HOMES, which begin at its place in the larger set. */
FUNCTION Probe probe_for_pair(const Ledger *ledger, Pair pair, uint32_t item)
{
    const uint32_t hash = (pair.i * 0x85EBCA6BU + pair.j) * GOLDEN;
    const uint32_t owner = ledger->second.count > ledger->first.count ? pair.j : pair.i;
    const uint32_t home = spread(owner * ledger->step, 2 * ledger->pair_count);
    return begin_probe(ledger->table, home + spread(hash, PAIR_HOMES), hash, item);
}

/* One step towards the slot of `pair`, or NO_SLOT. The ledger has some pairs. */
FUNCTION bool find_pair(const Ledger *ledger, Probe probe, Pair pair, uint32_t *slot)
{
    const uint32_t entry = ledger->table.entries[probe.at];
    const bool may = may_match(ledger->table, probe, entry);
    const uint32_t candidate = entry & ledger->table.number_mask & (0U - may);
    const Pair stored = ledger->pairs[candidate];
    const bool found = may & (stored.i == pair.i) & (stored.j == pair.j);
    *slot = candidate | (found - 1U);
    return found | (entry == EMPTY);
}

#endif

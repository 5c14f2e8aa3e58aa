/* Id maps: from each entity's row, by way of its id, to its row in the frame before. */
#ifndef NPR_ID_MAPS_H
#define NPR_ID_MAPS_H

#include "comparison.h"

FUNCTION void clear_table(Table table)
{
    const Range share = own_share(size_of_table(table));
    FOR_MEMBERS (k, share) table.entries[k] = EMPTY;
}

/* Records a set's ids, which may be NULL, and notes if they are not those of the frame before. */
FUNCTION void open_id_map(IdMap now, IdMap then, GLOBAL const uint64_t *ids,
                          GLOBAL uint32_t *ids_changed)
{
    const Range share = own_share(ids ? now.count : 0);
    clear_table(now.table);
    const bool comparable = then.table.buckets == now.table.buckets;
    bool changed = !comparable;
    FOR_MEMBERS (row, share) {
        now.ids[row] = ids[row];
        if (comparable) changed |= then.ids[row] != ids[row];
    }
    if (changed) compare_and_swap(ids_changed, 0, 1);
}

FUNCTION void open_cache(const Comparison *c, GLOBAL const uint64_t *first,
                         GLOBAL const uint64_t *second)
{
    open_id_map(c->now.first, c->then.first, first, &c->counters->ids_changed[0]);
    if (c->now.has_two_sets)
        open_id_map(c->now.second, c->then.second, second, &c->counters->ids_changed[1]);
    const Range rows = own_share(c->now.first.count);
    GLOBAL uint32_t *first_slots = c->now.first_slots;
    FOR_MEMBERS (row, rows) first_slots[row] = NO_SLOT;
    const Range share = own_share(c->then.pair_count);
    GLOBAL uint8_t *survivors = c->then.survivors;
    FOR_MEMBERS (k, share) survivors[k] = 0;
    if (worker() == 0) c->now.head->pair_count = c->now.pair_count;
}

/* Usually no id has moved, and the table of the frame before serves again. */
FUNCTION void index_ids(IdMap now, IdMap then, bool as_before, GLOBAL uint32_t *repeated)
{
    const Range entries = own_share(as_before ? size_of_table(now.table) : 0);
    FOR_MEMBERS (k, entries) now.table.entries[k] = then.table.entries[k];
    const Range share = own_share(now.table.buckets && !as_before ? now.count : 0);
    FOR_BATCHES (first, share) {
        const uint32_t length = batch_length(first, share);
        Probe probes[BATCH];
        for (uint32_t k = 0; k < length; k++)
            probes[k] = probe_for_id(now.table, now.ids[first + k], first + k);
        PROBE_UNTIL(now.table, probes, length, insert_id(now.table, probe, now.ids, repeated))
    }
}

/* Finds the row that each entity had before. */
FUNCTION void find_former_rows(IdMap now, IdMap then)
{
    const Range share = own_share(now.count);
    FOR_BATCHES (first, share) {
        const uint32_t length = batch_length(first, share);
        uint32_t rows[BATCH];
        Probe probes[BATCH];
        uint32_t moved = 0;
        for (uint32_t k = 0, row = first; k < length; k++, row++) {
            const uint64_t id = id_of_row(now, row);
            rows[k] = then.table.buckets ? row : id < then.count ? (uint32_t)id : NO_ROW;
            if (then.table.buckets && (row >= then.count || then.ids[row] != id))
                probes[moved++] = probe_for_id(then.table, id, k);
        }
        PROBE_UNTIL(then.table, probes, moved,
                    find_id(&then, probe, id_of_row(now, first + probe.item), &rows[probe.item]))
        for (uint32_t k = 0; k < length; k++) now.former_rows[first + k] = rows[k];
    }
}

FUNCTION void map_ids_of_sets(const Comparison *c)
{
    /* A frame that failed may have repeated an id. */
    const bool is_sound = c->then.head && c->then.head->is_whole;
    GLOBAL Counters *counters = c->counters;
    index_ids(c->now.first, c->then.first, is_sound && !counters->ids_changed[0],
              &counters->repeated_ids[0]);
    find_former_rows(c->now.first, c->then.first);
    if (!c->now.has_two_sets) return;
    index_ids(c->now.second, c->then.second, is_sound && !counters->ids_changed[1],
              &counters->repeated_ids[1]);
    find_former_rows(c->now.second, c->then.second);
}

#endif

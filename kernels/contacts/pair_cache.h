/* A pair cache is one frame of a history: its sorted pairs, where each row's begin, and its ids
 * with a hash table in which the next frame looks them up. */
#ifndef NPR_PAIR_CACHE_H
#define NPR_PAIR_CACHE_H

#include "hash_table.h"

/* What a pair cache knows of one set. Without ids, the table is empty and a row is its own id. */
typedef struct {
    uint32_t count;
    GLOBAL uint32_t *former_rows; /* In the frame before, or NO_ROW. */
    GLOBAL uint64_t *ids;
    Table table;
} IdMap;

typedef struct {
    GLOBAL CacheHead *head; /* NULL before the first frame. */
    bool has_two_sets, is_by_id;
    IdMap first, second; /* The same, with one set. */
    uint32_t pair_count;
    GLOBAL Pair *pairs;
    GLOBAL uint8_t *survivors;
    GLOBAL uint32_t *first_slots; /* Of the pairs whose i is each row, or NO_SLOT. */
} PairCache;

FUNCTION IdMap id_map_at(GLOBAL uint32_t *words, const CacheLayout *layout, int set)
{
    if (!words) return (IdMap){0};
    uint32_t ids = layout->has_ids[set] ? layout->counts[set] : 0;
    return (IdMap){layout->counts[set], words + layout->former_rows[set],
                   (GLOBAL uint64_t *)(words + layout->ids[set]),
                   table_at(words + layout->id_tables[set], 2 * ids, ids)};
}

FUNCTION PairCache cache_at(GLOBAL uint32_t *words, const CacheLayout *layout, uint32_t pair_count)
{
    const bool has_two_sets = layout->set_count == 2;
    return (PairCache){(GLOBAL CacheHead *)words,
                       has_two_sets,
                       layout->is_by_id != 0,
                       id_map_at(words, layout, 0),
                       has_two_sets ? id_map_at(words, layout, 1) : id_map_at(words, layout, 0),
                       pair_count,
                       (GLOBAL Pair *)(words + layout->pairs),
                       (GLOBAL uint8_t *)(words + layout->survivors),
                       words + layout->first_slots};
}

FUNCTION uint64_t id_of_row(IdMap id_map, uint32_t row)
{
    return id_map.table.buckets ? id_map.ids[row] : row;
}

FUNCTION Probe probe_for_id(Table table, uint64_t id, uint32_t row)
{
    uint32_t hash = scramble((uint32_t)id + scramble((uint32_t)(id >> 32)));
    return begin_probe(table, spread(hash, table.buckets), hash, row);
}

/* One step. If another row has the id, `repeated` falls to the higher of the two. The table keeps
 * the lower, so the outcome does not depend on which came first. */
FUNCTION bool insert_id(Table table, Probe probe, GLOBAL const uint64_t *ids,
                        GLOBAL uint32_t *repeated)
{
    uint32_t entry = try_to_insert(table, probe);
    if (!may_match(table, probe, entry) || ids[entry & table.number_mask] != ids[probe.item])
        return entry == EMPTY;
    entry = fetch_min(table.entries + probe.at, entry_for(table, probe));
    fetch_min(repeated, max_uint(entry & table.number_mask, probe.item));
    return true;
}

/* One step towards the row that has `id`, or NO_ROW. */
FUNCTION bool find_id(const IdMap *id_map, Probe probe, uint64_t id, uint32_t *row)
{
    const uint32_t entry = id_map->table.entries[probe.at];
    const bool may = may_match(id_map->table, probe, entry);
    const uint32_t candidate = entry & id_map->table.number_mask & (0U - may);
    const bool found = may & (id_map->ids[candidate] == id);
    *row = candidate | (found - 1U);
    return found | (entry == EMPTY);
}

#endif

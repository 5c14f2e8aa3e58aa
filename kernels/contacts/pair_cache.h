/* A pair cache is one frame of a history: its pairs and its ids, each with a hash table in which
 * the next frame looks them up.
 *
 * Pairs are kept as sorted positions, and their buckets follow those positions. A traversal finds
 * them in about that order, so the table is visited from end to end, and not at random. */
#ifndef NPR_PAIR_CACHE_H
#define NPR_PAIR_CACHE_H

#include "hash_table.h"

/* An entity's sorted position in this frame, and in the one before or else NO_ROW. */
typedef struct {
    uint32_t now, then;
} Positions;

/* What a pair cache knows of one set. Without ids, the table is empty and a row is its own id. */
typedef struct {
    uint32_t count;
    GLOBAL uint32_t *rows;       /* By position. */
    GLOBAL Positions *positions; /* By row, as are the ids. */
    GLOBAL uint64_t *ids;
    Table table;
} IdMap;

typedef struct {
    GLOBAL CacheHead *head; /* NULL before the first frame. */
    bool has_two_sets;
    IdMap first, second; /* The same, with one set. */
    uint32_t pair_count;
    GLOBAL Pair *pairs;
    GLOBAL uint8_t *survivors;
    Table table;
    uint32_t step; /* From one position's hash to the next one's, in the larger set. */
} PairCache;

FUNCTION IdMap id_map_at(GLOBAL uint32_t *words, const CacheLayout *layout, int set)
{
    if (!words) return (IdMap){0};
    uint32_t ids = layout->has_ids[set] ? layout->counts[set] : 0;
    return (IdMap){layout->counts[set], words + layout->rows[set],
                   (GLOBAL Positions *)(words + layout->positions[set]),
                   (GLOBAL uint64_t *)(words + layout->ids[set]),
                   table_at(words + layout->id_tables[set], 2 * ids, ids)};
}

FUNCTION PairCache cache_at(GLOBAL uint32_t *words, const CacheLayout *layout, uint32_t pair_count)
{
    const bool has_two_sets = layout->set_count == 2;
    return (PairCache){
        (GLOBAL CacheHead *)words,
        has_two_sets,
        id_map_at(words, layout, 0),
        has_two_sets ? id_map_at(words, layout, 1) : id_map_at(words, layout, 0),
        pair_count,
        (GLOBAL Pair *)(words + layout->pairs),
        (GLOBAL uint8_t *)(words + layout->survivors),
        table_at(words + layout->pair_table, 2 * pair_count + PAIR_BUCKETS, pair_count),
        UINT32_MAX / max_uint(max_uint(layout->counts[0], layout->counts[1]), 1)};
}

FUNCTION uint64_t id_of_row(IdMap id_map, uint32_t row)
{
    return id_map.table.buckets ? id_map.ids[row] : row;
}

FUNCTION uint64_t id_at(const IdMap *id_map, uint32_t position)
{
    return id_of_row(*id_map, id_map->rows[position]);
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

/* Within one set, the lower position comes first. */
FUNCTION Pair in_order(const PairCache *cache, uint32_t i, uint32_t j)
{
    return cache->has_two_sets ? (Pair){i, j} : (Pair){min_uint(i, j), max_uint(i, j)};
}

/* A pair's bucket is one of PAIR_BUCKETS, which begin at its place in the larger set. */
FUNCTION Probe probe_for_pair(const PairCache *cache, Pair pair, uint32_t item)
{
    const uint32_t hash = (pair.i * 0x85EBCA6BU + pair.j) * GOLDEN;
    const uint32_t owner = cache->second.count > cache->first.count ? pair.j : pair.i;
    const uint32_t bucket = spread(owner * cache->step, 2 * cache->pair_count);
    return begin_probe(cache->table, bucket + spread(hash, PAIR_BUCKETS), hash, item);
}

/* One step towards the slot of `pair`, or NO_SLOT. The cache has some pairs. */
FUNCTION bool find_pair(const PairCache *cache, Probe probe, Pair pair, uint32_t *slot)
{
    const uint32_t entry = cache->table.entries[probe.at];
    const bool may = may_match(cache->table, probe, entry);
    const uint32_t candidate = entry & cache->table.number_mask & (0U - may);
    const Pair stored = cache->pairs[candidate];
    const bool found = may & (stored.i == pair.i) & (stored.j == pair.j);
    *slot = candidate | (found - 1U);
    return found | (entry == EMPTY);
}

#endif

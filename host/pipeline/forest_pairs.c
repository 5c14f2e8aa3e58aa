/* Finding the pairs of a set's changed rows in its base and its forest, for kept_pairs.h. The rows
 * get a BVH of their own, which is traversed within itself and against each of the others. */
#include "base/numbers.h"
#include "bvh.h"
#include "set.h"

/* Appends to `found` the pairs between two BVHs, or within one, as (own, other). */
static npr_status traverse(const Renewal *renewal, Index *own, Index *other)
{
    Engine *engine = renewal->set->engine;
    PairList *found = &renewal->set->kept.found;
    const uint64_t most = npr_most_known_pairs(engine, renewal->set->edits.rows);
    Task task = {
        .sets = {own, other},
        .pass = {.side = own == other ? SIDE_WITHIN : SIDE_FIRST,
                 .cancels = renewal->cancels,
                 .launches = 1},
        .traversal = TRAVERSE_BVH,
        .spec = {.kind = QUERY_PAIRS, .count = count_of(own), .slices = 1, .sweep_axis = NO_AXIS}};
    for (uint64_t count = 2 * (uint64_t)count_of(own);;) {
        TRY(npr_reserve_pairs(engine, found, found->count + count));
        Counters counters;
        const SinkBuffers sink = {.kind = SINK_PAIRS,
                                  .capacity =
                                      (uint32_t)(found->buffer.bytes / sizeof(Pair)) - found->count,
                                  .max_pairs = most + 1,
                                  .pairs = {.host = pairs_in(found) + found->count},
                                  .counters = &(Buffer){.host = &counters}};
        Chain chain = task_chain(engine, &task, NPR_STAGE_SCAN);
        TRY(npr_traverse_bvh(&chain, &task, &sink));
        count = wide(counters.pairs);
        if (counters.has_failed || counters.is_stopped ||
            renewal->set->kept.graph.pair_count + found->count + count > most)
            return NPR_ERROR_CAPACITY;
        if (count > sink.capacity) continue;
        found->count += (uint32_t)count;
        *renewal->tests += wide(counters.tests);
        return NPR_OK;
    }
}

/* The changed rows have a BVH of their own, so only the others need to be in the forest. */
static bool has_waiting_rows_at_rest(const Edits *edits)
{
    const uint32_t *waiting = edits->forest.waiting.host;
    for (uint32_t k = 0; k < edits->forest.waiting_count; k++) {
        if (!(flags_of(edits)[waiting[k]] & ROW_CHANGED)) return true;
    }
    return false;
}

static npr_status index_changed_rows(npr_set *set)
{
    const Edits *edits = &set->edits;
    const uint32_t *rows = edits->table[TABLE_CHANGED].host;
    const uint8_t *locations = edits->table[TABLE_LOCATIONS].host;
    Index *bvh = &set->kept.changed;
    const Source source = npr_edited_source(edits, false);
    TRY(npr_reserve_bvh_of_rows(set->engine, bvh, edits->variant,
                                (uint32_t)round_up(edits->changed_count, 256)));
    Item *items = bvh->arrays[ARRAY_SPARE].host;
    uint32_t count = 0;
    for (uint32_t k = 0; k < edits->changed_count; k++) {
        if (locations[rows[k]] != IN_NONE) items[count++].row = rows[k];
    }
    if (count) npr_build_bvh_of_rows(set->engine, bvh, count, &source);
    return NPR_OK;
}

/* Adds the pairs of the changed rows with the unchanged ones of the base or of one level. */
static npr_status find_pairs_at(const Renewal *renewal, Index *bvh, uint32_t location)
{
    const Edits *edits = &renewal->set->edits;
    const uint8_t *locations = edits->table[TABLE_LOCATIONS].host;
    PairList *found = &renewal->set->kept.found;
    uint32_t count = found->count;
    if (count_of(bvh)) TRY(traverse(renewal, &renewal->set->kept.changed, bvh));
    for (uint32_t k = count; k < found->count; k++) {
        const Pair hit = pairs_in(found)[k];
        pairs_in(found)[count] = (Pair){min_uint(hit.i, hit.j), max_uint(hit.i, hit.j)};
        count += locations[hit.j] == location && !(flags_of(edits)[hit.j] & ROW_CHANGED);
    }
    found->count = count;
    return NPR_OK;
}

npr_status npr_find_in_forest(const Renewal *renewal, bool all_rows)
{
    npr_set *set = renewal->set;
    Forest *forest = &set->edits.forest;
    TRY(npr_ready_base(set, all_rows));
    if (all_rows) return count_of(set->base) ? traverse(renewal, set->base, set->base) : NPR_OK;
    if (has_waiting_rows_at_rest(&set->edits))
        npr_fold_edits(set->engine, &set->edits, &set->edits.space);
    TRY(index_changed_rows(set));
    if (!count_of(&set->kept.changed)) return NPR_OK;
    TRY(traverse(renewal, &set->kept.changed, &set->kept.changed));
    TRY(find_pairs_at(renewal, set->base, IN_BASE));
    for (uint32_t k = 0; k < forest->count; k++)
        TRY(find_pairs_at(renewal, &forest->bvhs[k], k + 1));
    return NPR_OK;
}

#include "kept_pairs.h"

#include "base/numbers.h"
#include "bvh.h"
#include "indexing.h"
#include "runtime/memory.h"
#include "set.h"

#define RETRY_INTERVAL 16 /* Searches between two tries, where the pairs could not be kept. */

#define BUFFERS_OF(kept)                                                                           \
    {                                                                                              \
        &(kept)->began.buffer, &(kept)->ended.buffer, &(kept)->sorted.buffer,                      \
            &(kept)->toggles.buffer, &(kept)->found.buffer, &(kept)->lost.buffer,                  \
            &(kept)->spare.buffer, &(kept)->next_sorted.buffer, &(kept)->graph.heads,              \
            &(kept)->graph.half_edges                                                              \
    }

typedef struct {
    npr_set *set;
    uint32_t cancels;
    uint64_t tests;
} Renewal;

/* Appends to `found` the pairs between two BVHs, or within one, as (own, other). */
static npr_status traverse(Renewal *renewal, Index *own, Index *other)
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
        renewal->tests += wide(counters.tests);
        return NPR_OK;
    }
}

static npr_status keep_all_pairs(Renewal *renewal)
{
    npr_set *set = renewal->set;
    KeptPairs *kept = &set->kept;
    npr_clear_graph(&kept->graph);
    TRY(npr_ready_base(set, true));
    if (count_of(set->base)) TRY(traverse(renewal, set->base, set->base));
    TRY(npr_sort_pairs(set->engine, &kept->found, &kept->next_sorted));
    const PairList all = kept->found;
    kept->found = kept->sorted;
    kept->sorted = all;
    kept->toggles.count = 0;
    return npr_link_pairs(set->engine, &kept->graph, set->edits.rows, span_of(&all));
}

/* Rows that change in every frame are only ever searched from, so they can wait outside the forest.
 */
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
static npr_status find_pairs_at(Renewal *renewal, Index *bvh, uint32_t location)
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

static npr_status find_changed_pairs(Renewal *renewal)
{
    npr_set *set = renewal->set;
    Forest *forest = &set->edits.forest;
    TRY(npr_ready_base(set, false));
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

static npr_status replace_changed_pairs(Renewal *renewal)
{
    Engine *engine = renewal->set->engine;
    KeptPairs *kept = &renewal->set->kept;
    const Edits *edits = &renewal->set->edits;
    const uint32_t *rows = edits->table[TABLE_CHANGED].host;
    kept->lost.count = 0;
    for (uint32_t k = 0; k < edits->changed_count; k++)
        TRY(npr_unlink_row(engine, &kept->graph, rows[k], &kept->lost));
    TRY(find_changed_pairs(renewal));
    TRY(npr_link_pairs(engine, &kept->graph, edits->rows, span_of(&kept->found)));

    TRY(npr_sort_pairs(engine, &kept->found, &kept->spare));
    TRY(npr_sort_pairs(engine, &kept->lost, &kept->spare));
    TRY(npr_subtract_pairs(engine, span_of(&kept->found), span_of(&kept->lost), &kept->began));
    TRY(npr_subtract_pairs(engine, span_of(&kept->lost), span_of(&kept->found), &kept->ended));

    PairList *toggles = &kept->toggles;
    const uint32_t events = kept->began.count + kept->ended.count;
    TRY(npr_reserve_pairs(engine, toggles, toggles->count + events));
    npr_copy_pairs(npr_copy_pairs(pairs_in(toggles) + toggles->count, span_of(&kept->began)),
                   span_of(&kept->ended));
    toggles->count += events;
    return toggles_are_due(toggles, kept->sorted.count) ? npr_sort_kept_pairs(engine, kept)
                                                        : NPR_OK;
}

/* The first search costs more than a plain one, so it takes good signs that quiet frames follow:
 * the marks, or else a frame that was quiet. */
static bool would_repay(const Edits *edits, const KeptPairs *kept)
{
    const uint32_t most = most_changes(edits->rows);
    if (kept->generation) return edits->changed_count <= most;
    if (!edits->sleeper_count) return false;
    return kept->was_searched ? edits->changed_count <= most / 2
                              : edits->rows - edits->hole_count - edits->sleeper_count <= most;
}

bool npr_renew_kept_pairs(npr_set *set, uint32_t cancels, uint64_t *tests)
{
    KeptPairs *kept = &set->kept;
    Edits *edits = &set->edits;
    if (kept->generation && !edits->changed_count) return true;
    Renewal renewal = {set, cancels, 0};
    bool keeps = !kept->searches_until_retry && would_repay(edits, kept) &&
                 !edits->has_displacements && npr_same_space(&edits->space, &set->query_space);
    kept->searches_until_retry -= kept->searches_until_retry > 0;
    kept->found.count = 0;
    if (keeps && (kept->generation ? replace_changed_pairs : keep_all_pairs)(&renewal) != NPR_OK) {
        npr_release_kept_pairs(set->engine, kept);
        kept->searches_until_retry = RETRY_INTERVAL;
        keeps = false;
    }
    kept->previous = edits->ids_changed ? 0 : kept->generation;
    kept->generation = keeps ? ++set->engine->generations : 0;
    kept->was_searched = true;
    npr_clear_changed_rows(edits);
    *tests += renewal.tests;
    return keeps;
}

npr_status npr_sort_kept_pairs(Engine *engine, KeptPairs *kept)
{
    if (!kept->toggles.count) return NPR_OK;
    PairList *next = &kept->next_sorted;
    TRY(npr_sort_pairs(engine, &kept->toggles, &kept->spare));
    TRY(npr_reserve_pairs(engine, next, kept->graph.pair_count));
    next->count = npr_toggle_pairs(span_of(&kept->sorted), span_of(&kept->toggles), pairs_in(next));
    const PairList former = kept->sorted;
    kept->sorted = *next;
    *next = former;
    kept->toggles.count = 0;
    return NPR_OK;
}

uint64_t npr_bytes_of_kept_pairs(const KeptPairs *kept)
{
    const Buffer *const buffers[] = BUFFERS_OF(kept);
    npr_result sizes = {0};
    npr_report_index(&kept->changed, &sizes);
    for (size_t k = 0; k < LENGTH(buffers); k++) sizes.set_bytes += buffers[k]->bytes;
    return sizes.set_bytes;
}

void npr_release_kept_pairs(Engine *engine, KeptPairs *kept)
{
    Buffer *const buffers[] = BUFFERS_OF(kept);
    for (size_t k = 0; k < LENGTH(buffers); k++) npr_buffer_release(engine, buffers[k]);
    npr_release_index(engine, &kept->changed);
    *kept = (KeptPairs){0};
}

#include "kept_pairs.h"

#include "runtime/memory.h"
#include "set.h"

#define RETRY_INTERVAL 16 /* Searches between two tries, where the pairs could not be kept. */

#define BUFFER_COUNT 10
#define BUFFERS_OF(kept)                                                                           \
    {                                                                                              \
        &(kept)->began.buffer, &(kept)->ended.buffer, &(kept)->sorted.buffer,                      \
            &(kept)->toggles.buffer, &(kept)->found.buffer, &(kept)->lost.buffer,                  \
            &(kept)->spare.buffer, &(kept)->next_sorted.buffer, &(kept)->graph.heads,              \
            &(kept)->graph.half_edges                                                              \
    }

static npr_status keep_all_pairs(const Renewal *renewal, PairFinder find)
{
    npr_set *set = renewal->set;
    KeptPairs *kept = &set->kept;
    npr_clear_graph(&kept->graph);
    TRY(find(renewal, true));
    TRY(npr_sort_pairs(set->engine, &kept->found, &kept->next_sorted));
    const PairList all = kept->found;
    kept->found = kept->sorted;
    kept->sorted = all;
    kept->toggles.count = 0;
    return npr_link_pairs(set->engine, &kept->graph, set->edits.rows, span_of(&all));
}

static npr_status replace_changed_pairs(const Renewal *renewal, PairFinder find)
{
    Engine *engine = renewal->set->engine;
    KeptPairs *kept = &renewal->set->kept;
    const Edits *edits = &renewal->set->edits;
    const uint32_t *rows = edits->table[TABLE_CHANGED].host;
    kept->lost.count = 0;
    for (uint32_t k = 0; k < edits->changed_count; k++)
        TRY(npr_unlink_row(engine, &kept->graph, rows[k], &kept->lost));
    TRY(find(renewal, false));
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

bool npr_renew_kept_pairs(const Renewal *renewal, PairFinder find)
{
    npr_set *set = renewal->set;
    KeptPairs *kept = &set->kept;
    Edits *edits = &set->edits;
    if (kept->generation && !edits->changed_count) return true;
    bool keeps = !kept->searches_until_retry && would_repay(edits, kept);
    kept->searches_until_retry -= kept->searches_until_retry > 0;
    kept->found.count = 0;
    if (keeps &&
        (kept->generation ? replace_changed_pairs : keep_all_pairs)(renewal, find) != NPR_OK) {
        npr_release_kept_pairs(set->engine, kept);
        kept->searches_until_retry = RETRY_INTERVAL;
        keeps = false;
    }
    kept->previous = edits->ids_changed ? 0 : kept->generation;
    kept->generation = keeps ? ++set->engine->generations : 0;
    kept->was_searched = true;
    npr_clear_changed_rows(edits);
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
    const Buffer *const buffers[BUFFER_COUNT] = BUFFERS_OF(kept);
    npr_result sizes = {0};
    npr_report_index(&kept->changed, &sizes);
    for (size_t k = 0; k < BUFFER_COUNT; k++) sizes.set_bytes += buffers[k]->bytes;
    return sizes.set_bytes;
}

void npr_release_kept_pairs(Engine *engine, KeptPairs *kept)
{
    Buffer *const buffers[BUFFER_COUNT] = BUFFERS_OF(kept);
    for (size_t k = 0; k < BUFFER_COUNT; k++) npr_buffer_release(engine, buffers[k]);
    npr_release_index(engine, &kept->changed);
    *kept = (KeptPairs){0};
}

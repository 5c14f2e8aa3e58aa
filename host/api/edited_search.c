#include "edited_search.h"

#include "base/system.h"
#include "changed_rows.h"
#include "pipeline/neighbourhoods.h"
#include "unindexed_rows.h"

/* True if the history's last frame is these pairs, or is one set of events before them. */
static bool is_next_frame(const npr_request *request, const KeptPairs *kept)
{
    const npr_history *history = request->history;
    if (!history || history->pending[0] || !history->kept_generation) return false;
    return !request->oriented_by_id && !history->latest->layout.is_by_id &&
           (history->kept_generation == kept->generation ||
            history->kept_generation == kept->previous);
}

static bool know_pairs_within(npr_search *search, npr_set *set, const npr_request *request,
                              uint32_t cancels, KnownPairs *known)
{
    KeptPairs *kept = &set->kept;
    const bool forest_serves =
        !set->edits.has_displacements && npr_same_space(&set->edits.space, &set->query_space);
    if (!npr_renew_kept_pairs(&(Renewal){set, search, cancels, &known->tests},
                              forest_serves ? npr_find_in_forest : npr_search_changed_rows))
        return false;
    known->count = kept->graph.pair_count;
    known->method = NPR_METHOD_TREE;
    known->generation = kept->generation;
    known->follows_history = is_next_frame(request, kept);
    if (known->follows_history && request->history->kept_generation != kept->generation) {
        known->began = span_of(&kept->began);
        known->ended = span_of(&kept->ended);
    }
    known->is_sorted = !request->oriented_by_id;
    if (!stores_pairs(request) || (request->events_only && known->follows_history)) return true;
    if (npr_sort_kept_pairs(set->engine, kept) != NPR_OK) return false;
    known->parts[0] = span_of(&kept->sorted);
    return true;
}

bool npr_prepare_edited_search(npr_search *search, npr_set *set, const npr_request *request,
                               uint32_t cancels)
{
    npr_set *const sets[2] = {set, request->against ? request->against : set};
    if (!sets[0]->edits.is_open && !sets[1]->edits.is_open) return false;
    if (request->output == NPR_OUTPUT_CHUNKS || request->candidates ||
        needs_neighbourhoods(request) || sets[0]->edits.is_held || sets[1]->edits.is_held)
        return false;
    const bool is_mixed =
        is_boxes(sets[0]->index.layout.variant) != is_boxes(sets[1]->index.layout.variant);
    if (is_mixed && request->distances) return false; /* To be refused. */
    const double start = npr_now_ms();
    KnownPairs known = {.are_known = true};
    if (request->against ? !npr_know_pairs_between(search, sets, &known)
                         : !know_pairs_within(search, set, request, cancels, &known))
        return false;
    known.ms = npr_now_ms() - start;
    Task *task = &search->state.task;
    *task =
        (Task){.pass = {.side = request->against ? SIDE_FIRST : SIDE_WITHIN,
                        .wants_both_ends = request->lists == NPR_LISTS_FULL && !request->against},
               .traversal = is_mixed ? TRAVERSE_SWEEPS : TRAVERSE_GRIDS,
               .known = known};
    for (int k = 0; k < 2; k++) {
        sets[k]->was_paired = true;
        task->sets[k] =
            sets[k]->edits.is_open ? npr_table_as_index(&sets[k]->edits) : &sets[k]->index;
    }
    return true;
}

#include "changed_rows.h"

#include "row_copies.h"
#include "unindexed_rows.h"

/* The helper's search is a plain one, since the set is held. */
static npr_status search_whole_set(const Renewal *renewal, npr_set *first, KnownPairs *known)
{
    npr_set *set = renewal->set;
    npr_result result;
    TRY(npr_ready_set(set));
    set->edits.is_held = true;
    const npr_status status =
        npr_run_helper(renewal->search, 0, first, first == set ? NULL : set, &result);
    set->edits.is_held = false;
    TRY(status);
    *known = (KnownPairs){.count = (uint32_t)result.count, .tests = result.tests};
    known->parts[0] = (PairSpan){(const Pair *)result.pairs, known->count};
    return NPR_OK;
}

/* A changed row meets itself, and two of them meet from both sides. */
static void keep_each_once(const Edits *edits, PairSpan hits, PairList *found)
{
    const uint32_t *rows = edits->table[TABLE_CHANGED].host;
    for (uint32_t k = 0; k < hits.count; k++) {
        const uint32_t own = rows[hits.pairs[k].i];
        const uint32_t other = hits.pairs[k].j;
        if (own < other || !(flags_of(edits)[other] & ROW_CHANGED))
            pairs_in(found)[found->count++] = (Pair){min_uint(own, other), max_uint(own, other)};
    }
}

npr_status npr_search_changed_rows(const Renewal *renewal, bool all_rows)
{
    npr_set *set = renewal->set;
    PairList *found = &set->kept.found;
    KnownPairs known = {0};
    if (!all_rows)
        TRY(npr_copy_rows(set, TABLE_CHANGED, set->edits.changed_count, &set->changed_copy));
    npr_set *const sets[2] = {all_rows ? set : set->changed_copy.set, set};
    if (all_rows || !npr_know_pairs_between(renewal->search, sets, &known))
        TRY(search_whole_set(renewal, sets[0], &known));
    *renewal->tests += known.tests;
    TRY(npr_reserve_pairs(set->engine, found, known.count));
    if (all_rows) {
        npr_copy_pairs(pairs_in(found), known.parts[0]);
        found->count = known.count;
    } else {
        keep_each_once(&set->edits, known.parts[0], found);
        keep_each_once(&set->edits, known.parts[1], found);
    }
    return NPR_OK;
}

#include "unindexed_rows.h"

#include "base/numbers.h"
#include "row_copies.h"

#define LEAST_ROWS 1024 /* A smaller index is built in less time than a second search takes. */
#define INDEX_SHARE 8   /* At most one in this many rows may be missing from the index. */
/* An edited row that has come to rest still costs each search a little. Summed over rows and
 * searches, this many for each indexed entity cost as much as a rebuild, which is then made. */
#define RESTING_SEARCHES_EACH 4
#define FILTER_SIZE 16384

static bool indexes_an_invalid_entity(const npr_set *set)
{
    return has_invalid_entity(set->index.arrays[ARRAY_PLAN].host);
}

static bool is_worth_holding(const npr_set *set, const npr_set *other)
{
    const Edits *edits = &set->edits;
    const uint64_t indexed = count_of(&set->index);
    return edits->is_open && edits->unindexed_count && !edits->index_is_broken &&
           indexed >= larger(LEAST_ROWS, npr_set_rows(other) / 4) &&
           edits->unindexed_count <= indexed / INDEX_SHARE &&
           set->unindexed.resting_searches <= RESTING_SEARCHES_EACH * indexed &&
           !indexes_an_invalid_entity(set);
}

static npr_status update_copy(npr_set *set)
{
    const Edits *edits = &set->edits;
    UnindexedRows *unindexed = &set->unindexed;
    const uint64_t fresh = edits->edit_count - unindexed->edit_count;
    unindexed->resting_searches += edits->unindexed_count - smaller(fresh, edits->unindexed_count);
    if (fresh) TRY(npr_copy_rows(set, TABLE_UNINDEXED, edits->unindexed_count, &unindexed->copy));
    unindexed->edit_count = edits->edit_count;
    return NPR_OK;
}

/* A large set's flags miss the CPU's cache, so a small table first rules out nearly every row. */
static PairSpan without_unindexed_rows(const npr_result *result, const Edits *edits, int side)
{
    const uint32_t *rows = edits->table[TABLE_UNINDEXED].host;
    bool may_be_unindexed[FILTER_SIZE] = {false};
    for (uint32_t k = 0; k < edits->unindexed_count; k++)
        may_be_unindexed[rows[k] % FILTER_SIZE] = true;
    const uint8_t *flags = flags_of(edits);
    Pair *pairs = (Pair *)result->pairs;
    uint32_t count = (uint32_t)result->count;
    for (uint32_t k = count; k-- > 0;) {
        const uint32_t row = side ? pairs[k].j : pairs[k].i;
        if (may_be_unindexed[row % FILTER_SIZE] && flags[row] & ROW_UNINDEXED)
            pairs[k] = pairs[--count];
    }
    return (PairSpan){pairs, count};
}

static PairSpan with_rows_of_the_set(const npr_result *result, const Edits *edits, int side)
{
    const uint32_t *rows = edits->table[TABLE_UNINDEXED].host;
    Pair *pairs = (Pair *)result->pairs;
    for (size_t k = 0; k < result->count; k++) {
        uint32_t *row = side ? &pairs[k].j : &pairs[k].i;
        *row = rows[*row];
    }
    return (PairSpan){pairs, (uint32_t)result->count};
}

static npr_status search_both_parts(npr_search *search, npr_set *const *sets, int side,
                                    KnownPairs *known)
{
    npr_set *held = sets[side];
    npr_result indexed;
    npr_result unindexed;
    TRY(update_copy(held));
    held->edits.is_held = true;
    npr_status status = npr_run_helper(search, 0, sets[0], sets[1], &indexed);
    held->edits.is_held = false;
    TRY(status);
    /* Where one of two sets needs a motion BVH, the one that seems unchanged gets it. */
    npr_set *copy = held->unindexed.copy.set;
    copy->swept_generation = copy->index.generation;
    sets[1 - side]->swept_generation = 0;
    status = npr_run_helper(search, 1, side ? sets[0] : copy, side ? copy : sets[1], &unindexed);
    sets[1 - side]->swept_generation = 0;
    TRY(status);
    known->parts[0] = without_unindexed_rows(&indexed, &held->edits, side);
    known->parts[1] = with_rows_of_the_set(&unindexed, &held->edits, side);
    known->count = known->parts[0].count + known->parts[1].count;
    known->tests = indexed.tests + unindexed.tests;
    known->method = indexed.method;
    known->within_margin = indexed.within_margin;
    return NPR_OK;
}

bool npr_know_pairs_between(npr_search *search, npr_set *const *sets, KnownPairs *known)
{
    const bool may_hold[2] = {is_worth_holding(sets[0], sets[1]),
                              is_worth_holding(sets[1], sets[0])};
    const int side =
        may_hold[1] && (!may_hold[0] || npr_set_rows(sets[1]) >= npr_set_rows(sets[0]));
    if (!may_hold[side] || npr_ready_set(sets[1 - side]) != NPR_OK ||
        indexes_an_invalid_entity(sets[1 - side]))
        return false;
    if (search_both_parts(search, sets, side, known) == NPR_OK) return true;
    npr_destroy_helpers(search); /* The plain search may need their memory. */
    return false;
}

#include "lists.h"

#include "base/numbers.h"
#include "profile.h"

#define MAX_PLANES 8 /* Each costs a word for every row, so more cores than this share two. */
/* For a row, on average. Outside these, a radix sort of the pairs is the faster. */
#define LEAST_PAIRS_EACH 4
#define MOST_PAIRS_EACH 128

bool npr_lists_are_stable(const Engine *engine)
{
    return !is_gpu_profile(engine) && engine->tuning.chunks <= MAX_PLANES * CHUNKS_PER_CORE;
}

uint32_t npr_list_planes(const Engine *engine)
{
    if (is_gpu_profile(engine)) return 2;
    return (uint32_t)smaller(divide_up(engine->tuning.chunks, CHUNKS_PER_CORE), MAX_PLANES);
}

/* Entries go in by rank while the pairs are in the order of their end. Sorting sorted pairs again
 * passes through the order by j, and leaves them as they were. */
static void write_by_rank(const Chain *chain, ListArguments lists, uint32_t groups,
                          const PairSort *sort)
{
    const bool has_both_ends = lists.layout.ends & END_J;
    lists.layout.ends = END_I;
    LAUNCH(chain, write_lists, groups, &lists);
    if (!has_both_ends || !sort->arguments.room) return;
    const uint32_t half = sort->each_word.count;
    const PairSort by_j = npr_sort_passes(chain, *sort, (Range){0, half});
    lists.layout.ends = END_J;
    lists.pairs = by_j.arguments.from;
    LAUNCH(chain, write_lists, groups, &lists);
    npr_sort_passes(chain, by_j, (Range){half, 2 * half});
}

ListLayout npr_build_lists(const Chain *chain, ListArguments lists, uint32_t capacity,
                           const PairSort *sort)
{
    const Engine *engine = chain->engine;
    const uint32_t row_groups = npr_groups_sharing(engine, lists.layout.row_count);
    uint32_t pair_groups = npr_groups_sharing(engine, capacity);
    const bool shares = is_gpu_profile(engine) || pair_groups > MAX_PLANES * CHUNKS_PER_CORE;
    if (!shares) pair_groups = min_uint(pair_groups, npr_list_planes(engine));
    lists.layout.planes = shares ? 2 : pair_groups;
    lists.layout.shares_planes = shares;
    lists.layout.by_rank = shares && sort;
    LAUNCH(chain, clear_lists, row_groups, &lists);
    LAUNCH(chain, count_lists, pair_groups, &lists);
    LAUNCH(chain, total_lists, row_groups, &lists);
    LAUNCH(chain, write_offsets, row_groups, &lists);
    if (shares && sort)
        write_by_rank(chain, lists, pair_groups, sort);
    else
        LAUNCH(chain, write_lists, pair_groups, &lists);
    return lists.layout;
}

void npr_sum_lengths(const Chain *chain, uint32_t rows, uint32_t *totals, Counters *counters,
                     uint64_t *offsets)
{
    const ListArguments lists = {.counters = counters,
                                 .layout = {.row_count = rows, .planes = 1},
                                 .totals = totals,
                                 .offsets = offsets};
    LAUNCH(chain, total_lists, npr_groups_sharing(chain->engine, rows), &lists);
    LAUNCH(chain, write_offsets, npr_groups_sharing(chain->engine, rows), &lists);
}

bool npr_lists_sort_quickly(const Engine *engine, const Task *task, uint64_t pairs)
{
    return !is_gpu_profile(engine) && !is_ranked(task->spec.kind) &&
           pairs <= (uint64_t)MOST_PAIRS_EACH * count_of(task->sets[0]);
}

void npr_build_sorted_lists(const Chain *chain, ListArguments lists, uint32_t capacity, void *spare)
{
    ListArguments unsorted = lists;
    lists.unsorted = unsorted.neighbours = spare;
    lists.layout = npr_build_lists(chain, unsorted, capacity, NULL);
    LAUNCH(chain, sort_lists, npr_groups_sharing(chain->engine, capacity), &lists);
}

static uint64_t cursor_words(const Engine *engine, uint32_t rows)
{
    return MAX_SHARES + (uint64_t)npr_list_planes(engine) * rows;
}

bool npr_lists_suit_sorting_pairs(const Engine *engine, const Task *task, uint64_t pairs,
                                  uint32_t capacity)
{
    const uint32_t rows = count_of(task->sets[0]);
    return npr_lists_sort_quickly(engine, task, pairs) && !task->pass.partial &&
           pairs >= (uint64_t)LEAST_PAIRS_EACH * rows && capacity > cursor_words(engine, rows);
}

/* The spare has two words for each pair: the cursors, and then the half lists. */
void npr_sort_pairs_by_lists(const Chain *chain, const Task *task, const SortArguments *sort)
{
    const uint32_t rows = count_of(task->sets[0]);
    const ListArguments lists = {
        .pairs = sort->from,
        .plan = array_at(task->sets[1], ARRAY_PLAN),
        .counters = sort->counters,
        .layout = {.row_count = rows,
                   .has_all_rows = true,
                   .first_slot = (uint32_t)cursor_words(chain->engine, rows),
                   .ends = END_I},
        .totals = sort->to};
    npr_build_sorted_lists(chain, lists, sort->room, sort->to);
}

/* From pairs, each entry takes two atomics and a scattered store. Two more scans cost less than
 * that where lists are long. */
bool npr_scan_suits_lists(const Engine *engine, const Task *task, uint64_t pairs)
{
    const Index *index = task->sets[0];
    return is_gpu_profile(engine) && task->pass.wants_both_ends && !task->pass.partial &&
           task->traversal == TRAVERSE_GRIDS && !task->fallback.bvh && !has_skin(index) &&
           count_of(index) && pairs >= (uint64_t)engine->tuning.scanned_lists * count_of(index);
}

void npr_scan_for_lists(const Chain *chain, const Task *task, const SinkBuffers *sink,
                        ListArguments lists)
{
    const uint32_t row_groups = npr_groups_sharing(chain->engine, lists.layout.row_count);
    SearchArguments search = search_arguments(chain->engine, task, 0, ARRAY_SHAPES, sink);
    search.jobs = array_at(task->sets[0], ARRAY_SPARE);
    search.list_totals = lists.totals;
    search.pairs = lists.neighbours;
    lists.layout.planes = 1;
    LAUNCH(chain, clear_lists, row_groups, &lists);
    search.sink_kind = SINK_LIST_LENGTHS;
    profile_of(chain)->scan(chain, &search);
    LAUNCH(chain, total_lists, row_groups, &lists);
    LAUNCH(chain, write_offsets, row_groups, &lists);
    search.sink_kind = SINK_LISTS;
    profile_of(chain)->scan(chain, &search);
}

/* The launches of the cpu profile. */
#include "profile.h"

#include "base/numbers.h"

static void measure_gaps(const Chain *chain, GridArguments *grid)
{
    LAUNCH(chain, sample_gaps, npr_groups_sharing(chain->engine, grid->frame.count), grid);
}

/* One radix pass moves whole records into parts, each of which the gather then sorts in cache. */
static void key_and_sort(Chain *chain, const Index *index, GridArguments *grid)
{
    grid->unsorted = array_at(index, ARRAY_SPARE);
    grid->chunks = npr_groups_sharing(chain->engine, grid->frame.count);
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, key_chunks, grid->chunks, grid);
    chain->stage = NPR_STAGE_SORT;
    const SortArguments by_part = {.room = grid->frame.count,
                                   .digit.values = grid->parts.count,
                                   .counts = grid->counts,
                                   .chunks = grid->chunks};
    LAUNCH(chain, place_chunks, 1, &by_part);
    LAUNCH(chain, partition_chunks, grid->chunks, grid);
}

static void gather(const Chain *chain, const GridArguments *grid)
{
    LAUNCH(chain, gather_parts,
           grid->chunks == 1 ? 1 : npr_groups_searching(chain->engine, grid->frame.count), grid);
}

static const Buffer *list_rows(const Chain *chain, const Index *index)
{
    (void)chain;
    return &index->arrays[ARRAY_ITEMS];
}

static void sort_pass(const Chain *chain, SortArguments *sort)
{
    sort->chunks = npr_groups_sharing(chain->engine, sort->room);
    LAUNCH(chain, count_chunks, sort->chunks, sort);
    LAUNCH(chain, place_chunks, 1, sort);
    LAUNCH(chain, scatter_chunks, sort->chunks, sort);
}

static void scan(const Chain *chain, SearchArguments *search)
{
    const uint32_t groups = npr_groups_searching(chain->engine, search->count);
    const uint64_t even_share =
        round_up(divide_up(search->owners.end - search->owners.begin + 1, groups), MAX_LANES);
    search->share = (uint32_t)smaller(even_share, chain->engine->tuning.scan_share);
    LAUNCH(chain, scan_shares, groups, search);
}

static void filter(const Chain *chain, const SearchArguments *search)
{
    LAUNCH(chain, filter_runs, npr_groups_sharing(chain->engine, search->candidate_room), search);
}

const KernelProfile npr_cpu_profile = {measure_gaps, key_and_sort, gather, list_rows,
                                       sort_pass,    scan,         filter};

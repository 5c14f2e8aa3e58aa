/* The launches of the gpu profile. */
#include "profile.h"

#include "base/numbers.h"
#include "digits.h"
#include "watchdog.h"

/* For `items`, of which a work-item takes `each`. */
static uint32_t groups_for(const Chain *chain, uint64_t items, uint32_t each)
{
    return (uint32_t)divide_up(items, (uint64_t)chain->engine->tuning.group_size * each);
}

static uint32_t tiles_for(const Chain *chain, uint32_t items)
{
    return groups_for(chain, items, chain->engine->tuning.sort_items);
}

/* The second half of a radix pass, whose digits are counted. */
static void scatter(const Chain *chain, SortArguments *sort)
{
    sort->chunks = tiles_for(chain, sort->room);
    LAUNCH(chain, scan_counts, sort->digit.values, sort);
    LAUNCH(chain, scatter_digits, sort->chunks, sort);
}

static void sort_pass(const Chain *chain, SortArguments *sort)
{
    LAUNCH(chain, count_digits, tiles_for(chain, sort->room), sort);
    scatter(chain, sort);
}

static void measure_gaps(const Chain *chain, GridArguments *grid)
{
    const uint32_t samples = grid->frame.sample_count;
    grid->gap_slice = chain->engine->tuning.gap_slice;
    const uint32_t slices = (uint32_t)divide_up(samples / 2, grid->gap_slice);
    LAUNCH(chain, sample_gap_slices, groups_for(chain, samples, 1) * slices, grid);
}

/* The keys start on whichever side makes the sort end in ARRAY_ITEMS. The kernel that writes them
 * also counts their first digits. */
static void key_and_sort(Chain *chain, const Index *index, GridArguments *grid)
{
    const Passes passes = npr_radix_passes(index->layout.grid.key_limit, &chain->engine->tuning);
    void *const sides[2] = {array_at(index, ARRAY_ITEMS), array_at(index, ARRAY_SPARE)};
    grid->unsorted = sides[passes.count % 2];
    grid->digit = (Digit){0, 0, 1U << passes.bits};
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, key_entities, tiles_for(chain, count_of(index)), grid);
    chain->stage = NPR_STAGE_SORT;
    SortArguments sort = {.room = count_of(index), .digit = grid->digit, .counts = grid->counts};
    for (uint32_t pass = 0; pass < passes.count; pass++, sort.digit.shift += passes.bits) {
        sort.from = sides[(passes.count - pass) % 2];
        sort.to = sides[1 - (passes.count - pass) % 2];
        (pass ? sort_pass : scatter)(chain, &sort);
    }
}

static void gather(const Chain *chain, const GridArguments *grid)
{
    const uint32_t each = chain->engine->tuning.gather_items;
    LAUNCH(chain, gather_shapes, groups_for(chain, grid->frame.count + 1, each), grid);
}

static const Buffer *list_rows(const Chain *chain, const Index *index)
{
    SetArguments set = npr_set_arguments(index, NULL);
    set.to = array_at(index, ARRAY_SPARE);
    LAUNCH(chain, list_rows, groups_for(chain, set.count, 1), &set);
    return &index->arrays[ARRAY_SPARE];
}

static bool wants_plain_pairs(const SearchArguments *search)
{
    return search->sink_kind == SINK_PAIRS && search->pass.side == SIDE_WITHIN &&
           !search->pass.partial && !search->own_tags && !search->own_exclusions;
}

/* Fewer registers gain a CPU device nothing, and it is slow to compile one more kernel. */
static bool wants_keyless(const Chain *chain, const SearchArguments *search)
{
    return chain->engine->info.is_gpu && !(search->own_exclusions && search->other_exclusions);
}

/* A work-item by itself judges its work by one line of cells, so it too can meet a heavy one. */
static void scan_alone(const Chain *chain, SearchArguments *search)
{
    const Tuning *tuning = &chain->engine->tuning;
    const uint64_t tests = tests_per_launch(chain->engine);
    const uint64_t bounded =
        tests ? smaller(tests / tuning->solo_tests, search->count) : search->count;
    const uint64_t most = round_up(bounded / search->pass.launches + 1, tuning->group_size);
    const Range owners = search->owners;
    npr_allow_tests(chain->engine, search, search->pass.launches);
    for (uint64_t first = owners.begin; first < owners.end; first += most) {
        const uint32_t groups = groups_for(chain, smaller(most, owners.end - first), 1);
        search->owners.begin = (uint32_t)first;
        if (tuning->lean_scan && wants_plain_pairs(search))
            LAUNCH(chain, scan_plain_pairs, groups, search);
        else if (wants_keyless(chain, search))
            LAUNCH(chain, scan_keyless_entities, groups, search);
        else
            LAUNCH(chain, scan_entities, groups, search);
    }
    search->owners = owners;
}

static void scan(const Chain *chain, SearchArguments *search)
{
    const uint32_t team_groups =
        min_uint(chain->engine->tuning.team_groups, 1U << bit_width(search->count / 32));
    scan_alone(chain, search);
    const KernelId kernel =
        wants_keyless(chain, search) ? KERNEL_scan_keyless_in_teams : KERNEL_scan_in_teams;
    npr_launch_in_parts(chain, kernel, team_groups, search);
}

/* A candidate is a pair with the first set's entity first, so the second side has none. */
static void filter(const Chain *chain, const SearchArguments *search)
{
    if (search->pass.side != SIDE_SECOND)
        LAUNCH(chain, filter_pairs, npr_groups_sharing(chain->engine, search->candidate_room),
               search);
}

const KernelProfile npr_gpu_profile = {measure_gaps, key_and_sort, gather, list_rows,
                                       sort_pass,    scan,         filter};

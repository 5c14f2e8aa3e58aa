/* Results that pass 32 bits or the memory limit. */
#include "suites.h"

enum { MEMORY_LIMIT = 16 << 20, PILE = 2300 /* Its pairs take 20 MiB. */ };
enum { MOST_PAIR_BYTES = 64 /* In sorted full lists, with shifts and float64 distances. */ };

typedef struct chunk_totals {
    uint64_t count, checksum, last_rank;
    bool out_of_order;
} chunk_totals;

static bool add_to_totals(void *user, const npr_chunk *chunk)
{
    const npr_pair *pairs = chunk->pairs;
    const uint64_t count = chunk->count;
    chunk_totals *t = user;
    t->count += count;
    t->checksum += npr_checksum(pairs, count);
    for (uint64_t k = 0; k < count; k++) {
        t->out_of_order |= pair_rank(pairs[k]) <= t->last_rank;
        t->last_rank = pair_rank(pairs[k]);
    }
    return true;
}

static uint64_t checksum_of_pile(uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count; j++) sum += npr_checksum(&(npr_pair){i, j}, 1);
    return sum;
}

static void expect_within_limit(const npr_result *result)
{
    ck_assert_uint_le(bytes_held(result), MEMORY_LIMIT);
}

START_TEST(what_passes_the_limit_is_refused_and_the_next_frame_works)
{
    scene pile = scene_pile(SPHERES_3D, PILE), huge = scene_pile(SPHERES_3D, MEMORY_LIMIT / 8);
    scene cloud = scene_cloud(SPHERES_3D, 1000, 1);
    finder f = finder_with_limit(MEMORY_LIMIT, (npr_set_options){0});
    expect_status(f.context, finder_run(&f, &pile, ANY_ORDER), NPR_ERROR_MEMORY);
    ck_assert_uint_eq(f.result.count, all_pairs_among(PILE));
    ck_assert_ptr_null(f.result.pairs);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "limit"));
    expect_frame(&f, &cloud, SORTED);

    expect_status(f.context, finder_run(&f, &huge, ANY_ORDER), NPR_ERROR_MEMORY);
    expect_frame(&f, &cloud, SORTED);
    expect_within_limit(&f.result);
    npr_context_destroy(f.context);
    scene_free(&pile);
    scene_free(&huge);
    scene_free(&cloud);
}
END_TEST

START_TEST(chunks_deliver_more_than_the_limit_holds)
{
    scene pile = scene_pile(SPHERES_3D, PILE);
    finder f = finder_with_limit(MEMORY_LIMIT, (npr_set_options){0});
    for (int sorted = 0; sorted < 2; sorted++) {
        chunk_totals t = {0};
        npr_request request = {.output = NPR_OUTPUT_CHUNKS,
                               .sorted = sorted,
                               .capacity = 1 << 18,
                               .on_chunk = add_to_totals,
                               .user = &t};
        expect_status(f.context, finder_run(&f, &pile, request), NPR_OK);
        ck_assert_uint_eq(t.count, all_pairs_among(PILE));
        ck_assert_uint_eq(t.checksum, checksum_of_pile(PILE));
        if (sorted) ck_assert(!t.out_of_order);
        expect_within_limit(&f.result);
    }
    npr_context_destroy(f.context);
    scene_free(&pile);
}
END_TEST

START_TEST(the_count_is_exact_beyond_32_bits)
{
    scene pile = scene_pile(SPHERES_3D, 92683);
    finder f = finder_open();
    npr_request request = {.output = NPR_OUTPUT_COUNT};
    expect_status(f.context, finder_run(&f, &pile, request), NPR_OK);
    ck_assert_uint_eq(f.result.count, UINT64_C(4295022903));
    ck_assert_uint_lt(f.result.pair_bytes, MEMORY_LIMIT);
    finder_close(&f);
    scene_free(&pile);
}
END_TEST

/* Each of the buffers alone is small enough for a system that overcommits to grant it. */
START_TEST(pairs_that_would_overfill_the_machine_are_refused)
{
    const uint32_t count = (uint32_t)sqrt(2.5 * (double)npr_host_memory_left() / MOST_PAIR_BYTES);
    scene pile = scene_pile(SPHERES_3D_FLOAT64, count);
    finder f = finder_open();
    expect_error(f.context, finder_run(&f, &pile, everything_about(&pile)), NPR_ERROR_MEMORY,
                 "the machine has");
    ck_assert_uint_eq(f.result.count, all_pairs_among(count));
    finder_close(&f);
    scene_free(&pile);
}
END_TEST

Suite *large_results_suite(void)
{
    Suite *suite = suite_create("large_results");
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, what_passes_the_limit_is_refused_and_the_next_frame_works);
    tcase_add_test(medium, chunks_deliver_more_than_the_limit_holds);
    TCase *slow = add_group(suite, "slow");
    tcase_add_test(slow, the_count_is_exact_beyond_32_bits);
    /* On a larger machine, the limit of 2^30 pairs in lists comes first. */
    if (!on_a_device() && npr_host_memory_left() / MOST_PAIR_BYTES < 3U << 28)
        tcase_add_test(slow, pairs_that_would_overfill_the_machine_are_refused);
    return suite;
}

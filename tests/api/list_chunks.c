/* Neighbour lists, shifts and distances, delivered piece by piece. */
#include "suites.h"

static npr_request chunks_of(const scene *s, npr_lists lists, uint64_t capacity, bool sorted)
{
    npr_request request = everything_about(s);
    request.output = NPR_OUTPUT_CHUNKS;
    request.lists = lists;
    request.capacity = capacity;
    request.sorted = sorted;
    return request;
}

static void expect_chunks(finder *f, const scene *s, uint64_t capacity, npr_set *against)
{
    for (int mix = 0; mix < 6; mix++) {
        npr_request request = chunks_of(s, mix % 3, capacity, mix % 2);
        request.against = against;
        expect_frame(f, s, request);
    }
}

START_TEST(lists_come_whole_and_in_the_order_of_their_rows)
{
    const uint64_t capacities[] = {1, 37, 0};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(capacities); k++) {
        scene s = scene_in_world(_i, k ? 150 : 40, k);
        expect_chunks(&f, &s, capacities[k], NULL);
        ck_assert_uint_gt(f.result.count, 2 * capacities[k]);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(empty_lists_come_too)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    scene s = scene_in_world(_i, 150, 1), none = scene_like(&s, 0);
    for (uint32_t i = 0; i < s.count; i++)
        if (i / 30 % 2 == 0) scene_set(&s, i, 0, NAN);
    expect_chunks(&f, &s, 5, NULL);
    ck_assert_uint_gt(f.result.count, 0);
    for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, 0);
    expect_chunks(&f, &s, 5, NULL);
    ck_assert_uint_eq(f.result.count, 0);
    expect_chunks(&f, &none, 5, NULL);
    finder_close(&f);
    scene_free(&s);
    scene_free(&none);
}
END_TEST

START_TEST(a_list_longer_than_the_capacity_is_a_chunk_of_its_own)
{
    scene s = scene_cloud(SPHERES_3D, 300, 1);
    for (uint32_t i = 0; i < s.count; i += 149) scene_resize(&s, i, 100);
    finder f = finder_open();
    expect_chunks(&f, &s, 100, NULL);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static void expect_chunks_against(finder *f, const scene *all, uint32_t split, uint64_t capacity)
{
    scene s = scene_slice(all, 0, split), other = scene_slice(all, split, all->count - split);
    s.against = &other;
    npr_set *against = finder_add_set(f, &other, (npr_set_options){0});
    expect_chunks(f, &s, capacity, against);
    npr_set_destroy(against);
    scene_free(&s);
    scene_free(&other);
}

START_TEST(lists_against_a_second_set_come_in_chunks)
{
    scene all = scene_in_world(_i, 150, 1);
    finder f = finder_open();
    expect_chunks_against(&f, &all, all.count, 9);
    expect_chunks_against(&f, &all, 30, 9);
    expect_chunks_against(&f, &all, 120, 9);
    ck_assert_uint_gt(f.result.count, 9);
    finder_close(&f);
    scene_free(&all);
}
END_TEST

START_TEST(the_smallest_row_range_gives_the_same_lists)
{
    scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 60, 1);
    finder f = finder_with_tuning("window_pairs=1");
    expect_chunks(&f, &s, 4, NULL);
    ck_assert_uint_gt(f.result.count, 20);
    expect_chunks_against(&f, &s, 25, 4);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(lists_that_pass_the_memory_limit_fit_in_chunks)
{
    enum { LIMIT = 4 << 20, COUNT = 500 /* Its full lists take 4.8 MiB with all their details. */ };
    scene s = scene_block(SPHERES_3D, COUNT, (float[3]){0.2f, 0.2f, 0.2f}, 1);
    finder f = finder_with_limit(LIMIT, (npr_set_options){0});
    expect_status(f.context, finder_run(&f, &s, everything_about(&s)), NPR_ERROR_MEMORY);
    ck_assert_ptr_null(f.result.offsets);
    expect_frame(&f, &s, chunks_of(&s, NPR_LISTS_FULL, 0, true));
    ck_assert_uint_eq(f.result.count, all_pairs_among(COUNT));
    ck_assert_uint_le(bytes_held(&f.result), LIMIT);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

static bool stop_at_the_second(void *calls, const npr_chunk *chunk)
{
    (void)chunk;
    return ++*(int *)calls < 2;
}

START_TEST(the_callback_can_stop_the_lists)
{
    scene s = scene_cloud(SPHERES_3D, 200, 1);
    finder f = finder_open();
    int calls = 0;
    npr_request request = chunks_of(&s, NPR_LISTS_FULL, 20, true);
    request.on_chunk = stop_at_the_second;
    request.user = &calls;
    expect_status(f.context, finder_run(&f, &s, request), NPR_STOPPED);
    ck_assert_int_eq(calls, 2);
    expect_frame(&f, &s, everything_about(&s));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *list_chunks_suite(void)
{
    Suite *suite = suite_create("list_chunks");
    TCase *small = add_small_group(suite), *medium = add_group(suite, "medium");
    add_for_worlds(small, lists_come_whole_and_in_the_order_of_their_rows, ALL_VARIANTS);
    add_for_worlds(small, empty_lists_come_too, ALL_VARIANTS);
    add_for_worlds(small, lists_against_a_second_set_come_in_chunks, ALL_VARIANTS);
    tcase_add_test(small, a_list_longer_than_the_capacity_is_a_chunk_of_its_own);
    tcase_add_test(small, the_callback_can_stop_the_lists);
    tcase_add_test(medium, the_smallest_row_range_gives_the_same_lists);
    tcase_add_test(medium, lists_that_pass_the_memory_limit_fit_in_chunks);
    return suite;
}

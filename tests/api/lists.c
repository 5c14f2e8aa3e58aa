/* Neighbour lists, shifts and distances, all at once on the host. */
#include "suites.h"

static void expect_everything(finder *f, scene s)
{
    expect_frame(f, &s, everything_about(&s));
    scene_free(&s);
}

START_TEST(four_spheres_have_the_lists_that_the_header_describes)
{
    scene s = scene_pile(SPHERES_3D_FLOAT64, 4);
    scene_set_period(&s, 100);
    scene_place(&s, 0, (double[3]){1, 0, 0}, 3);
    scene_place(&s, 1, (double[3]){50, 50, 50}, 3);
    scene_place(&s, 2, (double[3]){98, 204, 0}, 3);
    scene_place(&s, 3, (double[3]){7, 0, 0}, 3);
    npr_context *context = shared_context();
    npr_shapes shapes = scene_shapes(&s);
    npr_request request = everything_about(&s);
    request.size = sizeof request;
    npr_result result = {.size = sizeof result};
    expect_status(context, npr_find_pairs(context, &shapes, &request, &result), NPR_OK);

    const uint64_t offsets[] = {0, 2, 2, 3, 4};
    const uint32_t neighbours[] = {2, 3, 0, 0};
    const npr_shift shifts[] = {{{-1, -2, 0}}, {{0}}, {{1, 2, 0}}, {{0}}};
    const double distances[] = {5, 6, 5, 6};
    ck_assert_uint_eq(result.count, 2);
    ck_assert_ptr_nonnull(result.offsets);
    ck_assert_mem_eq(result.offsets, offsets, sizeof offsets);
    ck_assert_mem_eq(result.neighbours, neighbours, sizeof neighbours);
    ck_assert_mem_eq(result.shifts, shifts, sizeof shifts);
    ck_assert_mem_eq(result.distances.float64, distances, sizeof distances);
    scene_free(&s);
}
END_TEST

START_TEST(one_search_serves_every_mix_of_lists_order_shifts_and_distances)
{
    scene s = scene_in_world(_i, 100, 1);
    finder f = finder_open();
    for (unsigned mix = 0; mix < (s.boxes ? 12 : 24); mix++) {
        const unsigned flags = mix / 3;
        const npr_request request = {
            .lists = mix % 3, .sorted = flags & 1, .shifts = flags & 2, .distances = flags & 4};
        expect_frame(&f, &s, request);
    }
    ck_assert_uint_gt(f.result.count, s.count / 2);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(rows_without_neighbours_have_empty_lists)
{
    finder f = finder_open();
    const uint32_t counts[] = {0, 1, 300, 0, 2};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        scene s = scene_in_world(_i, counts[k], k);
        expect_frame(&f, &s, everything_about(&s));
        for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, 0);
        expect_everything(&f, s);
        ck_assert_uint_eq(f.result.count, 0);
    }
    finder_close(&f);
}
END_TEST

START_TEST(skipped_rows_have_empty_lists_and_a_failed_frame_has_none)
{
    scene s = scene_in_world(_i, 100, 1);
    for (uint32_t i = 0; i < s.count; i += 9) scene_set(&s, i, 0, NAN);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, everything_about(&s)), NPR_ERROR_ENTITY);
    ck_assert(!f.result.offsets && !f.result.neighbours && !f.result.shifts);
    finder_close(&f);

    f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    expect_everything(&f, s);
    finder_close(&f);
}
END_TEST

START_TEST(lists_of_any_length_are_sorted_as_they_outgrow_their_room)
{
    const uint32_t lengths[] = {2, 9, 17, 33, 66, 130};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        scene s = scene_block(variant_of(_i), lengths[k], (float[3]){0.2f, 0.2f, 0.2f}, k);
        if (_i >= PERIODIC) scene_set_period(&s, 4);
        scene_wrap(&s);
        expect_everything(&f, s);
        ck_assert_uint_eq(f.result.count, all_pairs_among(lengths[k]));
    }
    finder_close(&f);
}
END_TEST

START_TEST(against_a_second_set_half_and_full_lists_are_the_same)
{
    const uint32_t splits[] = {30, 170, 0, 200};
    scene all = scene_in_world(_i, 200, 1);
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(splits); k++) {
        scene s = scene_slice(&all, 0, splits[k]);
        scene other = scene_slice(&all, s.count, all.count - s.count);
        s.against = &other;
        npr_request request = everything_about(&s);
        request.against = finder_add_set(&f, &other, (npr_set_options){0});
        expect_frame(&f, &s, request);
        request.lists = NPR_LISTS_HALF;
        expect_frame(&f, &s, request);
        ck_assert_int_eq(f.result.count > 0, s.count && other.count);
        npr_set_destroy(request.against);
        scene_free(&s);
        scene_free(&other);
    }
    finder_close(&f);
    scene_free(&all);
}
END_TEST

START_TEST(a_callers_buffer_gets_the_pairs_beside_the_lists)
{
    scene s = scene_in_world(_i, 150, 1);
    finder f = finder_open();
    const uint64_t need = oracle_count(&s);
    npr_request request = everything_about(&s);
    request.output = NPR_OUTPUT_BUFFER;
    request.buffer = zeroed_array(need, sizeof(npr_pair));
    request.capacity = need - 1;
    expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(f.result.count, need);
    ck_assert(!f.result.offsets && pair_rank(request.buffer[need - 1]) == 0);

    request.capacity = need;
    expect_frame(&f, &s, request);
    ck_assert_ptr_eq(f.result.pairs, request.buffer);
    request.lists = NPR_LISTS_NONE;
    request.sorted = false;
    expect_frame(&f, &s, request);
    free(request.buffer);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_history_gets_its_pairs_and_events_beside_the_lists)
{
    scene s = scene_in_world(_i, 150, 1);
    finder f = finder_open();
    npr_request request = everything_about(&s);
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (int frame = 0; frame < 3; frame++) {
        request.sorted = frame != 1;
        expect_frame(&f, &s, request);
        expect_events(&previous, &s, &f.result);
        scene_drift(&s, 0.1, 1);
    }
    ck_assert(f.result.began_count > 0 && f.result.ended_count > 0);
    free(previous.items);
    npr_history_destroy(request.history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_distance_under_twice_the_least_radius_is_zero)
{
    scene s = scene_in_world(_i, 3, 1);
    const double least = s.float64 ? 0x1p-449 : 0x1p-38;
    scene_place(&s, 0, (double[3]){0}, 0.5);
    scene_place(&s, 1, (double[3]){least}, 0.5);
    scene_place(&s, 2, (double[3]){0, scene_nudged(&s, least, -1)}, 0.5);
    finder f = finder_open();
    expect_frame(&f, &s, (npr_request){.sorted = true, .distances = true});
    const npr_distances found = f.result.distances;
    ck_assert((s.float64 ? found.float64[0] : found.float32[0]) == least);
    ck_assert((s.float64 ? found.float64[1] : found.float32[1]) == 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_giant_has_every_other_row_in_its_list)
{
    enum { COUNT = 20000 };
    scene s = scene_block(_i, COUNT, (float[3]){3000, 6, 4}, 1);
    scene_resize(&s, COUNT / 3, 1e4);
    finder f = finder_open();
    expect_everything(&f, s);
    ck_assert_uint_eq(f.result.offsets[COUNT / 3 + 1] - f.result.offsets[COUNT / 3], COUNT - 1);
    finder_close(&f);
}
END_TEST

Suite *lists_suite(void)
{
    Suite *suite = suite_create("lists");
    TCase *small = add_small_group(suite);
    tcase_add_test(small, four_spheres_have_the_lists_that_the_header_describes);
    add_for_worlds(small, one_search_serves_every_mix_of_lists_order_shifts_and_distances,
                   ALL_VARIANTS);
    add_for_worlds(small, rows_without_neighbours_have_empty_lists, ALL_VARIANTS);
    add_for_worlds(small, skipped_rows_have_empty_lists_and_a_failed_frame_has_none, ALL_VARIANTS);
    add_for_worlds(small, lists_of_any_length_are_sorted_as_they_outgrow_their_room, ALL_VARIANTS);
    add_for_worlds(small, against_a_second_set_half_and_full_lists_are_the_same, ALL_VARIANTS);
    add_for_worlds(small, a_callers_buffer_gets_the_pairs_beside_the_lists, ALL_VARIANTS);
    add_for_worlds(small, a_history_gets_its_pairs_and_events_beside_the_lists, ALL_VARIANTS);
    add_for_worlds(small, a_distance_under_twice_the_least_radius_is_zero, SPHERE_VARIANTS);
    add_for_variants(add_group(suite, "medium"), a_giant_has_every_other_row_in_its_list,
                     ONLY(SPHERES_3D) | ONLY(BOXES_2D));
    return suite;
}

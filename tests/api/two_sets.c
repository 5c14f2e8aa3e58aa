/* Pairs between one set and another. */
#include "suites.h"

/* Searches each scene against the other, frees both, and returns the most tests made. */
static uint64_t expect_both_ways(scene a, scene b, npr_set_options options_of_b)
{
    uint64_t tests = 0;
    scene *scenes[2] = {&a, &b};
    const npr_set_options options[2] = {{0}, options_of_b};
    for (int k = 0; k < 2; k++) {
        scene first = *scenes[k];
        first.against = scenes[1 - k];
        finder f = finder_open_on(shared_context(), options[k]);
        npr_set *second = finder_add_set(&f, first.against, options[1 - k]);
        expect_frame(&f, &first, (npr_request){.against = second, .sorted = k});
        ck_assert_uint_eq(f.result.possible_pairs, (uint64_t)a.count * b.count);
        if (f.result.tests > tests) tests = f.result.tests;
        npr_set_destroy(second);
        finder_close(&f);
    }
    scene_free(&a);
    scene_free(&b);
    return tests;
}

static scene uneven(variant kind, uint32_t count, uint64_t seed)
{
    scene s = scene_block(kind, count, (float[3]){9, 9, 9}, seed);
    for (uint32_t i = 0; i < count; i += 7) scene_resize(&s, i, ldexpf(4, -(int)(i % 11)));
    return s;
}

START_TEST(any_two_counts_and_sizes)
{
    const uint32_t counts[][2] = {{0, 0}, {0, 9}, {1, 1}, {3, 600}, {300, 301}};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        expect_both_ways(uneven(_i, counts[k][0], k), uneven(_i, counts[k][1], 9),
                         (npr_set_options){0});
    }
}
END_TEST

START_TEST(a_copy_pairs_with_its_original)
{
    expect_both_ways(uneven(_i, 200, 1), uneven(_i, 200, 1), (npr_set_options){0});
    expect_both_ways(uneven(_i, 90, 1), uneven(_i, 90, 1),
                     (npr_set_options){.method = NPR_METHOD_BRUTE});
}
END_TEST

START_TEST(halves_of_extreme_scenes)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        scene a = scene_extreme(_i, seed), b = scene_pile(_i, a.count / 2);
        a.count -= b.count;
        memcpy(b.rows, scene_row(&a, a.count), sizeof(float) * b.count * b.width);
        expect_both_ways(a, b, (npr_set_options){0});
    }
}
END_TEST

START_TEST(either_set_may_have_filters)
{
    for (int both = 0; both < 2; both++) {
        scene a = uneven(SPHERES_3D, 400, 1), b = uneven(SPHERES_3D, 500, 2);
        a.groups = scene_labels(&a, 3, 1);
        a.masks = scene_labels(&a, 4, 2);
        if (both) b.groups = scene_labels(&b, 3, 3);
        if (both) b.categories = scene_labels(&b, 4, 4);
        expect_both_ways(a, b, (npr_set_options){0});
    }
}
END_TEST

START_TEST(a_few_against_many_cost_what_the_few_touch)
{
    scene bullets = scene_block(SPHERES_3D, 50, (float[3]){20, 20, 20}, 1);
    for (uint32_t i = 0; i < bullets.count; i++) scene_resize(&bullets, i, _i ? 0.01f : 1);
    scene crowd = scene_cloud(SPHERES_3D, 30000, 2);
    for (uint32_t i = 0; i < crowd.count; i++) scene_resize(&crowd, i, 0.5f);
    uint64_t tests = expect_both_ways(bullets, crowd, (npr_set_options){0});
    ck_assert_uint_lt(tests, 15000);
}
END_TEST

START_TEST(a_static_set_serves_many_frames_and_row_ranges)
{
    scene walls = uneven(BOXES_3D, 700, 1);
    finder f = finder_with_tuning("window_pairs=1");
    npr_set *second = finder_add_set(&f, &walls, (npr_set_options){0});
    for (uint32_t frame = 1; frame < 4; frame++) {
        scene s = uneven(BOXES_3D, 200 * frame, frame);
        s.against = &walls;
        pair_list found = {0};
        npr_request request = chunks_to(&found, 50, true);
        request.against = second;
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        expect_pairs(&s, found.pairs, found.count, true);
        pair_list_free(&found);
        scene_free(&s);
    }
    npr_request sorted = {.size = sizeof sorted, .sorted = true};
    expect_status(f.context, npr_search_run(f.search, second, &sorted, &f.result), NPR_OK);
    expect_pairs(&walls, f.result.pairs, f.result.count, true);
    npr_context_destroy(f.context);
    scene_free(&walls);
}
END_TEST

START_TEST(an_invalid_entity_is_named_with_its_set)
{
    scene a = scene_cloud(SPHERES_3D, 30, 1), b = scene_cloud(SPHERES_3D, 40, 2);
    scene_row(&a, 3)[0] = scene_row(&b, 7)[1] = NAN;
    finder f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    npr_set *strict = finder_add_set(&f, &b, (npr_set_options){0});
    npr_set *lenient = finder_add_set(&f, &b, (npr_set_options){.skip_invalid = true});
    expect_status(f.context, finder_run(&f, &a, (npr_request){.against = strict}),
                  NPR_ERROR_ENTITY);
    ck_assert(f.result.invalid_is_against && f.result.invalid_index == 7);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "entity 7 of the second set"));
    a.against = &b;
    expect_frame(&f, &a, (npr_request){.against = lenient});
    ck_assert_uint_eq(f.result.skipped, 2);
    npr_set_destroy(strict);
    npr_set_destroy(lenient);
    finder_close(&f);
    scene_free(&a);
    scene_free(&b);
}
END_TEST

START_TEST(another_variant_and_the_set_itself_are_refused)
{
    scene spheres = scene_cloud(SPHERES_3D, 5, 1), boxes = scene_cloud(BOXES_2D, 5, 1);
    finder f = finder_open();
    npr_request request = {.against = finder_add_set(&f, &boxes, (npr_set_options){0})};
    expect_status(f.context, finder_run(&f, &spheres, request), NPR_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "2D boxes"));
    expect_status(f.context, finder_run(&f, &boxes, (npr_request){.against = f.set}),
                  NPR_ERROR_ARGUMENT);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&spheres);
    scene_free(&boxes);
}
END_TEST

Suite *two_sets_suite(void)
{
    Suite *suite = suite_create("two_sets");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, either_set_may_have_filters);
    tcase_add_test(small, an_invalid_entity_is_named_with_its_set);
    tcase_add_test(small, another_variant_and_the_set_itself_are_refused);
    TCase *medium = add_group(suite, "medium");
    add_for_each_variant(medium, any_two_counts_and_sizes);
    add_for_each_variant(medium, a_copy_pairs_with_its_original);
    add_for_each_variant(medium, halves_of_extreme_scenes);
    tcase_add_loop_test(medium, a_few_against_many_cost_what_the_few_touch, 0, 2);
    tcase_add_test(medium, a_static_set_serves_many_frames_and_row_ranges);
    return suite;
}

/* Scenes that are hard for a tree or a sweep. `combinations` mixes the methods with every option,
 * and expect_scene tries them on most scenes of the other suites. */
#include "suites.h"

static npr_method last_method(void)
{
    return on_a_device() ? NPR_METHOD_TREE : NPR_METHOD_SWEEP;
}

/* The tree must answer queries about the scene too. Frees it. */
static void expect_every_method(scene s)
{
    for (npr_method method = NPR_METHOD_TREE; method <= last_method(); method++) {
        finder f = finder_with_method(method);
        expect_frame(&f, &s, ANY_ORDER);
        ck_assert_int_eq(f.result.method, method);
        ck_assert_uint_gt(f.result.count, 0);
        rng random = {method};
        batch b = random_batch(&random, &s, random_kind(&random, &s), 6);
        expect_batch(&f, &s, &b, all_about(&b));
        batch_free(&b);
        finder_close(&f);
    }
    scene_free(&s);
}

START_TEST(many_entities_share_a_key)
{
    scene s = scene_in_plain_world(_i, 300);
    for (uint32_t i = 3; i < s.count; i++)
        if (i % 5 < 3) scene_copy_row(&s, i, &s, i % 5);
    expect_every_method(s);
}
END_TEST

/* Each is half the size of the last, and half as far from the origin. */
START_TEST(clusters_nest_deeper_than_a_key_has_bits)
{
    scene s = scene_in_plain_world(_i, 320);
    rng random = {1};
    for (uint32_t i = 0; i < s.count; i++) {
        const double scale = ldexp(1, -(int)(i % 40));
        double centre[3];
        for (int axis = 0; axis < 3; axis++) centre[axis] = scale * random_real(&random, 1, 2);
        scene_place(&s, i, centre, scale / 4);
    }
    expect_every_method(s);
}
END_TEST

START_TEST(counts_cross_the_sizes_of_leaves_and_nodes)
{
    static const uint32_t counts[] = {0, 1, 2, 7, 8, 9, 15, 16, 17, 63, 64, 65, 129, 257, 0, 33};
    for (npr_method method = NPR_METHOD_TREE; method <= last_method(); method++) {
        finder f = finder_with_method(method);
        for (size_t k = 0; k < LENGTH(counts); k++) {
            scene s = scene_in_plain_world(_i, counts[k]);
            expect_frame(&f, &s, k % 2 ? SORTED : ANY_ORDER);
            scene_free(&s);
        }
        finder_close(&f);
    }
}
END_TEST

START_TEST(sets_of_any_two_methods_meet)
{
    scene s = scene_in_plain_world(_i, 150), other = scene_slice(&s, 30, 90);
    scene_drift(&other, 0.3, 1);
    s.against = &other;
    for (npr_method first = NPR_METHOD_GRID; first <= last_method(); first++) {
        for (npr_method second = NPR_METHOD_GRID; second <= last_method(); second++) {
            finder f = finder_with_method(first);
            npr_set *against = finder_add_set(&f, &other, (npr_set_options){.method = second});
            expect_frame(&f, &s, (npr_request){.against = against});
            ck_assert_uint_gt(f.result.count, 0);
            npr_set_destroy(against);
            finder_close(&f);
        }
    }
    scene_free(&s);
    scene_free(&other);
}
END_TEST

/* Brute force makes 10,000 tests an entity at this count. */
static void expect_few_tests(npr_method method, scene s)
{
    finder f = finder_with_method(method);
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_int_ne(f.result.method, NPR_METHOD_AUTO);
    ck_assert_uint_lt(f.result.tests, 300 * (s.count + f.result.count));
    finder_close(&f);
    scene_free(&s);
}

START_TEST(an_outlier_does_not_flatten_the_tree)
{
    scene s = scene_cloud(SPHERES_3D, 20000, 1);
    scene_move(&s, 0, 1, -1e19);
    expect_few_tests(NPR_METHOD_TREE, s);
}
END_TEST

START_TEST(the_sweep_finds_the_long_axis)
{
    float extent[3] = {0};
    extent[_i] = 20000;
    expect_few_tests(NPR_METHOD_SWEEP, scene_block(SPHERES_3D, 20000, extent, 1));
}
END_TEST

START_TEST(the_automatic_choice_copes_with_needles)
{
    scene s = scene_block(BOXES_3D, 20000, (float[3]){200, 200, 200}, 1);
    for (uint32_t i = 0; i < s.count; i++)
        scene_set(&s, i, 3 + i % 3, scene_get(&s, i, i % 3) + 80);
    expect_few_tests(NPR_METHOD_AUTO, s);
}
END_TEST

/* Two specks, each 0.1 wide, whose nearest corners are 1.04 apart on a diagonal. The reach is 1. */
static scene speck(int world, bool is_second, npr_reach reach)
{
    scene s = scene_block(variant_of(world), 4000, (float[3]){0.1f, 0.1f, 0.1f}, is_second);
    const double offset = is_second * (0.1 + 1.04 / sqrt(s.dims));
    scene_translate(&s, (double[3]){offset, offset, offset});
    for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, reach == NPR_REACH_MAX ? 1 : 0.5);
    s.reach = reach;
    if (world >= PERIODIC) scene_set_period(&s, 5);
    return s;
}

static void expect_specks_to_be_parted(npr_method method, const scene *first, const scene *second)
{
    finder f = finder_with_method(method);
    npr_set *against = finder_add_set(&f, second, (npr_set_options){.method = method});
    expect_status(f.context, finder_run(&f, first, (npr_request){.against = against}), NPR_OK);
    ck_assert_uint_eq(f.result.count, 0);
    ck_assert_uint_lt(f.result.tests, 100 * (uint64_t)first->count);
    npr_set_destroy(against);
    finder_close(&f);
}

START_TEST(clusters_just_out_of_reach_on_a_diagonal_are_parted)
{
    const npr_reach last = on_a_device() && _i < PERIODIC ? NPR_REACH_SUM : NPR_REACH_MAX;
    for (npr_reach reach = NPR_REACH_SUM; reach <= last; reach++) {
        scene first = speck(_i, false, reach), second = speck(_i, true, reach);
        if (_i < PERIODIC) expect_specks_to_be_parted(NPR_METHOD_GRID, &first, &second);
        for (int has_outliers = 0; has_outliers < 2; has_outliers++) {
            expect_specks_to_be_parted(NPR_METHOD_AUTO, &first, &second);
            expect_specks_to_be_parted(NPR_METHOD_TREE, &first, &second);
            scene_place(&first, 0, (double[3]){2, 2, 2}, 0.5); /* The sets' bounds now overlap. */
        }
        scene_free(&first);
        scene_free(&second);
    }
}
END_TEST

START_TEST(a_tree_parts_such_clusters_within_one_set)
{
    scene s = speck(_i, false, NPR_REACH_SUM), second = speck(_i, true, NPR_REACH_SUM);
    for (uint32_t i = 0; i < s.count; i += 2) scene_copy_row(&s, i, &second, i);
    finder f = finder_with_method(NPR_METHOD_TREE);
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_uint_eq(f.result.count, 2 * all_pairs_among(s.count / 2));
    ck_assert_uint_lt(f.result.tests, f.result.count + 50 * (uint64_t)s.count);
    finder_close(&f);
    scene_free(&s);
    scene_free(&second);
}
END_TEST

/* A grid makes hundreds of tests for each, which still takes less time than a tree. */
START_TEST(a_few_short_needles_keep_the_grid)
{
    scene s = scene_block(BOXES_3D, 8000, (float[3]){60, 60, 60}, 1);
    for (uint32_t i = 0; i < s.count; i++)
        scene_set(&s, i, 3 + i % 3, scene_get(&s, i, i % 3) + 14);
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_int_eq(f.result.method, NPR_METHOD_GRID);
    ck_assert_uint_gt(f.result.tests, 150 * (uint64_t)s.count);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(sheets_that_float32_cannot_part_are_not_swept)
{
    scene s = scene_pile(BOXES_3D_FLOAT64, 20000);
    for (uint32_t i = 0; i < s.count; i++) {
        scene_place(&s, i, (double[3]){0}, 1);
        scene_set(&s, i, 2, 1 + 1e-12 * i);
        scene_set(&s, i, 5, 1 + 1e-12 * (i + 1.5));
    }
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, ANY_ORDER), NPR_OK);
    ck_assert_uint_eq(f.result.count, s.count - 1);
    ck_assert_uint_lt(f.result.tests, 100 * (uint64_t)s.count);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *methods_suite(void)
{
    Suite *suite = suite_create("methods");
    TCase *small = add_small_group(suite), *medium = add_group(suite, "medium");
    add_for_tree_worlds(small, many_entities_share_a_key, ALL_VARIANTS);
    add_for_tree_worlds(small, clusters_nest_deeper_than_a_key_has_bits, ALL_VARIANTS);
    add_for_tree_worlds(small, counts_cross_the_sizes_of_leaves_and_nodes, ALL_VARIANTS);
    add_for_tree_worlds(small, sets_of_any_two_methods_meet, ALL_VARIANTS);
    tcase_add_test(medium, an_outlier_does_not_flatten_the_tree);
    add_for_tree_variants(medium, the_automatic_choice_copes_with_needles, ONLY(BOXES_3D));
    tcase_add_test(medium, a_few_short_needles_keep_the_grid);
    add_for_tree_worlds(medium, clusters_just_out_of_reach_on_a_diagonal_are_parted,
                        SPHERE_VARIANTS);
    add_for_tree_worlds(medium, a_tree_parts_such_clusters_within_one_set, SPHERE_VARIANTS);
    if (!on_a_device()) tcase_add_test(medium, sheets_that_float32_cannot_part_are_not_swept);
    if (!on_a_device()) tcase_add_loop_test(medium, the_sweep_finds_the_long_axis, 0, 3);
    return suite;
}

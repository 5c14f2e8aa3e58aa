/* How far out and how large an entity may be in a periodic world, and how extreme the cell. */
#include "suites.h"

static const npr_set_options skipping = {.skip_invalid = true};

static scene cloud_with_period(variant kind, double period)
{
    scene s = scene_cloud(kind, 100, 1);
    scene_set_period(&s, period);
    return s;
}

static void expect_in_message(const finder *f, const char *text)
{
    const char *message = npr_message(f->context);
    ck_assert_msg(strstr(message, text), "there is no %s in: %s", text, message);
}

START_TEST(a_position_is_valid_up_to_the_last_period)
{
    finder f = finder_open(), lenient = finder_open_on(shared_context(), skipping);
    for (uint32_t turn = 0; turn < 2 * dims_of(_i); turn++) {
        const int sign = turn % 2 ? -1 : 1;
        scene s = cloud_with_period(_i, 8);
        double point[3] = {0};
        point[turn / 2] = sign * 8 * 0x1p20;
        scene_place(&s, 0, (double[3]){0}, 0.5);
        scene_place(&s, 40, point, 0);
        expect_frame(&f, &s, ANY_ORDER);

        point[turn / 2] = scene_nudged(&s, point[turn / 2], sign);
        scene_place(&s, 40, point, 0);
        scene_place(&s, 70, point, 0);
        expect_invalid(&f, &s, 40, NPR_INVALID_CENTRE);
        expect_frame(&lenient, &s, ANY_ORDER);
        ck_assert_uint_eq(lenient.result.skipped, 2);
        scene_free(&s);
    }
    finder_close(&f);
    finder_close(&lenient);
}
END_TEST

START_TEST(an_open_axis_has_no_such_limit)
{
    scene s = cloud_with_period(_i, 8);
    s.lattice[1][1] = 0;
    for (uint32_t i = 0; i < 60; i++) scene_move(&s, i, 1, i % 2 ? FLT_MAX : -FLT_MAX);
    ck_assert_uint_gt(expect_scene(s).count, 30);
}
END_TEST

START_TEST(a_box_that_is_infinite_along_a_period_is_too_far_out)
{
    finder f = finder_open(), lenient = finder_open_on(shared_context(), skipping);
    scene s = cloud_with_period(_i, 8);
    scene_set(&s, 20, s.dims, INFINITY);
    scene_set(&s, 30, 1, -INFINITY);
    expect_invalid(&f, &s, 20, NPR_INVALID_CENTRE);
    expect_frame(&lenient, &s, ANY_ORDER);
    ck_assert_uint_eq(lenient.result.skipped, 2);
    finder_close(&f);
    finder_close(&lenient);
    scene_free(&s);
}
END_TEST

START_TEST(a_reach_of_half_the_period_is_the_first_that_fails)
{
    finder f = finder_open();
    const npr_reach last = has_boxes(_i) ? NPR_REACH_SUM : NPR_REACH_MAX;
    for (npr_reach reach = NPR_REACH_SUM; reach <= last; reach++) {
        scene s = cloud_with_period(_i, 8);
        s.reach = reach;
        const double limit = reach == NPR_REACH_MAX ? 4 : 2;
        scene_place(&s, 50, (double[3]){0}, limit);
        expect_invalid(&f, &s, 50, NPR_INVALID_REACH);
        scene_place(&s, 50, (double[3]){0}, scene_nudged(&s, limit, -1));
        expect_frame(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(too_long_a_reach_is_never_skipped_and_the_message_has_both_numbers)
{
    const npr_set_options options[] = {{0}, skipping, {.method = NPR_METHOD_BRUTE}, {.margin = 1}};
    for (size_t k = 0; k < LENGTH(options); k++) {
        finder f = finder_open_on(shared_context(), options[k]);
        scene s = cloud_with_period(_i, 20);
        s.lattice[1][1] = 8.5;
        scene_place(&s, 30, (double[3]){0}, 2.25);
        scene_place(&s, 70, (double[3]){0}, 2.875);
        if (options[k].skip_invalid) scene_set(&s, 5, 0, NAN);
        expect_invalid(&f, &s, 30, NPR_INVALID_REACH);
        expect_in_message(&f, "5.75");
        expect_in_message(&f, "4.25");
        finder_close(&f);
        scene_free(&s);
    }
}
END_TEST

/* The edges are 16 and 20 long, but the faces along the second are 12.8 apart. Across them, a cube
 * is 1.4 times as wide as its side. */
START_TEST(in_a_skewed_cell_the_limit_is_the_width_between_faces)
{
    finder f = finder_open();
    scene s = cloud_with_period(_i, 16);
    s.lattice[1][0] = 12;
    const double reach_per_radius = s.boxes ? 2.8 : 2;
    scene_place(&s, 9, (double[3]){0}, 6.65 / reach_per_radius);
    expect_invalid(&f, &s, 9, NPR_INVALID_REACH);
    expect_in_message(&f, "6.65");
    expect_in_message(&f, "6.4");
    scene_place(&s, 9, (double[3]){0}, 6.39 / reach_per_radius);
    expect_frame(&f, &s, ANY_ORDER);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_box_is_limited_by_each_period_only_along_it)
{
    scene s = cloud_with_period(_i, 8);
    s.lattice[0][0] = 100;
    scene_set(&s, 3, s.dims, 45);
    expect_scene(s);
}
END_TEST

START_TEST(the_second_set_may_be_the_one_that_reaches_too_far)
{
    finder f = finder_open();
    scene s = cloud_with_period(_i, 8), other = cloud_with_period(_i, 8);
    scene_place(&other, 12, (double[3]){0}, 3.125);
    npr_request request = {.against = finder_add_set(&f, &other, skipping)};
    expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_ENTITY);
    ck_assert(f.result.invalid_is_against);
    ck_assert_uint_eq(f.result.invalid_index, 12);
    ck_assert_int_eq(f.result.invalid_reason, NPR_INVALID_REACH);
    expect_in_message(&f, "6.25");
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

/* A float32 sphere of the least radius needs a cell wider than 2^-37. */
START_TEST(the_narrowest_and_the_widest_cells_work)
{
    const double narrowest = is_float64(_i) ? 0x1p-90 : has_boxes(_i) ? 0x1p-40 : 0x1p-36;
    const double periods[] = {narrowest, 0x1p60};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(periods); k++) {
        scene s = cloud_with_period(_i, 4);
        scene_scale(&s, periods[k] / 4);
        scene_unwrap(&s, 1000, k);
        expect_frame_across_faces(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(an_edge_may_be_a_thousand_times_the_width)
{
    scene s = cloud_with_period(_i, 4);
    s.lattice[0][0] = s.lattice[1][0] = 4000;
    scene_unwrap(&s, 2, 1);
    finder f = finder_open();
    expect_frame_across_faces(&f, &s, ANY_ORDER);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *periodic_limits_suite(void)
{
    Suite *suite = suite_create("periodic_limits");
    TCase *small = add_small_group(suite);
    const variants all = periodic_variants();
    add_for_variants(small, a_position_is_valid_up_to_the_last_period, all);
    add_for_variants(small, an_open_axis_has_no_such_limit, all);
    add_for_variants(small, a_box_that_is_infinite_along_a_period_is_too_far_out,
                     all & BOX_VARIANTS);
    add_for_variants(small, a_reach_of_half_the_period_is_the_first_that_fails, all);
    add_for_variants(small, too_long_a_reach_is_never_skipped_and_the_message_has_both_numbers,
                     all);
    add_for_variants(small, in_a_skewed_cell_the_limit_is_the_width_between_faces, all);
    add_for_variants(small, a_box_is_limited_by_each_period_only_along_it, all & BOX_VARIANTS);
    add_for_variants(small, the_second_set_may_be_the_one_that_reaches_too_far, all);
    add_for_variants(small, the_narrowest_and_the_widest_cells_work, all);
    add_for_variants(small, an_edge_may_be_a_thousand_times_the_width, all);
    return suite;
}

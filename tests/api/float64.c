/* float64 input is decided in float64. The suites `properties` and `views` run in float64 too. */
#include "suites.h"

/* A periodic world wraps in x, too far away to change a pair. */
static scene in_world(int world, scene s)
{
    if (world >= PERIODIC) s.lattice[0][0] = 4e7;
    return s;
}

/* How many pairs two entities of this radius make, this far apart in y. */
static uint64_t pairs_of_two(int world, double y, double distance, double radius)
{
    scene s = in_world(world, scene_pile(variant_of(world), 2));
    scene_place(&s, 0, (double[3]){0, y, 0}, radius);
    scene_place(&s, 1, (double[3]){0, y + distance, 0}, radius);
    return expect_scene(s).count;
}

START_TEST(gaps_that_float32_would_close_stay_open)
{
    ck_assert_uint_eq(pairs_of_two(_i, 0, 1, 0.5), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 0, 1 + DBL_EPSILON, 0.5), 0);
    ck_assert_uint_eq(pairs_of_two(_i, 5e6, 0.021, 0.01), 0);
    ck_assert_uint_eq(pairs_of_two(_i, 0, 3e-100, 1e-100), 0);
}
END_TEST

START_TEST(contacts_that_float32_would_break_hold)
{
    ck_assert_uint_eq(pairs_of_two(_i, 5e6 + 0.245, 0.019, 0.01), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 1e300, 0, 1), 1);
    ck_assert_uint_eq(pairs_of_two(_i, -DBL_MAX, 0, 1), 1);
}
END_TEST

START_TEST(the_least_radius_is_that_of_float64)
{
    ck_assert_uint_eq(pairs_of_two(_i, 0, 0x1p-449, 0), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 0, 0x1.0000000000001p-449, 0), 0);
}
END_TEST

START_TEST(validity_is_judged_in_float64)
{
    finder f = finder_open();
    scene s = in_world(_i, scene_cloud(variant_of(_i), 100, 1));
    scene_place(&s, 60, (double[3]){1, 1, 1}, 0);
    scene_set(&s, 60, s.dims, s.boxes ? 1 - DBL_EPSILON : -DBL_MIN);
    expect_invalid(&f, &s, 60, s.boxes ? NPR_INVALID_BOX : NPR_INVALID_RADIUS);
    if (!s.boxes) {
        scene_resize(&s, 50, scene_nudged(&s, 0x1p62, 1));
        expect_invalid(&f, &s, 50, NPR_INVALID_RADIUS);
    }
    scene_set(&s, 40, 1, NAN);
    expect_invalid(&f, &s, 40, NPR_INVALID_NAN);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_set_may_change_its_type_between_frames)
{
    finder f = finder_open();
    for (uint32_t frame = 0; frame < 4; frame++) {
        scene s = scene_in_world(frame % 2 ? _i : SPHERES_3D, 150 + frame, frame);
        expect_frame(&f, &s, SORTED);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

/* Radii of one or two centimetres, in clusters at the given places. Returns the tests made. */
static uint64_t expect_survey(int world, const double places[][3], uint32_t place_count)
{
    enum { CLUSTER = 4000 };
    scene open = scene_pile(variant_of(world), place_count * CLUSTER);
    for (uint32_t k = 0; k < place_count; k++) {
        scene cluster = scene_cloud(variant_of(world), CLUSTER, k);
        scene_scale(&cluster, 0.04);
        scene_translate(&cluster, places[k]);
        for (uint32_t i = 0; i < CLUSTER; i++)
            scene_copy_row(&open, i * place_count + k, &cluster, i);
        scene_free(&cluster);
    }
    const scene s = in_world(world, open);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, SORTED), NPR_OK);
    expect_pairs(&open, f.result.pairs, f.result.count, true);
    ck_assert_uint_gt(f.result.count, open.count / 2);
    finder_close(&f);
    scene_free(&open);
    return f.result.tests;
}

/* In float32, each cluster would be a few heaps of coincident points. */
START_TEST(map_coordinates_cost_what_local_ones_do)
{
    const double origin[][3] = {{0}};
    const double sites[][3] = {{4512345.67, 5312345.89, 312.5}, {-7112345.01, 9212345.23, 6.4e6}};
    const uint64_t local_tests = expect_survey(_i, origin, 1);
    ck_assert_uint_lt(local_tests, all_pairs_among(4000) / 4);
    ck_assert_uint_le(expect_survey(_i, sites, 1), 2 * local_tests);
    ck_assert_uint_le(expect_survey(_i, sites, 2), 2 * (3 * local_tests));
}
END_TEST

Suite *float64_suite(void)
{
    Suite *suite = suite_create("float64");
    TCase *small = add_small_group(suite);
    add_for_worlds(small, gaps_that_float32_would_close_stay_open, FLOAT64_VARIANTS);
    add_for_worlds(small, contacts_that_float32_would_break_hold, FLOAT64_VARIANTS);
    add_for_worlds(small, the_least_radius_is_that_of_float64, FLOAT64_VARIANTS & SPHERE_VARIANTS);
    add_for_worlds(small, validity_is_judged_in_float64, FLOAT64_VARIANTS);
    add_for_worlds(small, a_set_may_change_its_type_between_frames, FLOAT64_VARIANTS);
    add_for_worlds(add_group(suite, "medium"), map_coordinates_cost_what_local_ones_do,
                   FLOAT64_VARIANTS);
    return suite;
}

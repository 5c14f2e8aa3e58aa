/* NPR_REACH_MAX: two spheres pair if either holds the other's centre. */
#include "suites.h"

static uint64_t pairs_of_two(variant kind, double first_radius, double second_radius,
                             double distance)
{
    scene s = scene_pile(kind, 2);
    s.reach = NPR_REACH_MAX;
    scene_resize(&s, 0, first_radius);
    scene_place(&s, 1, (double[3]){0, distance, 0}, second_radius);
    return expect_scene(s).count;
}

static double just_over(variant kind, double value)
{
    return scene_nudged(&(scene){.float64 = is_float64(kind)}, value, 1);
}

START_TEST(the_larger_radius_decides_whichever_row_has_it)
{
    ck_assert_uint_eq(pairs_of_two(_i, 3, 2, 3), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 2, 3, 3), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 3, 2, just_over(_i, 3)), 0);
    ck_assert_uint_eq(pairs_of_two(_i, 2, 3, just_over(_i, 3)), 0);
}
END_TEST

START_TEST(points_reach_as_far_as_the_least_radius)
{
    const double least = is_float64(_i) ? 0x1p-450 : 0x1p-39;
    ck_assert_uint_eq(pairs_of_two(_i, 0, 0, least), 1);
    ck_assert_uint_eq(pairs_of_two(_i, 0, 0, just_over(_i, least)), 0);
}
END_TEST

/* Lengths over five octaves. The longest is under half a period, though twice it is not. */
static void vary_smoothing_lengths(scene *s)
{
    s->reach = NPR_REACH_MAX;
    for (uint32_t i = 0; i < s->count; i++) scene_resize(s, i, 1.9 * exp2(-0.5 * (i % 11)));
}

START_TEST(smoothing_lengths_may_vary)
{
    const npr_set_options options[] = {{0}, {.method = NPR_METHOD_BRUTE}, {.cell_size = 0.3f}};
    for (size_t k = 0; k < LENGTH(options); k++) {
        finder f = finder_open_on(shared_context(), options[k]);
        for (int world = _i; world < 2 * PERIODIC; world += PERIODIC) {
            scene s = scene_in_world(world, 250, k);
            vary_smoothing_lengths(&s);
            expect_frame(&f, &s, ANY_ORDER);
            ck_assert_uint_gt(f.result.count, s.count);
            scene_free(&s);
        }
        finder_close(&f);
    }
}
END_TEST

START_TEST(the_larger_radius_may_be_in_either_set)
{
    scene s = scene_cloud(_i, 300, 1), other = scene_cloud(_i, 200, 2);
    vary_smoothing_lengths(&s);
    vary_smoothing_lengths(&other);
    s.against = &other;
    finder f = finder_open();
    npr_request request = {.against = finder_add_set(&f, &other, (npr_set_options){0})};
    expect_frame(&f, &s, request);
    ck_assert_uint_gt(f.result.count, s.count);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

START_TEST(the_reach_may_change_between_frames)
{
    scene s = scene_in_world(PERIODIC + _i, 200, 1);
    finder f = finder_open();
    uint64_t counts[3];
    for (int frame = 0; frame < 3; frame++) {
        s.reach = frame == 1 ? NPR_REACH_MAX : NPR_REACH_SUM;
        expect_frame(&f, &s, ANY_ORDER);
        counts[frame] = f.result.count;
    }
    ck_assert(0 < counts[1] && counts[1] < counts[2]);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(extreme_scenes_give_the_oracles_pairs)
{
    finder f = finder_open();
    for (uint64_t seed = 0; seed < 60; seed++) {
        scene s = scene_extreme_with_reach(_i, NPR_REACH_MAX, seed);
        expect_frame(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

Suite *max_reach_suite(void)
{
    Suite *suite = suite_create("max_reach");
    TCase *small = add_small_group(suite);
    const variants spheres = periodic_variants() & SPHERE_VARIANTS;
    add_for_variants(small, the_larger_radius_decides_whichever_row_has_it, spheres);
    add_for_variants(small, points_reach_as_far_as_the_least_radius, spheres);
    add_for_variants(small, smoothing_lengths_may_vary, spheres);
    add_for_variants(small, the_larger_radius_may_be_in_either_set, spheres);
    add_for_variants(small, the_reach_may_change_between_frames, spheres);
    add_for_variants(small, extreme_scenes_give_the_oracles_pairs, spheres);
    return suite;
}

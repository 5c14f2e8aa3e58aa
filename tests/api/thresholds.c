/* Pairs that rounding decides. */
#include "suites.h"

enum { SIDE = 8 };

static scene lattice(variant kind, float origin, float spacing, float radius)
{
    scene s = scene_pile(kind, dims_of(kind) == 3 ? SIDE * SIDE * SIDE : SIDE * SIDE);
    for (uint32_t i = 0; i < s.count; i++) {
        const uint32_t steps[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        float centre[3];
        for (int axis = 0; axis < 3; axis++) centre[axis] = origin + spacing * (float)steps[axis];
        scene_put(&s, i, centre, radius);
    }
    return s;
}

START_TEST(touching_counts)
{
    const uint64_t neighbours[VARIANTS_PER_TYPE] = {
        [SPHERES_3D] = 1344, [BOXES_3D] = 5068, [SPHERES_2D] = 112, [BOXES_2D] = 210};
    ck_assert_uint_eq(expect_scene(lattice(_i, -4, 1, 0.5f)).count, neighbours[_i]);
}
END_TEST

START_TEST(lattices_at_the_reach_and_one_ulp_either_side)
{
    const float reaches[] = {1, 0.1f, 3, 7e-5f}, origins[] = {0, -3.5f, 1000};
    for (size_t r = 0; r < LENGTH(reaches); r++) {
        float reach = reaches[r];
        const float spacings[] = {nextafterf(reach, 0), reach, nextafterf(reach, INFINITY)};
        for (size_t o = 0; o < LENGTH(origins); o++)
            for (size_t k = 0; k < LENGTH(spacings); k++)
                expect_scene(lattice(_i, origins[o] * reach, spacings[k], reach / 2));
    }
}
END_TEST

/* Two spheres on each axis in turn, alone and with a crowd elsewhere that shapes the grid. */
static void expect_they_pair(float first, float first_radius, float second, float second_radius)
{
    for (int axis = 0; axis < 3; axis++) {
        scene alone = scene_pile(SPHERES_3D, 2), crowded = scene_cloud(SPHERES_3D, 1000, 1);
        for (uint32_t i = 0; i < crowded.count; i++) scene_move(&crowded, i, axis, 100);
        float a[3] = {0}, b[3] = {0};
        a[axis] = first;
        b[axis] = second;
        scene_put(&alone, 0, a, first_radius);
        scene_put(&alone, 1, b, second_radius);
        memcpy(crowded.rows, alone.rows, 2 * alone.width * sizeof(float));
        ck_assert_uint_eq(expect_scene(alone).count, 1);
        expect_scene(crowded);
    }
}

START_TEST(the_rule_may_round_past_a_cells_edge)
{
    expect_they_pair(-1e8f, 1e8f, 3, 0.5f);
    expect_they_pair(-1e-8f, 0.5f, 1, 0.5f);
}
END_TEST

START_TEST(a_tiny_radius_counts_as_the_smallest)
{
    expect_they_pair(0, 0, 0x1p-38f, 0x1p-60f);
    scene apart = scene_pile(SPHERES_3D, 2);
    scene_move(&apart, 1, 0, 0x1.000002p-38f);
    ck_assert_uint_eq(expect_scene(apart).count, 0);
}
END_TEST

/* A fused multiply-add, or another order of the sum, changes some of these. */
START_TEST(spheres_that_touch_in_any_direction)
{
    scene s = scene_pile(_i ? SPHERES_2D : SPHERES_3D, 1500);
    rng random = {1};
    scene_resize(&s, 0, 99);
    for (uint32_t i = 1; i < s.count; i++) {
        float z = s.dims == 3 ? random_between(&random, -1, 1) : 0;
        float turn = random_between(&random, 0, 6.283f), ring = 100 * sqrtf(1 - z * z);
        scene_put(&s, i, (float[3]){ring * cosf(turn), ring * sinf(turn), 100 * z}, 1);
    }
    expect_scene(s);
}
END_TEST

Suite *thresholds_suite(void)
{
    Suite *suite = suite_create("thresholds");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, touching_counts);
    add_for_each_variant(small, lattices_at_the_reach_and_one_ulp_either_side);
    tcase_add_test(small, the_rule_may_round_past_a_cells_edge);
    tcase_add_test(small, a_tiny_radius_counts_as_the_smallest);
    tcase_add_loop_test(small, spheres_that_touch_in_any_direction, 0, 2);
    return suite;
}

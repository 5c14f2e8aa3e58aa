/* Worlds and shapes at the limits of what a grid can count. */
#include "suites.h"

START_TEST(a_cloud_may_be_negative_or_far_away)
{
    const float shifts[] = {0, -50, 65536, -3e6f, 1e9f};
    for (size_t k = 0; k < LENGTH(shifts); k++) {
        scene s = scene_cloud(_i, 400, k);
        for (uint32_t i = 0; i < s.count; i++)
            for (uint32_t axis = 0; axis < s.dims; axis++) scene_move(&s, i, axis, shifts[k]);
        ck_assert_uint_gt(expect_scene(s).count, 0);
    }
}
END_TEST

START_TEST(a_world_may_have_more_cells_than_an_integer_counts)
{
    const float sides[] = {1300, 1e7f, 1e20f, FLT_MAX};
    for (size_t k = 0; k < LENGTH(sides); k++) {
        scene s = scene_block(_i, 2000, (float[3]){sides[k], sides[k], sides[k]}, k);
        for (uint32_t i = 0; i < s.count; i += 2) {
            scene_resize(&s, i, 0.5f);
            memcpy(scene_row(&s, i + 1), scene_row(&s, i), s.width * sizeof(float));
            scene_move(&s, i + 1, i % s.dims, 1);
        }
        ck_assert_uint_gt(expect_scene(s).count, 500);
    }
}
END_TEST

START_TEST(centres_may_be_the_largest_floats)
{
    scene s = scene_pile(_i, 16);
    for (uint32_t i = 0; i < s.count; i++) {
        float x = i & 1 ? FLT_MAX : -FLT_MAX, y = i & 2 ? FLT_MAX : -FLT_MAX;
        scene_put(&s, i, (float[3]){x, y, x}, i & 4 ? 0x1p62f : 0);
    }
    ck_assert_uint_eq(expect_scene(s).count, 4 * all_pairs_among(4));
}
END_TEST

START_TEST(a_half_space_pairs_with_all_that_it_touches)
{
    const float limits[] = {FLT_MAX, INFINITY};
    for (size_t k = 0; k < LENGTH(limits); k++) {
        scene s = scene_cloud(_i ? BOXES_2D : BOXES_3D, 1000, k);
        scene_put(&s, 0, (float[3]){0}, limits[k]);
        for (uint32_t axis = 0; axis < s.dims; axis++) {
            uint32_t below = 100 + axis, above = 900 + axis;
            scene_put(&s, below, (float[3]){0}, limits[k]);
            scene_put(&s, above, (float[3]){0}, limits[k]);
            scene_row(&s, below)[s.dims + axis] = -1;
            scene_row(&s, above)[axis] = 1;
        }
        ck_assert_uint_gt(expect_scene(s).count, 2000);
    }
}
END_TEST

START_TEST(boxes_may_lie_wholly_at_infinity)
{
    scene s = scene_pile(_i ? BOXES_2D : BOXES_3D, 5);
    scene_put(&s, 0, (float[3]){0}, INFINITY);
    scene_move(&s, 1, 0, INFINITY);
    scene_move(&s, 2, 0, INFINITY);
    scene_move(&s, 3, 0, -INFINITY);
    ck_assert_uint_eq(expect_scene(s).count, 5);
}
END_TEST

START_TEST(giants_pair_with_each_other_too)
{
    scene s = scene_cloud(_i, 2000, 1);
    for (uint32_t k = 1; k <= 9; k++) scene_resize(&s, 199 * k, (float)(k * k));
    scene_put(&s, 0, (float[3]){5000, 0, 0}, 1000);
    scene_put(&s, 1999, (float[3]){9000, 0, 0}, 3000);
    expect_scene(s);
}
END_TEST

START_TEST(boxes_may_be_needles)
{
    scene s = scene_block(_i ? BOXES_2D : BOXES_3D, 1500, (float[3]){200, 200, 50}, 1);
    for (uint32_t i = 0; i < s.count; i += 2) scene_row(&s, i)[s.dims + i / 2 % s.dims] += 100;
    expect_scene(s);
}
END_TEST

START_TEST(a_full_cell_drops_nothing)
{
    scene s = scene_block(_i, 1000, (float[3]){0.1f, 0.1f, 0.1f}, 1);
    ck_assert_uint_eq(expect_scene(s).count, 499500);
}
END_TEST

Suite *extreme_worlds_suite(void)
{
    Suite *suite = suite_create("extreme_worlds");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, a_cloud_may_be_negative_or_far_away);
    add_for_each_variant(small, a_world_may_have_more_cells_than_an_integer_counts);
    add_for_each_variant(small, centres_may_be_the_largest_floats);
    add_for_each_variant(small, giants_pair_with_each_other_too);
    tcase_add_loop_test(small, a_half_space_pairs_with_all_that_it_touches, 0, 2);
    tcase_add_loop_test(small, boxes_may_lie_wholly_at_infinity, 0, 2);
    tcase_add_loop_test(small, boxes_may_be_needles, 0, 2);
    add_for_each_variant(add_group(suite, "medium"), a_full_cell_drops_nothing);
    return suite;
}

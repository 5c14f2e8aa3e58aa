/* No cliffs: work follows entities plus pairs, and memory follows entities. Work is judged by the
 * overlap tests made, which do not depend on how busy the machine is. */
#include "suites.h"

/* Brute force makes 10,000 tests an entity at this count. */
enum { COUNT = 20000, MOST_TESTS_EACH = 100 };

static void expect_usual_cost(variant kind, scene s)
{
    scene even = scene_cloud(kind, COUNT, 1);
    finder f = finder_open();
    npr_request request = {.output = NPR_OUTPUT_COUNT};
    expect_status(f.context, finder_run(&f, &even, request), NPR_OK);
    finder_close(&f);
    scene_free(&even);

    npr_result result = expect_scene(s);
    ck_assert_uint_gt(result.count, 0);
    ck_assert_msg(result.tests <= MOST_TESTS_EACH * (COUNT + result.count),
                  "%s: %ju tests for %ju pairs", s.name, (uintmax_t)result.tests,
                  (uintmax_t)result.count);
    ck_assert_uint_le(result.set_bytes, 2 * f.result.set_bytes);
}

START_TEST(every_radius_is_zero)
{
    scene s = scene_cloud(_i, COUNT, 1);
    for (uint32_t i = 0; i < COUNT; i++) scene_resize(&s, i, 0);
    for (uint32_t i = 0; i < COUNT; i += 10)
        memcpy(scene_row(&s, i), scene_row(&s, i + 1), s.width * sizeof(float));
    expect_usual_cost(_i, s);
}
END_TEST

START_TEST(one_entity_is_very_far_away)
{
    scene s = scene_cloud(_i, COUNT, 1);
    scene_move(&s, 0, 1, -1e19f);
    expect_usual_cost(_i, s);
}
END_TEST

START_TEST(one_entity_covers_the_world)
{
    scene s = scene_cloud(_i, COUNT, 1);
    scene_resize(&s, 777, s.boxes ? INFINITY : 0x1p62f);
    expect_usual_cost(_i, s);
}
END_TEST

START_TEST(all_lie_on_a_line)
{
    for (uint32_t axis = 0; axis < dims_of(_i); axis++) {
        float extent[3] = {0};
        extent[axis] = COUNT;
        expect_usual_cost(_i, scene_block(_i, COUNT, extent, 1));
    }
}
END_TEST

START_TEST(all_lie_in_a_plane)
{
    for (int axis = 0; axis < 3; axis++) {
        float extent[3] = {140, 140, 140};
        extent[axis] = 0;
        expect_usual_cost(_i, scene_block(_i, COUNT, extent, 1));
    }
}
END_TEST

START_TEST(clusters_repeat_a_power_of_two_apart)
{
    scene s = scene_block(_i, COUNT, (float[3]){8, 8, 2}, 1);
    for (uint32_t i = 0; i < COUNT; i++) {
        scene_move(&s, i, 0, 65536 * (float)(i % 16));
        scene_move(&s, i, 1, 65536 * (float)(i / 16 % 16));
    }
    expect_usual_cost(_i, s);
}
END_TEST

START_TEST(two_sizes_differ_widely)
{
    scene s = scene_cloud(_i, COUNT, 1);
    for (uint32_t i = 0; i < COUNT; i++) scene_resize(&s, i, i % 500 ? 0.01f : 4);
    expect_usual_cost(_i, s);
}
END_TEST

START_TEST(sizes_span_six_decades)
{
    scene s = scene_cloud(_i, COUNT, 1);
    rng random = {2};
    for (uint32_t i = 0; i < COUNT; i++)
        scene_resize(&s, i, 2 * powf(10, random_between(&random, -6, 0)));
    expect_usual_cost(_i, s);
}
END_TEST

Suite *uneven_scenes_suite(void)
{
    Suite *suite = suite_create("uneven_scenes");
    TCase *medium = add_group(suite, "medium");
    add_for_each_variant(medium, every_radius_is_zero);
    add_for_each_variant(medium, one_entity_is_very_far_away);
    add_for_each_variant(medium, one_entity_covers_the_world);
    add_for_each_variant(medium, all_lie_on_a_line);
    tcase_add_loop_test(medium, all_lie_in_a_plane, SPHERES_3D, BOXES_3D + 1);
    add_for_each_variant(medium, clusters_repeat_a_power_of_two_apart);
    add_for_each_variant(medium, two_sizes_differ_widely);
    add_for_each_variant(medium, sizes_span_six_decades);
    return suite;
}

/* Categories, masks and groups. */
#include "suites.h"

static scene filtered_cloud(variant kind, uint32_t count, unsigned which)
{
    scene s = scene_block(kind, count, (float[3]){6, 6, 6}, which);
    for (uint32_t i = 0; i < s.count; i += 101) scene_resize(&s, i, (float)(i % 9));
    if (which & 1) s.categories = scene_labels(&s, 8, 1);
    if (which & 2) s.masks = scene_labels(&s, 8, 2);
    if (which & 4) s.groups = scene_labels(&s, 3, 3);
    return s;
}

START_TEST(any_filters_and_then_none_share_a_set)
{
    finder f = finder_open();
    for (unsigned which = 8; which-- > 0;) {
        scene s = filtered_cloud(_i, 503, which);
        expect_frame(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(both_masks_must_agree)
{
    scene s = scene_pile(SPHERES_3D, 3);
    struct {
        uint32_t mask, other, category;
    } bodies[] = {{2, 0, 1}, {1 | 1U << 31, 0, 2}, {1, 0, 1U << 31}};
    npr_shapes shapes = scene_shapes(&s);
    shapes.categories = (npr_view){.data = &bodies[0].category, .stride = sizeof *bodies};
    shapes.masks = (npr_view){.data = &bodies[0].mask, .stride = sizeof *bodies};
    npr_result result = {.size = sizeof result};
    expect_status(shared_context(), npr_find_pairs(shared_context(), &shapes, NULL, &result),
                  NPR_OK);
    ck_assert_uint_eq(result.count, 1);
    ck_assert_uint_eq(pair_rank(result.pairs[0]), pair_rank((npr_pair){0, 1}));
    scene_free(&s);
}
END_TEST

START_TEST(counts_and_row_ranges_are_filtered_too)
{
    scene s = filtered_cloud(SPHERES_3D, 900, 7);
    finder f = finder_with_tuning("window_pairs=1");
    pair_list found = {0};
    expect_status(f.context, finder_run(&f, &s, chunks_to(&found, 100, true)), NPR_OK);
    expect_pairs(&s, found.pairs, found.count, true);
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_uint_eq(f.result.count, found.count);
    pair_list_free(&found);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(extreme_scenes_keep_their_groups_apart)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        scene s = scene_extreme(_i, seed);
        s.groups = scene_labels(&s, 2, seed);
        expect_scene(s);
    }
}
END_TEST

/* Each world has a ground, and numbers that are a power of two apart. */
START_TEST(worlds_at_the_same_coordinates_cost_no_more_than_apart)
{
    const uint32_t count = 60000, worlds = (uint32_t[]){4, 300, 20000}[_i], each = count / worlds;
    scene world = scene_cloud(SPHERES_3D, each, 1), s = scene_pile(SPHERES_3D, count);
    scene_resize(&world, 0, 100);
    s.groups = zeroed_array(count, sizeof *s.groups);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(scene_row(&s, i), scene_row(&world, i / worlds), s.width * sizeof(float));
        s.groups[i] = i % worlds << 16;
    }
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, ANY_ORDER), NPR_OK);
    for (uint64_t k = 0; k < f.result.count; k++) {
        if (s.groups[f.result.pairs[k].i] != s.groups[f.result.pairs[k].j])
            ck_abort_msg("pair %ju joins two worlds", (uintmax_t)k);
    }
    ck_assert_uint_eq(f.result.count, worlds * expect_scene(world).count);
    ck_assert_uint_lt(f.result.tests, 100 * count);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *filters_suite(void)
{
    Suite *suite = suite_create("filters");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, both_masks_must_agree);
    add_for_each_variant(small, any_filters_and_then_none_share_a_set);
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, counts_and_row_ranges_are_filtered_too);
    add_for_each_variant(medium, extreme_scenes_keep_their_groups_apart);
    tcase_add_loop_test(medium, worlds_at_the_same_coordinates_cost_no_more_than_apart, 0, 3);
    return suite;
}

/* A periodic cell for each group. */
#include "image_checks.h"

START_TEST(each_group_has_its_own_period)
{
    const double periods[] = {10, 0, 9.5, 20};
    scene s = scene_batch(_i, LENGTH(periods), 2);
    memset(s.lattices, 0, s.lattice_count * sizeof *s.lattices);
    for (uint32_t i = 0; i < s.count; i++) {
        s.lattices[s.groups[i]][0][0] = periods[s.groups[i]];
        scene_place(&s, i, (double[3]){i < s.lattice_count ? 0 : 9}, 0.5);
    }
    finder f = finder_open();
    for (s.images = NPR_IMAGES_NEAREST; s.images <= NPR_IMAGES_ALL; s.images++) {
        expect_images(&f, &s, (npr_request){.sorted = true, .shifts = true});
        ck_assert_uint_eq(f.result.count, 2);
        ck_assert(0 ==
                  memcmp(f.result.pairs, ((npr_pair[]){{0, 4}, {2, 6}}), 2 * sizeof(npr_pair)));
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(seeded_batches_are_right_under_every_option)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 0) * ALL_VARIANTS;
    const uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250) / 50 + 10;
    uint64_t pairs = 0;
    for (uint32_t k = 0; k < scenes; k++) {
        const crystal_plan plan = {.kind = _i, .images = k % 2, .lattice_count = 1 + k % 5};
        pairs += expect_any_crystal(plan, first + (uint64_t)PERIODIC * k + _i);
    }
    ck_assert_uint_gt(pairs, scenes);
}
END_TEST

/* Every group lies at the same coordinates. */
START_TEST(many_groups_are_not_tested_against_each_other)
{
    finder f = finder_open();
    scene s = scene_batch(SPHERES_3D, 400, 4);
    s.images = _i;
    for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, _i ? 2.5 : 0.75);
    expect_images(&f, &s, graph_of(&s));
    ck_assert_uint_le(f.result.tests, s.count * (_i ? UINT64_C(500) : 150));
    scene_free(&s);
    finder_close(&f);
}
END_TEST

START_TEST(a_history_follows_the_nearest_images)
{
    scene s = scene_batch(SPHERES_3D, 5, 30);
    s.ids = zeroed_array(s.count, sizeof *s.ids);
    for (uint32_t i = 0; i < s.count; i++) s.ids[i] = 1000 - i;
    finder f = finder_with_margin(_i * 0.3);
    npr_request request = {.shifts = true};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (int frame = 0; frame < 4; frame++) {
        expect_images(&f, &s, request);
        expect_changes(&previous, &s, &f.result);
        ck_assert(f.result.began_count > 0 && (f.result.ended_count > 0) == (frame > 0));
        ck_assert_int_eq(f.result.within_margin, _i && frame % 2);
        scene_drift(&s, 0.1, 1);
    }
    free(previous.items);
    npr_history_destroy(request.history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* The cells are at the same address in every frame. */
START_TEST(a_margin_starts_again_when_one_cell_changes)
{
    scene s = scene_batch(SPHERES_3D, 3, 20);
    s.images = _i;
    finder f = finder_with_margin(0.2);
    for (int frame = 0; frame < 4; frame++) {
        if (frame == 2) s.lattices[2][1][1] *= 0.8;
        expect_images(&f, &s, graph_of(&s));
        ck_assert_int_eq(f.result.within_margin, frame % 2);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_group_needs_a_lattice)
{
    scene s = scene_batch(SPHERES_3D, 3, 20);
    s.images = _i;
    s.groups[7] = 3;
    s.groups[50] = UINT32_MAX;
    finder f = finder_open();
    expect_invalid(&f, &s, 7, NPR_INVALID_LABEL);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "lattice"));
    finder_close(&f);

    f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    expect_images(&f, &s, graph_of(&s));
    ck_assert_uint_eq(f.result.skipped, 2);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_nearest_image_needs_a_reach_under_half_of_its_own_cell)
{
    scene s = scene_batch(SPHERES_3D, 3, 4);
    memcpy(s.lattices[1], (double[3][3]){{50}, {0, 50}, {0, 0, 50}}, sizeof *s.lattices);
    scene_resize(&s, 4, 10);
    finder f = finder_open();
    expect_images(&f, &s, graph_of(&s));
    scene_resize(&s, 5, 1.5);
    expect_invalid(&f, &s, 5, NPR_INVALID_REACH);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "NPR_IMAGES_ALL"));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(bad_lattices_are_refused)
{
    scene s = scene_batch(SPHERES_3D, 3, 2);
    finder f = finder_open();
    npr_shapes shapes = scene_shapes(&s);
    shapes.periods[0] = 5;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "lattices");
    shapes = scene_shapes(&s);
    shapes.lattices = NULL;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "lattices");
    shapes = scene_shapes(&s);
    shapes.lattice_count = 0;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "lattice_count");

    shapes = scene_shapes(&s);
    memcpy(s.lattices[2][0], s.lattices[2][1], sizeof s.lattices[2][0]);
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "group 2");
    s.lattices[1][0][0] = NAN;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "group 1");
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *group_cells_suite(void)
{
    Suite *suite = suite_create("group_cells");
    TCase *group = add_image_group(suite);
    add_for_variants(group, each_group_has_its_own_period, image_variants());
    add_for_variants(group, seeded_batches_are_right_under_every_option, image_variants());
    tcase_add_loop_test(group, many_groups_are_not_tested_against_each_other, 0, 2);
    tcase_add_loop_test(group, a_history_follows_the_nearest_images, 0, 2);
    tcase_add_loop_test(group, a_margin_starts_again_when_one_cell_changes, 0, 2);
    tcase_add_loop_test(group, a_group_needs_a_lattice, 0, 2);
    tcase_add_test(group, the_nearest_image_needs_a_reach_under_half_of_its_own_cell);
    tcase_add_test(group, bad_lattices_are_refused);
    return suite;
}

/* A cutoff for each pair of types. */
#include "image_checks.h"

/* No radii could give these: unlike types reach further than like ones. */
static const double CUTOFFS[] = {0.5, 1.1, 1.1, 0};

START_TEST(a_pair_has_the_cutoff_of_its_types)
{
    scene s = scene_pile(_i, 5);
    scene_give_types(&s, 2, CUTOFFS);
    const double touching = scene_rounded(&s, 1.1);
    const double xs[] = {0, touching, touching, scene_nudged(&s, -touching, -1), -0.5};
    memcpy(s.types, (uint32_t[]){0, 1, 1, 1, 0}, s.count * sizeof *s.types);
    for (uint32_t i = 0; i < s.count; i++) scene_set(&s, i, 0, xs[i]);
    finder f = finder_open();
    expect_images(&f, &s, SORTED);
    const npr_pair right[] = {{0, 1}, {0, 2}, {0, 4}, {3, 4}};
    ck_assert_uint_eq(f.result.count, LENGTH(right));
    ck_assert_int_eq(memcmp(f.result.pairs, right, sizeof right), 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(seeded_mixtures_are_right_under_every_option)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 0) * ALL_VARIANTS;
    const uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250) / 50 + 10;
    uint64_t pairs = 0;
    for (uint32_t k = 0; k < scenes; k++) {
        const crystal_plan plan = {
            .kind = _i, .images = k % 2, .lattice_count = k % 3 ? 0 : 2, .type_count = 1 + k % 5};
        pairs += expect_any_crystal(plan, first + (uint64_t)PERIODIC * k + _i);
    }
    ck_assert_uint_gt(pairs, scenes);
}
END_TEST

/* The table is at the same address in every frame. */
START_TEST(a_margin_and_a_history_see_a_change_of_types_or_cutoffs)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    scene_give_types(&s, 2, CUTOFFS);
    finder f = finder_with_margin(0.2);
    npr_request request = {0};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 2) s.cutoffs[3] = 1.5;
        for (uint32_t i = 0; frame == 4 && i < s.count; i++) s.types[i] ^= 1;
        expect_images(&f, &s, request);
        expect_changes(&previous, &s, &f.result);
        ck_assert(frame % 2 ? f.result.within_margin : f.result.began_count > 0);
    }
    free(previous.items);
    npr_history_destroy(request.history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_type_needs_cutoffs)
{
    scene s = scene_cloud(SPHERES_3D, 60, 1);
    scene_give_types(&s, 2, CUTOFFS);
    s.types[9] = 2;
    s.types[40] = UINT32_MAX;
    finder f = finder_open();
    expect_invalid(&f, &s, 9, NPR_INVALID_LABEL);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "type"));
    finder_close(&f);

    f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    expect_images(&f, &s, graph_of(&s));
    ck_assert_uint_eq(f.result.skipped, 2);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_nearest_image_needs_cutoffs_under_half_the_cell)
{
    scene s = scene_cloud(SPHERES_3D, 20, 1);
    scene_give_types(&s, 2, CUTOFFS);
    finder f = finder_open();
    scene_set_period(&s, 2.25);
    expect_images(&f, &s, graph_of(&s));
    scene_set_period(&s, 2.15);
    expect_invalid(&f, &s, 0, NPR_INVALID_REACH);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static void expect_refusal(const finder *f, npr_shapes shapes, const char *words)
{
    expect_error(f->context, npr_set_update(f->set, &shapes), NPR_ERROR_ARGUMENT, words);
}

START_TEST(bad_tables_are_refused)
{
    scene s = scene_cloud(SPHERES_3D, 5, 1), boxes = scene_cloud(BOXES_3D, 5, 1);
    scene_give_types(&s, 2, CUTOFFS);
    scene_give_types(&boxes, 2, CUTOFFS);
    finder f = finder_open();
    expect_refusal(&f, scene_shapes(&boxes), "spheres");
    const npr_shapes good = scene_shapes(&s);
    npr_shapes shapes = good;
    shapes.radii = shapes.centres[0];
    expect_refusal(&f, shapes, "radii");
    shapes = good;
    shapes.cutoffs = NULL;
    expect_refusal(&f, shapes, "cutoffs");
    shapes = good;
    shapes.types.data = NULL;
    shapes.radii = shapes.centres[0];
    expect_refusal(&f, shapes, "types");
    shapes = good;
    shapes.type_count = 0;
    expect_refusal(&f, shapes, "type_count");
    shapes.type_count = NPR_MAX_TYPES + 1;
    expect_refusal(&f, shapes, "type_count");

    const double bad[] = {-1, NAN, INFINITY};
    for (size_t k = 0; k < LENGTH(bad); k++) {
        s.cutoffs[3] = bad[k];
        expect_refusal(&f, good, "cutoff of types 1 and 1");
    }
    s.cutoffs[3] = s.cutoffs[1] = 1;
    expect_refusal(&f, good, "symmetric");
    finder_close(&f);
    scene_free(&s);
    scene_free(&boxes);
}
END_TEST

/* The solvent reaches far to a colloid, but must not be tested against itself at that distance. */
START_TEST(a_colloid_adds_few_tests_to_its_solvent)
{
    scene s = scene_cloud(SPHERES_3D, 600, 1);
    scene_give_types(&s, 2, (double[]){0.75, 0.75, 0.75, 0.75});
    for (uint32_t i = 0; i < s.count; i++) s.types[i] = (i == 0) == _i;
    finder f = finder_open();
    expect_images(&f, &s, ANY_ORDER);
    const uint64_t tests = f.result.tests;
    s.cutoffs[_i ? 3 : 0] = 12;
    s.cutoffs[1] = s.cutoffs[2] = 6.375;
    expect_images(&f, &s, ANY_ORDER);
    ck_assert_uint_le(f.result.tests, 2 * tests);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *type_cutoffs_suite(void)
{
    Suite *suite = suite_create("type_cutoffs");
    TCase *group = add_image_group(suite);
    const variants spheres = image_variants() & SPHERE_VARIANTS;
    add_for_variants(group, a_pair_has_the_cutoff_of_its_types, spheres);
    add_for_variants(group, seeded_mixtures_are_right_under_every_option, spheres);
    tcase_add_test(group, a_margin_and_a_history_see_a_change_of_types_or_cutoffs);
    tcase_add_loop_test(group, a_colloid_adds_few_tests_to_its_solvent, 0, 2);
    tcase_add_test(group, a_type_needs_cutoffs);
    tcase_add_test(group, the_nearest_image_needs_cutoffs_under_half_the_cell);
    tcase_add_test(group, bad_tables_are_refused);
    return suite;
}

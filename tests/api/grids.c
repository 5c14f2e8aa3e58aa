/* The cell-size hint, what a set tells of its grids, and grids of few cells. */
#include "suites.h"

START_TEST(any_hint_keeps_the_pairs)
{
    const float hints[] = {1e-40f, 1e-3f, 1, 3, 1e6f, FLT_MAX};
    for (size_t k = 0; k < LENGTH(hints); k++) {
        finder f = finder_open_on(shared_context(), (npr_set_options){.cell_size = hints[k]});
        for (uint64_t seed = 0; seed < 10; seed++) {
            scene s = seed ? scene_extreme(_i, seed) : scene_cloud(_i, 600, 1);
            expect_frame(&f, &s, ANY_ORDER);
            scene_free(&s);
        }
        finder_close(&f);
    }
}
END_TEST

START_TEST(a_hint_that_is_no_length_is_refused)
{
    const float hints[] = {-1, NAN, INFINITY};
    npr_set_options options = {.size = sizeof options, .cell_size = hints[_i]};
    npr_set *set = NULL;
    expect_status(shared_context(), npr_set_create(shared_context(), &options, &set),
                  NPR_ERROR_ARGUMENT);
}
END_TEST

START_TEST(grids_show_the_hint_and_hold_every_entity)
{
    scene s = scene_cloud(SPHERES_2D, 1000, 1);
    scene_resize(&s, 500, 40);
    finder f = finder_open_on(shared_context(), (npr_set_options){.cell_size = 3});
    npr_grid_info grid = {.size = sizeof grid};
    expect_status(f.context, npr_set_grid(f.set, 0, &grid), NPR_ERROR_UNAVAILABLE);
    expect_frame(&f, &s, ANY_ORDER);
    expect_status(f.context, npr_set_grid(f.set, 0, &grid), NPR_OK);
    ck_assert_uint_eq(grid.entities, 999);
    ck_assert_float_eq_tol(grid.cell_size[0], 3, 0.01f);
    ck_assert_float_eq(grid.cell_size[1], grid.cell_size[0]);

    uint64_t giants = 0;
    for (uint32_t k = 1; npr_set_grid(f.set, k, &grid) == NPR_OK; k++) {
        ck_assert(grid.entities == 0 || grid.largest_size >= 80);
        giants += grid.entities;
    }
    ck_assert_uint_eq(giants, 1);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* Counts cross the sizes of tables, and periods are from two reaches long to many. */
START_TEST(a_small_periodic_world_costs_what_its_pairs_do)
{
    const double periods[] = {2.05, 2.5, 3, 4.34, 10};
    const uint32_t counts[] = {40, 90, 180, 360, 600, 1000};
    finder f = finder_open();
    for (size_t p = 0; p < LENGTH(periods); p++) {
        for (size_t c = 0; c < LENGTH(counts); c++) {
            scene s = scene_in_cell(_i, cells[ORTHOGONAL], periods[p], counts[c], c);
            for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, 0.5);
            if (c % 2) s.groups = scene_labels(&s, 1, 1);
            expect_frame(&f, &s, ANY_ORDER);
            const uint64_t most = 8 * f.result.count + 30 * (uint64_t)s.count;
            ck_assert_msg(f.result.tests <= most && f.result.tests <= all_pairs_among(s.count),
                          "%s, period %g: %ju tests for %ju pairs", s.name, periods[p],
                          (uintmax_t)f.result.tests, (uintmax_t)f.result.count);
            scene_free(&s);
        }
    }
    finder_close(&f);
}
END_TEST

Suite *grids_suite(void)
{
    Suite *suite = suite_create("grids");
    TCase *small = add_group(suite, "small");
    tcase_add_loop_test(small, a_hint_that_is_no_length_is_refused, 0, 3);
    tcase_add_test(small, grids_show_the_hint_and_hold_every_entity);
    TCase *medium = add_group(suite, "medium");
    add_for_each_variant(medium, any_hint_keeps_the_pairs);
    add_for_variants(medium, a_small_periodic_world_costs_what_its_pairs_do, periodic_variants());
    return suite;
}

/* The cell-size hint, and what a set tells of its grids. */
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

Suite *grids_suite(void)
{
    Suite *suite = suite_create("grids");
    TCase *small = add_group(suite, "small");
    tcase_add_loop_test(small, a_hint_that_is_no_length_is_refused, 0, 3);
    tcase_add_test(small, grids_show_the_hint_and_hold_every_entity);
    add_for_each_form(add_group(suite, "medium"), any_hint_keeps_the_pairs);
    return suite;
}

/* npr_set_order. */
#include "suites.h"

enum { COUNT = 3001 };

static void read_order(const scene *s, npr_set_options options, uint32_t *rows)
{
    finder f = finder_open_on(shared_context(), options);
    npr_shapes shapes = scene_shapes(s);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, npr_set_order(f.set, rows), NPR_OK);
    finder_close(&f);

    bool seen[COUNT] = {false};
    for (uint32_t k = 0; k < COUNT; k++) {
        if (rows[k] >= COUNT || seen[rows[k]]) ck_abort_msg("row %u at position %u", rows[k], k);
        seen[rows[k]] = true;
    }
}

static float path_length(const scene *s, const uint32_t *rows)
{
    float length = 0;
    for (uint32_t k = 1; k < COUNT; k++)
        for (uint32_t axis = 0; axis < s->dims; axis++)
            length += fabsf(scene_row(s, rows[k])[axis] - scene_row(s, rows[k - 1])[axis]);
    return length;
}

START_TEST(rows_that_follow_each_other_are_close)
{
    scene s = scene_cloud(_i, COUNT, 1);
    uint32_t rows[COUNT];
    for (uint32_t k = 0; k < COUNT; k++) rows[k] = k;
    float as_given = path_length(&s, rows);
    read_order(&s, (npr_set_options){0}, rows);
    ck_assert_float_lt(path_length(&s, rows), as_given / 2);
    scene_free(&s);
}
END_TEST

START_TEST(invalid_rows_come_last)
{
    scene s = scene_cloud(SPHERES_3D, COUNT, 1);
    scene_row(&s, 0)[0] = scene_row(&s, 1234)[1] = NAN;
    uint32_t rows[COUNT];
    read_order(&s, (npr_set_options){.method = _i, .skip_invalid = true}, rows);
    for (uint32_t k = COUNT - 2; k < COUNT; k++) ck_assert(rows[k] == 0 || rows[k] == 1234);
    scene_free(&s);
}
END_TEST

Suite *spatial_order_suite(void)
{
    Suite *suite = suite_create("spatial_order");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, rows_that_follow_each_other_are_close);
    tcase_add_loop_test(small, invalid_rows_come_last, NPR_METHOD_GRID, NPR_METHOD_BRUTE + 1);
    return suite;
}

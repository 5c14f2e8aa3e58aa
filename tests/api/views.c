/* The same shapes in the layouts that callers have. Memory around the values holds NaN, and ends
 * with the last value, so a wrong read shows as an error here or under a sanitizer. */
#include "suites.h"

enum { COUNT = 333, MOST_COLUMNS = 6 };

typedef struct layout {
    scene scene;
    npr_shapes shapes;
    float *arrays[MOST_COLUMNS];
    int array_count;
} layout;

static layout layout_begin(form kind)
{
    layout l = {.scene = scene_cloud(kind, COUNT, 7)};
    l.shapes = (npr_shapes){.size = sizeof l.shapes, .count = COUNT, .dims = l.scene.dims};
    return l;
}

/* The view that holds a column of the scene's table. */
static npr_view *view_of(layout *l, uint32_t column)
{
    uint32_t dims = l->scene.dims;
    if (l->scene.boxes)
        return column < dims ? &l->shapes.min[column] : &l->shapes.max[column - dims];
    return column < dims ? &l->shapes.centres[column] : &l->shapes.radii;
}

/* Copies adjacent columns to a new array, with `lead` floats first and `gap` between entities. */
static void add_array(layout *l, uint32_t column, uint32_t width, size_t lead, size_t gap)
{
    size_t step = width + gap, length = lead + COUNT * step - gap;
    float *array = l->arrays[l->array_count++] = zeroed_array(length, sizeof(float));
    for (size_t k = 0; k < length; k++) array[k] = NAN;
    for (uint32_t i = 0; i < COUNT; i++)
        memcpy(array + lead + i * step, scene_row(&l->scene, i) + column, width * sizeof(float));
    *view_of(l, column) = (npr_view){
        .data = array, .stride = gap ? step * sizeof(float) : 0, .offset = lead * sizeof(float)};
}

static void expect_layout(layout *l)
{
    npr_context *context = shared_context();
    npr_result result = {.size = sizeof result};
    expect_status(context, npr_find_pairs(context, &l->shapes, NULL, &result), NPR_OK);
    expect_pairs(&l->scene, result.pairs, result.count, false);
    for (int k = 0; k < l->array_count; k++) free(l->arrays[k]);
    scene_free(&l->scene);
}

static void expect_array_for_each_point(form kind, size_t lead, size_t gap)
{
    layout l = layout_begin(kind);
    add_array(&l, 0, l.scene.dims, lead, gap);
    add_array(&l, l.scene.dims, l.scene.width - l.scene.dims, 2 * lead, 2 * gap);
    expect_layout(&l);
}

START_TEST(points_are_tightly_packed)
{
    expect_array_for_each_point(_i, 0, 0);
}
END_TEST

START_TEST(points_have_offsets_and_padding)
{
    expect_array_for_each_point(_i, 5, 0);
    expect_array_for_each_point(_i, 0, 1);
    expect_array_for_each_point(_i, 3, 61);
}
END_TEST

START_TEST(each_axis_has_its_own_array)
{
    for (size_t padding = 0; padding < 2; padding++) {
        layout l = layout_begin(_i);
        for (uint32_t column = 0; column < l.scene.width; column++)
            add_array(&l, column, 1, padding * column, padding * (column + 1));
        expect_layout(&l);
    }
}
END_TEST

START_TEST(views_point_into_the_callers_structs)
{
    struct body {
        double mass;
        float reversed_columns[MOST_COLUMNS];
        char name[10];
    } bodies[COUNT];
    memset(bodies, 0xff, sizeof bodies);
    layout l = layout_begin(_i);
    for (uint32_t column = 0; column < l.scene.width; column++) {
        uint32_t slot = MOST_COLUMNS - 1 - column;
        for (uint32_t i = 0; i < COUNT; i++)
            bodies[i].reversed_columns[slot] = scene_row(&l.scene, i)[column];
        *view_of(&l, column) =
            (npr_view){.data = &bodies[0].reversed_columns[slot], .stride = sizeof *bodies};
    }
    expect_layout(&l);
}
END_TEST

START_TEST(one_radius_serves_every_sphere)
{
    const float radius[] = {NAN, 0.4f};
    layout l = layout_begin(_i ? SPHERES_2D : SPHERES_3D);
    for (uint32_t i = 0; i < COUNT; i++) scene_resize(&l.scene, i, radius[1]);
    add_array(&l, 0, l.scene.dims, 0, 0);
    l.shapes.one_radius = true;
    l.shapes.radii = (npr_view){.data = radius, .offset = sizeof(float)};
    expect_layout(&l);
}
END_TEST

START_TEST(zero_dimensions_mean_three)
{
    layout l = layout_begin(SPHERES_3D);
    l.shapes = scene_shapes(&l.scene);
    l.shapes.dims = 0;
    expect_layout(&l);
}
END_TEST

Suite *views_suite(void)
{
    Suite *suite = suite_create("views");
    TCase *small = add_group(suite, "small");
    add_for_each_form(small, points_are_tightly_packed);
    add_for_each_form(small, points_have_offsets_and_padding);
    add_for_each_form(small, each_axis_has_its_own_array);
    add_for_each_form(small, views_point_into_the_callers_structs);
    tcase_add_loop_test(small, one_radius_serves_every_sphere, 0, 2);
    tcase_add_test(small, zero_dimensions_mean_three);
    return suite;
}

/* The same shapes in the layouts that callers have. Memory around the values holds NaN, and ends
 * with the last value, so a wrong read shows as an error here or under a sanitizer. */
#include "suites.h"

enum { COUNT = 333 };

typedef struct layout {
    scene scene;
    npr_shapes shapes;
    char *arrays[MOST_COLUMNS];
    int array_count;
} layout;

static layout layout_begin(int world)
{
    layout l = {.scene = scene_in_world(world, COUNT, 7)};
    l.shapes = scene_shapes(&l.scene);
    l.shapes.centres[0] = l.shapes.radii = l.shapes.min[0] = l.shapes.max[0] = (npr_view){0};
    return l;
}

static const char *value_at(const layout *l, uint32_t i, uint32_t column)
{
    const scene *s = &l->scene;
    return (const char *)s->rows + (i * s->width + column) * scene_value_bytes(s);
}

/* The view that holds a column of the scene's table. */
static npr_view *view_of(layout *l, uint32_t column)
{
    uint32_t dims = l->scene.dims;
    if (l->scene.boxes)
        return column < dims ? &l->shapes.min[column] : &l->shapes.max[column - dims];
    return column < dims ? &l->shapes.centres[column] : &l->shapes.radii;
}

/* Copies adjacent columns to a new array, with `lead` values first and `gap` between entities. */
static void add_array(layout *l, uint32_t column, uint32_t width, size_t lead, size_t gap)
{
    const size_t bytes = scene_value_bytes(&l->scene);
    size_t step = width + gap, length = lead + COUNT * step - gap;
    char *array = l->arrays[l->array_count++] = zeroed_array(length, bytes);
    memset(array, 0xff, length * bytes);
    for (uint32_t i = 0; i < COUNT; i++)
        memcpy(array + (lead + i * step) * bytes, value_at(l, i, column), width * bytes);
    *view_of(l, column) =
        (npr_view){.data = array, .stride = gap ? step * bytes : 0, .offset = lead * bytes};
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

static void expect_array_for_each_point(int world, size_t lead, size_t gap)
{
    layout l = layout_begin(world);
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
        double reversed_columns[MOST_COLUMNS]; /* A float takes the first half of one. */
        char name[10];
    } bodies[COUNT];
    memset(bodies, 0xff, sizeof bodies);
    layout l = layout_begin(_i);
    for (uint32_t column = 0; column < l.scene.width; column++) {
        uint32_t slot = MOST_COLUMNS - 1 - column;
        for (uint32_t i = 0; i < COUNT; i++)
            memcpy(&bodies[i].reversed_columns[slot], value_at(&l, i, column),
                   scene_value_bytes(&l.scene));
        *view_of(&l, column) =
            (npr_view){.data = &bodies[0].reversed_columns[slot], .stride = sizeof *bodies};
    }
    expect_layout(&l);
}
END_TEST

START_TEST(one_radius_serves_every_sphere)
{
    layout l = layout_begin(_i);
    for (uint32_t i = 0; i < COUNT; i++) scene_resize(&l.scene, i, 0.4);
    add_array(&l, 0, l.scene.dims, 0, 0);
    const void *radius = l.scene.float64 ? (void *)(double[]){NAN, 0.4} : (float[]){NAN, 0.4f};
    l.shapes.one_radius = true;
    l.shapes.radii = (npr_view){.data = radius, .offset = scene_value_bytes(&l.scene)};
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
    TCase *float32 = add_group(suite, "small"), *float64 = add_small_group(suite);
    add_for_each_variant(float32, points_are_tightly_packed);
    add_for_worlds(float64, points_are_tightly_packed, FLOAT64_VARIANTS);
    add_for_each_variant(float32, points_have_offsets_and_padding);
    add_for_worlds(float64, points_have_offsets_and_padding, FLOAT64_VARIANTS);
    add_for_each_variant(float32, each_axis_has_its_own_array);
    add_for_worlds(float64, each_axis_has_its_own_array, FLOAT64_VARIANTS);
    add_for_each_variant(float32, views_point_into_the_callers_structs);
    add_for_worlds(float64, views_point_into_the_callers_structs, FLOAT64_VARIANTS);
    add_for_variants(float32, one_radius_serves_every_sphere, SPHERE_VARIANTS & ~FLOAT64_VARIANTS);
    add_for_worlds(float64, one_radius_serves_every_sphere, SPHERE_VARIANTS & FLOAT64_VARIANTS);
    tcase_add_test(float32, zero_dimensions_mean_three);
    return suite;
}

#include "scene.h"

#include "memory.h"
#include "random.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Making scenes -------------------------------------------------------------------------- */

scene scene_pile(variant kind, uint32_t count)
{
    scene s = {.boxes = has_boxes(kind), .float64 = is_float64(kind), .dims = dims_of(kind)};
    s.width = s.boxes ? 2 * s.dims : s.dims + 1;
    snprintf(s.name, sizeof s.name, "%u %s%s in %uD", count, s.float64 ? "float64 " : "",
             s.boxes ? "boxes" : "spheres", s.dims);
    return scene_like(&s, count);
}

scene scene_cloud(variant kind, uint32_t count, uint64_t seed)
{
    float side = dims_of(kind) == 3 ? cbrtf(0.5f * (float)count) : sqrtf(0.5f * (float)count);
    return scene_block(kind, count, (float[3]){side, side, side}, seed);
}

scene scene_block(variant kind, uint32_t count, const float extent[3], uint64_t seed)
{
    scene s = scene_pile(kind, count);
    rng random = {seed};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < dims_of(kind); axis++) {
            double centre =
                scene_rounded(&s, (double)extent[axis] * random_between(&random, -0.5f, 0.5f));
            double radius = random_between(&random, 0.25f, 0.5f);
            scene_set(&s, i, axis, s.boxes ? centre - radius : centre);
            if (s.boxes) scene_set(&s, i, s.dims + axis, centre + radius);
            if (!s.boxes) scene_set(&s, i, s.dims, radius);
        }
    }
    return s;
}

scene scene_like(const scene *model, uint32_t count)
{
    scene s = *model;
    s.count = count;
    s.rows = zeroed_array((size_t)count * s.width, scene_value_bytes(&s));
    s.categories = s.masks = s.groups = NULL;
    s.ids = NULL;
    s.keys = NULL;
    s.key_count = 0;
    s.displacements = NULL;
    s.against = NULL;
    s.types = NULL;
    s.lattices = copied_array(s.lattices, s.lattice_count, sizeof *s.lattices);
    s.cutoffs = copied_array(s.cutoffs, (size_t)s.type_count * s.type_count, sizeof *s.cutoffs);
    return s;
}

scene scene_slice(const scene *model, uint32_t first, uint32_t count)
{
    scene s = scene_like(model, count);
    for (uint32_t i = 0; i < count; i++) scene_copy_row(&s, i, model, first + i);
    return s;
}

void scene_name_seed(scene *s, uint64_t seed)
{
    size_t length = strlen(s->name);
    snprintf(s->name + length, sizeof s->name - length, " from seed %ju", (uintmax_t)seed);
}

void scene_free(scene *s)
{
    free(s->lattices);
    free(s->cutoffs);
    free(s->types);
    s->lattices = NULL;
    s->cutoffs = NULL;
    s->types = NULL;
    free(s->rows);
    free(s->categories);
    free(s->masks);
    free(s->groups);
    free(s->ids);
    free(s->displacements);
    s->displacements = NULL;
    free(s->keys);
    s->keys = NULL;
    s->key_count = 0;
    s->rows = NULL;
    s->categories = s->masks = s->groups = NULL;
    s->ids = NULL;
}

/* ---- Values --------------------------------------------------------------------------------- */

size_t scene_value_bytes(const scene *s)
{
    return s->float64 ? sizeof(double) : sizeof(float);
}

double scene_rounded(const scene *s, double value)
{
    if (s->float64) return value;
    volatile float rounded = (float)value; /* GCC 12 drops this rounding when it vectorises. */
    return rounded;
}

double scene_nudged(const scene *s, double value, int ulps)
{
    const double largest = s->float64 ? DBL_MAX : FLT_MAX, end = ulps < 0 ? -largest : largest;
    value = scene_rounded(s, fmin(fmax(value, -largest), largest));
    for (int k = 0; k < abs(ulps); k++)
        value = s->float64 ? nextafter(value, end) : nextafterf((float)value, (float)end);
    return value;
}

double scene_reach(const scene *s, double radius, double other_radius)
{
    const double least = s->float64 ? 0x1p-450 : 0x1p-39;
    const double a = fmax(radius, least), b = fmax(other_radius, least);
    return s->reach == NPR_REACH_MAX ? fmax(a, b) : a + b;
}

double scene_get(const scene *s, uint32_t i, uint32_t column)
{
    return s->float64 ? s->rows64[(size_t)i * s->width + column] : scene_row(s, i)[column];
}

void scene_set(scene *s, uint32_t i, uint32_t column, double value)
{
    if (s->float64)
        s->rows64[(size_t)i * s->width + column] = value;
    else
        scene_row(s, i)[column] = (float)value;
}

float *scene_row(const scene *s, uint32_t i)
{
    return s->rows + (size_t)i * s->width;
}

/* ---- Entities ------------------------------------------------------------------------------- */

void scene_copy_row(scene *to, uint32_t i, const scene *from, uint32_t j)
{
    for (uint32_t k = 0; k < to->width; k++) scene_set(to, i, k, scene_get(from, j, k));
}

void scene_centre(const scene *s, uint32_t i, double centre[3])
{
    centre[0] = centre[1] = centre[2] = 0;
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        double low = scene_get(s, i, axis);
        centre[axis] = s->boxes ? (low + scene_get(s, i, s->dims + axis)) / 2 : low;
    }
}

double scene_radius(const scene *s, uint32_t i)
{
    double value = scene_get(s, i, s->dims);
    return s->boxes ? (value - scene_get(s, i, 0)) / 2 : value;
}

void scene_place(scene *s, uint32_t i, const double centre[3], double radius)
{
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        scene_set(s, i, axis, s->boxes ? centre[axis] - radius : centre[axis]);
        if (s->boxes) scene_set(s, i, s->dims + axis, centre[axis] + radius);
    }
    if (!s->boxes) scene_set(s, i, s->dims, radius);
}

void scene_put(scene *s, uint32_t i, const float centre[3], float radius)
{
    scene_place(s, i, (double[3]){centre[0], centre[1], centre[2]}, radius);
}

void scene_resize(scene *s, uint32_t i, double radius)
{
    double centre[3];
    scene_centre(s, i, centre);
    scene_place(s, i, centre, radius);
}

void scene_move(scene *s, uint32_t i, uint32_t axis, double distance)
{
    scene_set(s, i, axis, scene_get(s, i, axis) + distance);
    if (s->boxes) scene_set(s, i, s->dims + axis, scene_get(s, i, s->dims + axis) + distance);
}

double scene_displacement(const scene *s, uint32_t i, uint32_t axis)
{
    const size_t k = (size_t)i * s->dims + axis;
    if (!s->displacements) return 0;
    return s->float64 ? ((double *)s->displacements)[k] : ((float *)s->displacements)[k];
}

void scene_displace(scene *s, uint32_t i, uint32_t axis, double distance)
{
    const size_t k = (size_t)i * s->dims + axis;
    if (!s->displacements)
        s->displacements = zeroed_array((size_t)s->count * s->dims, scene_value_bytes(s));
    if (s->float64)
        ((double *)s->displacements)[k] = distance;
    else
        ((float *)s->displacements)[k] = (float)distance;
}

void scene_translate(scene *s, const double offset[3])
{
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t axis = 0; axis < s->dims; axis++) scene_move(s, i, axis, offset[axis]);
}

void scene_scale(scene *s, double factor)
{
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t k = 0; k < s->width; k++) scene_set(s, i, k, factor * scene_get(s, i, k));
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++) s->lattice[k][axis] *= factor;
}

void scene_drift(scene *s, double distance, uint64_t seed)
{
    rng random = {seed};
    for (uint32_t i = 0; i < s->count; i++) {
        double unit[3];
        random_direction(&random, s->dims, unit);
        for (uint32_t axis = 0; axis < s->dims; axis++)
            scene_move(s, i, axis, distance * unit[axis]);
    }
}

uint32_t *scene_labels(const scene *s, uint32_t limit, uint64_t seed)
{
    uint32_t *labels = zeroed_array(s->count, sizeof *labels);
    rng random = {seed};
    for (uint32_t i = 0; i < s->count; i++) labels[i] = random_below(&random, limit);
    return labels;
}

void scene_give_keys(scene *s, uint32_t count, uint64_t seed)
{
    static const uint32_t few[] = {
        0, 1, 2, 3, 1U << 16, 1U << 31, NPR_NO_KEY - 1, NPR_NO_KEY, NPR_NO_KEY, NPR_NO_KEY};
    rng random = {seed};
    free(s->keys);
    s->key_count = count;
    s->keys = zeroed_array((size_t)s->count * count, sizeof *s->keys);
    for (size_t k = 0; k < (size_t)s->count * count; k++)
        s->keys[k] = few[random_below(&random, sizeof few / sizeof *few)];
}

static bool has_plain_periods(const scene *s)
{
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            if (axis == k ? s->lattice[k][axis] < 0 : s->lattice[k][axis] != 0) return false;
    return true;
}

npr_shapes scene_shapes(const scene *s)
{
    npr_shapes shapes = {.size = sizeof shapes,
                         .count = s->count,
                         .dims = s->dims,
                         .type = s->float64 ? NPR_FLOAT64 : NPR_FLOAT32,
                         .reach = s->reach};
    size_t stride = s->width * scene_value_bytes(s);
    npr_view point = {.data = s->rows, .stride = stride};
    npr_view rest = {.data = s->rows, .stride = stride, .offset = s->dims * scene_value_bytes(s)};
    if (s->boxes) {
        shapes.min[0] = point;
        shapes.max[0] = rest;
    } else {
        shapes.centres[0] = point;
        shapes.radii = rest;
    }
    shapes.categories.data = s->categories;
    shapes.masks.data = s->masks;
    shapes.groups.data = s->groups;
    shapes.ids.data = s->ids;
    shapes.displacements[0].data = s->displacements;
    shapes.exclusions.data = s->keys;
    shapes.exclusion_count = s->key_count;
    shapes.images = s->images;
    shapes.lattices = (const double *)s->lattices;
    shapes.lattice_count = s->lattice_count;
    shapes.types.data = s->types;
    shapes.type_count = s->type_count;
    shapes.cutoffs = s->cutoffs;
    if (s->types) shapes.radii = (npr_view){0};
    if (has_plain_periods(s))
        for (int k = 0; k < 3; k++) shapes.periods[k] = s->lattice[k][k];
    else
        memcpy(shapes.lattice, s->lattice, sizeof shapes.lattice);
    return shapes;
}

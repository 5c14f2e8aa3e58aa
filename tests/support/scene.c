#include "scene.h"

#include "memory.h"
#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

scene scene_pile(form kind, uint32_t count)
{
    scene s = {.boxes = has_boxes(kind), .dims = dims_of(kind), .count = count};
    s.width = s.boxes ? 2 * s.dims : s.dims + 1;
    s.rows = zeroed_array((size_t)count * s.width, sizeof(float));
    snprintf(s.name, sizeof s.name, "%u %s in %uD", count, s.boxes ? "boxes" : "spheres", s.dims);
    return s;
}

scene scene_cloud(form kind, uint32_t count, uint64_t seed)
{
    float side = dims_of(kind) == 3 ? cbrtf(0.5f * (float)count) : sqrtf(0.5f * (float)count);
    return scene_block(kind, count, (float[3]){side, side, side}, seed);
}

scene scene_block(form kind, uint32_t count, const float extent[3], uint64_t seed)
{
    scene s = scene_pile(kind, count);
    rng random = {seed};
    for (uint32_t i = 0; i < count; i++) {
        float *row = scene_row(&s, i);
        for (uint32_t axis = 0; axis < dims_of(kind); axis++) {
            float centre = extent[axis] * random_between(&random, -0.5f, 0.5f);
            float radius = random_between(&random, 0.25f, 0.5f);
            row[axis] = s.boxes ? centre - radius : centre;
            if (s.boxes) row[s.dims + axis] = centre + radius;
            if (!s.boxes) row[s.dims] = radius;
        }
    }
    return s;
}

void scene_free(scene *s)
{
    free(s->rows);
    free(s->categories);
    free(s->masks);
    free(s->groups);
    free(s->ids);
    s->rows = NULL;
    s->categories = s->masks = s->groups = NULL;
    s->ids = NULL;
}

float *scene_row(const scene *s, uint32_t i)
{
    return s->rows + (size_t)i * s->width;
}

void scene_put(scene *s, uint32_t i, const float centre[3], float radius)
{
    float *row = scene_row(s, i);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        row[axis] = s->boxes ? centre[axis] - radius : centre[axis];
        if (s->boxes) row[s->dims + axis] = centre[axis] + radius;
    }
    if (!s->boxes) row[s->dims] = radius;
}

void scene_resize(scene *s, uint32_t i, float radius)
{
    const float *row = scene_row(s, i);
    float centre[3] = {0};
    for (uint32_t axis = 0; axis < s->dims; axis++)
        centre[axis] = s->boxes ? (row[axis] + row[s->dims + axis]) / 2 : row[axis];
    scene_put(s, i, centre, radius);
}

void scene_move(scene *s, uint32_t i, uint32_t axis, float distance)
{
    float *row = scene_row(s, i);
    row[axis] += distance;
    if (s->boxes) row[s->dims + axis] += distance;
}

uint32_t *scene_labels(const scene *s, uint32_t limit, uint64_t seed)
{
    uint32_t *labels = zeroed_array(s->count, sizeof *labels);
    rng random = {seed};
    for (uint32_t i = 0; i < s->count; i++) labels[i] = random_below(&random, limit);
    return labels;
}

npr_shapes scene_shapes(const scene *s)
{
    npr_shapes shapes = {.size = sizeof shapes, .count = s->count, .dims = s->dims};
    size_t stride = s->width * sizeof(float);
    npr_view point = {.data = s->rows, .stride = stride};
    npr_view rest = {.data = s->rows, .stride = stride, .offset = s->dims * sizeof(float)};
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
    return shapes;
}

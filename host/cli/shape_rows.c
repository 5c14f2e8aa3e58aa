#include "shape_rows.h"

#include <stdlib.h>

span shapes_rows(const npr_shapes *shapes)
{
    const npr_view *first = shapes->min[0].data ? shapes->min : shapes->centres;
    return (span){first->data, shapes->count * first->stride};
}

static void widen_view(npr_view *view, const double *rows)
{
    if (view->data)
        *view = (npr_view){.data = rows, .stride = 2 * view->stride, .offset = 2 * view->offset};
}

bool shapes_widen(npr_shapes *shapes, const double *radius, double **copy, failure *why)
{
    if (shapes->type == NPR_FLOAT64) return true;
    span rows = shapes_rows(shapes);
    const float *values = (const void *)rows.text;
    size_t count = rows.length / sizeof *values;
    free(*copy);
    *copy = calloc(count + 1, sizeof **copy);
    if (!*copy) return FAIL_NO_MEMORY(why);
    for (size_t k = 0; k < count; k++) (*copy)[k] = values[k];
    widen_view(shapes->centres, *copy);
    widen_view(&shapes->radii, *copy);
    widen_view(shapes->min, *copy);
    widen_view(shapes->max, *copy);
    if (shapes->one_radius) shapes->radii.data = radius;
    shapes->type = NPR_FLOAT64;
    return true;
}

/* Shapes as the command holds them: one block of rows, and perhaps one radius that lies apart. */
#ifndef NEARPAIRS_SHAPE_ROWS_H
#define NEARPAIRS_SHAPE_ROWS_H

#include "failure.h"
#include "read/span.h"

#include <nearpairs.h>

span shapes_rows(const npr_shapes *shapes);

static inline size_t shapes_value_bytes(const npr_shapes *shapes)
{
    return shapes->type == NPR_FLOAT64 ? sizeof(double) : sizeof(float);
}

/* Points float32 shapes at a float64 copy, which replaces `*copy` and which the caller frees. Where
 * they share a radius, it becomes `*radius`. */
bool shapes_widen(npr_shapes *shapes, const double *radius, double **copy, failure *why);

#endif

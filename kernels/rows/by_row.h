/* Shapes in the order of their rows, each in one piece, for stages that start from pairs. The files
 * of this folder are compiled with one lane. */
#ifndef NPR_BY_ROW_H
#define NPR_BY_ROW_H

#include "../shared/emit.h"
#include "../shared/group.h"
#include "../shared/tags.h"

/* A CPU asks for a pair's shapes and counters this many pairs before it needs them. */
#define LOOKAHEAD 32

FUNCTION Shapes shape_at(GLOBAL const Real *shapes, size_t row)
{
    Shapes shape;
    FOR_COMPONENTS (c) shape.at[c] = shapes[row * COMPONENTS + (size_t)c];
    return shape;
}

FUNCTION void put_shape(GLOBAL Real *shapes, size_t row, const Shapes *shape)
{
    FOR_COMPONENTS (c) shapes[row * COMPONENTS + (size_t)c] = shape->at[c];
}

/* The shapes of a search's pairs. Within one set, both arrays are the same. */
typedef struct {
    InSpace space;
    GLOBAL const Real *first, *second;
} Partners;

FUNCTION void prefetch_partners(Partners partners, Pair pair)
{
    PREFETCH_FOR_READING(partners.first + (size_t)pair.i * COMPONENTS);
    PREFETCH_FOR_READING(partners.second + (size_t)pair.j * COMPONENTS);
}

#endif

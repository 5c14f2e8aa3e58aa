/* Shapes in the order of their rows, each in one piece, for stages that start from pairs. Programs
 * that include this are compiled with one lane. */
#ifndef NPR_BY_ROW_H
#define NPR_BY_ROW_H

#include "../platform/group.h"
#include "../sinks/sink.h"
#include "tags.h"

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

#define LOOKAHEAD 64

/* The pairs whose shapes and counters to prefetch while the batch at `first` is worked on. */
FUNCTION GLOBAL const Pair *pairs_ahead(GLOBAL const Pair *pairs, size_t first, Range share,
                                        size_t distance)
{
    return pairs + first + (first + BATCH + distance <= share.end ? distance : 0);
}

FUNCTION void prefetch_partners(Partners partners, Pair pair)
{
    PREFETCH_FOR_READING(partners.first + (size_t)pair.i * COMPONENTS);
    PREFETCH_FOR_READING(partners.second + (size_t)pair.j * COMPONENTS);
}

#endif

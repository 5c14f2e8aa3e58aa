/* The shift and the distance of a pair, with the same bits on every path. */
#ifndef NPR_MEASURES_H
#define NPR_MEASURES_H

#include "../geometry/by_row.h"
#include "../platform/exact.h"

/* Either array may be NULL. */
typedef struct {
    Partners partners;
    GLOBAL int32_t *shifts; /* Three for each slot. */
    GLOBAL Real *distances;
} Measures;

typedef struct {
    int32_t shift[3];
    Real distance;
} Measurement;

FUNCTION bool has_measures(const Measures *measures)
{
    return measures->shifts || measures->distances;
}

/* Below the least reach, a sum of squares would depend on whether subnormals are flushed. */
FUNCTION Measurement measure_pair(const Measures *measures, Pair pair)
{
    const Partners partners = measures->partners;
    const Shapes a = shape_at(partners.first, pair.i);
    const Shapes b = shape_at(partners.second, pair.j);
    Measurement measurement = {{0, 0, 0}, 0};
    Real separation[DIMS];
    separate(&a, &b, separation);
    if (partners.space && !are_near(partners.space->near_squared, &a, &b)) {
        const Image image = nearest_image(partners.space, separation);
        FOR_AXES (k) {
            measurement.shift[k] = (int32_t)image.periods[k];
            separation[k] -= image.offset[k];
        }
    }
    const Real squares = sum_of_squares(separation);
    if (measures->distances && squares >= 4 * MIN_RADIUS * MIN_RADIUS)
        measurement.distance = exact_root(squares);
    return measurement;
}

FUNCTION void prefetch_measurement(const Measures *measures, size_t slot)
{
    if (measures->distances) PREFETCH_FOR_WRITING(measures->distances + slot);
    if (measures->shifts) PREFETCH_FOR_WRITING(measures->shifts + 3 * slot);
}

/* `sign` is -1 for the pair as j sees it. */
FUNCTION void put_measurement(const Measures *measures, size_t slot, const Measurement *measurement,
                              int32_t sign)
{
    if (measures->distances) measures->distances[slot] = measurement->distance;
    if (!measures->shifts) return;
    UNROLLED for (size_t k = 0; k < 3; k++) measures->shifts[3 * slot + k] =
        sign * measurement->shift[k];
}

FUNCTION void measure_pairs(const Measures *measures, GLOBAL const Pair *pairs, uint32_t count)
{
    const Range share = own_share(count);
    FOR_BATCHES (first, share) {
        for (size_t k = 0; k < batch_length(first, share); k++) {
            prefetch_partners(measures->partners, pairs_ahead(pairs, first, share, LOOKAHEAD)[k]);
            const Measurement measurement = measure_pair(measures, pairs[first + k]);
            put_measurement(measures, first + k, &measurement, 1);
        }
    }
}

#endif

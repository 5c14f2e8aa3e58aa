/* A histogram of distances. A group counts in its local memory, and adds that to the whole at its
 * end. */
#ifndef NPR_HISTOGRAM_H
#define NPR_HISTOGRAM_H

#include "../sinks/stop.h"
#include "neighbour_list.h"

/* Bin b has the distances from edges[b] up to, and not including, edges[b + 1]. */
typedef struct {
    uint32_t bin_count;
    float bins_per_unit;
    GLOBAL const Real *edges;
    LOCAL uint32_t *bins;
    GLOBAL WideCount *totals;
} Histogram;

FUNCTION uint32_t bin_of(const Histogram *histogram, Real distance)
{
    uint32_t bin = 0;
    for (uint32_t left = histogram->bin_count; left > 1; left -= left / 2)
        bin += histogram->edges[bin + left / 2] <= distance ? left / 2 : 0;
    return bin;
}

/* The guess is right where bins are equally wide, unless rounding spoils it. */
OUTLINED void add_to_histogram(const Histogram *given, Found *found)
{
    const Histogram histogram = *given;
    GLOBAL const Real *edges = histogram.edges;
    uint32_t guesses[FOUND_ROOM + 3 * LANES];
    settle_squares(found, true);
    for (uint32_t k = 0; k < found->count; k += LANES) {
        const Reals place =
            (PRIVATE_REALS(found->squares + k) - splat(edges[0])) * splat(histogram.bins_per_unit);
        const Reals bin =
            lesser(greater(place - splat(0.5F), splat(0)), splat((Real)(histogram.bin_count - 1)));
        PRIVATE_LANES(guesses + k) = low_words(as_bits(bin + ALL_WHOLE) - real_bits(ALL_WHOLE));
    }
    const uint32_t count = found->count;
    for (uint32_t k = 0; k < count; k++) {
        const Real distance = found->squares[k];
        uint32_t bin = guesses[k];
        if (distance < edges[bin] || distance >= edges[bin + 1]) {
            if (distance < edges[0] || distance >= edges[histogram.bin_count]) continue;
            bin = bin_of(&histogram, distance);
        }
        const uint32_t before =
            GROUP_SIZE == 1 ? histogram.bins[bin]++ : fetch_add(&histogram.bins[bin], 1);
        if (before == UINT32_MAX) fetch_add(&histogram.totals[bin].high, 1);
    }
    found->count = 0;
}

FUNCTION void open_histogram(const Histogram *histogram)
{
    const Range all = {0, histogram->bin_count};
    FOR_MEMBERS (bin, all) histogram->bins[bin] = 0;
    group_wait();
}

FUNCTION void close_histogram(const Histogram *histogram)
{
    const Range all = {0, histogram->bin_count};
    group_wait();
    FOR_MEMBERS (bin, all) {
        if (histogram->bins[bin]) add_wide(&histogram->totals[bin], histogram->bins[bin]);
    }
}

#endif

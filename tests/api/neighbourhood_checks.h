/* Comparing counts, histograms, the nearest and callbacks for neighbours with the oracle. */
#ifndef TESTS_NEIGHBOURHOOD_CHECKS_H
#define TESTS_NEIGHBOURHOOD_CHECKS_H

#include "neighbour_oracle.h"
#include "suites.h"

#define COUNTS ((npr_request){.reduction = NPR_REDUCTION_COUNTS})

static inline npr_request histogram_of(const double *edges, uint32_t bins)
{
    return (npr_request){
        .reduction = NPR_REDUCTION_HISTOGRAM, .bin_count = bins, .bin_edges = edges};
}

static inline npr_request nearest(uint32_t k)
{
    return (npr_request){.lists = NPR_LISTS_FULL, .max_neighbours = k};
}

/* Searches the finder's set as it stands, and supplies any callback. If that succeeds, the output
 * must be right. */
npr_status try_neighbourhoods(finder *f, const neighbour_lists *right, npr_request request);

/* The same, and it must succeed. */
void expect_neighbourhoods(finder *f, const neighbour_lists *right, npr_request request);

/* These requests have a program of their own, which a device compiles only in the longer runs. */
TCase *add_neighbourhood_group(Suite *suite);

#endif

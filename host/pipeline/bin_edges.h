/* The edges of a histogram's bins, as kernels compare distances with them. */
#ifndef NPR_BIN_EDGES_H
#define NPR_BIN_EDGES_H

#include "runtime/runtime.h"

/* Zeroed, it is ready to use. */
typedef struct {
    void *thresholds; /* In the shapes' type. Host memory, with room for the most that there can be.
                       */
    float bins_per_unit;
} BinEdges;

/* Checks the request's edges, and keeps them. */
npr_status npr_take_bin_edges(Engine *engine, const npr_request *request, KernelVariant variant,
                              BinEdges *edges);

void npr_release_bin_edges(Engine *engine, BinEdges *edges);

#endif

#include "bin_edges.h"

#include "runtime/memory.h"

#include <inttypes.h>
#include <math.h>

#define BYTES (sizeof(double) * (NPR_MAX_BINS + 1))

_Static_assert(MAX_BINS == NPR_MAX_BINS, "kernels have room for the most bins");

/* The least number of the type that is at least `edge` or, with `above`, more than it. No distance
 * is subnormal, so a threshold need not be, and a device that flushes those cannot change it. */
static double threshold_for(double edge, bool above, KernelVariant variant)
{
    const bool is_wide = variant & VARIANT_FLOAT64;
    if (edge < 0 || (edge == 0 && !above)) return 0;
    if (is_wide) return fmax(above ? nextafter(edge, INFINITY) : edge, DBL_MIN);
    const float nearest = (float)fmin(edge, FLT_MAX);
    return fmaxf(nearest < edge || (above && nearest == edge) ? nextafterf(nearest, INFINITY)
                                                              : nearest,
                 FLT_MIN);
}

npr_status npr_take_bin_edges(Engine *engine, const npr_request *request, KernelVariant variant,
                              BinEdges *edges)
{
    const double *given = request->bin_edges;
    const uint32_t count = request->bin_count;
    if (!given || count == 0 || count > NPR_MAX_BINS) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "a histogram needs request.bin_edges and from 1 to %d bins, and "
                    "request.bin_count is %" PRIu32,
                    NPR_MAX_BINS, count);
    }
    for (uint32_t k = 1; k <= count; k++) {
        if (given[k - 1] < given[k]) continue;
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the bin edges must rise, but edge %" PRIu32 " is %g and the one before is %g",
                    k, given[k], given[k - 1]);
    }
    if (!edges->thresholds) edges->thresholds = npr_allocate(engine, BYTES);
    if (!edges->thresholds) return NPR_ERROR_MEMORY;
    for (uint32_t k = 0; k <= count; k++)
        put_number(edges->thresholds, k, threshold_for(given[k], k == count, variant), variant);
    edges->bins_per_unit = (float)fmin(count / (given[count] - given[0]), FLT_MAX);
    return NPR_OK;
}

void npr_release_bin_edges(Engine *engine, BinEdges *edges)
{
    npr_release(engine, edges->thresholds, BYTES);
}

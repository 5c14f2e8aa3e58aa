/* The host runtime, which is the C path: the kernels of the cpu profile, compiled as C. */
#ifndef NPR_HOST_H
#define NPR_HOST_H

#include "runtime/runtime.h"

/* Sets the engine's runtime, info and tuning. */
npr_status npr_open_host(Engine *engine, const npr_context_options *options);

/* What the host does for one entity or query, with no launch. */
typedef struct {
    /* Returns the number of hits in all the BVHs, of which there are some. `record` is the
     * packed form of `asked`. */
    uint64_t (*query)(const HostForest *forest, QuerySpec spec, const void *record,
                      const npr_query *asked, npr_hit *hits, uint64_t capacity);
    /* Notes in the plan what is wrong with a shape. */
    void (*validate)(Plan *plan, const void *shape, uint32_t row);
} SingleCalls;

const SingleCalls *npr_single_calls(const Engine *engine, KernelVariant variant, bool is_skewed);

#endif

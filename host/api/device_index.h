/* What the caller's own work on a device takes from a set's index, in the same words for OpenCL and
 * CUDA. Nothing here waits for the device. Each refuses a set of another backend. */
#ifndef NPR_DEVICE_INDEX_H
#define NPR_DEVICE_INDEX_H

#include "iterator/index_arguments.h"
#include "objects.h"

/* The values of NPR_VARIANT: see kernels/programs/iterator.cl. */
// clang-format off
#define CPU_ITERATOR_VARIANTS(V) \
    V(0) V(1) V(2) V(3) V(4) V(5) V(6) V(7) V(8) V(9) V(10) V(11) V(12) V(13) V(14) V(15)
#define GPU_ITERATOR_VARIANTS(V) \
    V(16) V(17) V(18) V(19) V(20) V(21) V(22) V(23) V(24) V(25) V(26) V(27) V(28) V(29) V(30) V(31)
// clang-format on

/* Refuses a set whose index the iterator cannot walk, and gives the NPR_VARIANT of any other. */
npr_status npr_iterator_variant(npr_set *set, npr_backend backend, uint32_t *variant);

/* For a set which that accepts. `is_served` says if the caller's source is of its variant. */
npr_status npr_index_arguments(npr_set *set, bool is_served, IndexArguments *arguments);

/* Queues a copy of a buffer's beginning into one of the caller's, from `offset` bytes on. */
typedef void CopyToCaller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                          uint64_t offset);

npr_status npr_order_on_device(npr_set *set, npr_backend backend, CopyToCaller *copy, void *rows,
                               uint64_t offset);

#endif

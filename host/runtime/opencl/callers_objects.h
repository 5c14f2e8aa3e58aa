/* Commands on the caller's own buffers and kernels. */
#ifndef NPR_CALLERS_OBJECTS_H
#define NPR_CALLERS_OBJECTS_H

#include "loader.h"
#include "runtime/kernel_table.h"

/* Queues a copy of a buffer's beginning into the cl_mem `to`, as part of the chain. */
void npr_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                        uint64_t offset);

/* Sets the kernel's arguments from number `*first` on, and moves that past them. */
npr_status npr_set_callers_arguments(Engine *engine, cl_kernel kernel, cl_uint *first,
                                     const Parameter *parameters, const void *arguments);

#endif

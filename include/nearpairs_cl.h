/* nearpairs on the caller's OpenCL objects: shapes that are already on a device, and pairs that
 * stay there.
 *
 * Put a cl_mem in the `buffer` of every npr_view, in place of `data`. It belongs to the queue's
 * OpenCL context, and is read by commands that npr_set_update puts on the queue, so later commands
 * on that queue may overwrite it. Ask for NPR_OUTPUT_DEVICE to leave the pairs on the device. */
#ifndef NEARPAIRS_CL_H
#define NEARPAIRS_CL_H

#include "nearpairs.h"

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* As npr_context_create, on an in-order queue, which the context retains. The options name no
 * device and no other backend. Stage times are zero unless the queue has profiling enabled. */
NPR_API npr_status npr_cl_context_create(cl_command_queue queue, const npr_context_options *options,
                                         npr_context **context);

/* The queue that a context works on, or NULL on the C path. It is not retained for the caller. */
NPR_API cl_command_queue npr_cl_queue(const npr_context *context);

/* The buffer that holds the npr_pair values of the search's last run with NPR_OUTPUT_DEVICE, for
 * commands on the context's queue. It is valid until the search next runs or is destroyed. NULL
 * if the last run failed, found nothing or had another output. */
NPR_API cl_mem npr_cl_pairs(const npr_search *search);

#ifdef __cplusplus
}
#endif

#endif

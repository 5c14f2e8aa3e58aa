/* The caller's side of OpenCL, for the suites that use nearpairs_cl.h. */
#ifndef TESTS_ON_DEVICE_H
#define TESTS_ON_DEVICE_H

#include "suites.h"

#include <nearpairs_cl.h>

cl_context context_of(cl_command_queue queue);

/* On the shared context's device and OpenCL context. */
cl_command_queue another_queue(void);

/* One buffer with a few bytes of the caller's, the rows, and then the ids and groups if any. */
cl_mem upload(cl_command_queue queue, const scene *s, npr_shapes *shapes);

/* A copy for the caller to free. */
void *download(cl_command_queue queue, cl_mem buffer, size_t bytes, cl_event after);

#endif

/* The caller's side of OpenCL, beyond device_api.h. */
#ifndef TESTS_WITH_OPENCL_H
#define TESTS_WITH_OPENCL_H

#include <nearpairs_cl.h>

cl_context context_of(cl_command_queue queue);

/* On that context's device and OpenCL context. */
cl_command_queue another_queue(const npr_context *context);

#endif

/* The caller's side of OpenCL, for the suites that use nearpairs_cl.h. */
#ifndef TESTS_ON_DEVICE_H
#define TESTS_ON_DEVICE_H

#include "suites.h"

#include <nearpairs_cl.h>

cl_context context_of(cl_command_queue queue);

/* On the shared context's device and OpenCL context. */
cl_command_queue another_queue(void);

/* One buffer with a few bytes of the caller's, the rows, and then any ids and filters. */
cl_mem upload(cl_command_queue queue, const scene *s, npr_shapes *shapes);

/* A copy for the caller to free. */
void *download(cl_command_queue queue, cl_mem buffer, size_t bytes, cl_event after);

npr_cl_output output_of(const finder *f);

npr_cl_summary summary_in(cl_command_queue queue, const npr_cl_output *output);

/* expect_result for what the last submit left on the device, and with a history, expect_events. */
void expect_output_on_device(const finder *f, const scene *s, npr_request request,
                             contacts *previous);

/* The same, after running a frame whose shapes are on the device too. */
void expect_frame_on_device(finder *f, const scene *s, npr_request request, contacts *previous);

/* expect_batch for NPR_OUTPUT_DEVICE. */
uint64_t expect_batch_on_device(finder *f, const scene *s, const batch *b, npr_request request);

#endif

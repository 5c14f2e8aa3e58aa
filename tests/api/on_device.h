/* Shapes and results that are on a device, with OpenCL or CUDA. */
#ifndef TESTS_ON_DEVICE_H
#define TESTS_ON_DEVICE_H

#include "device_api.h"

/* One buffer with a few bytes of the caller's, the rows, and then any ids and filters. */
void *upload(npr_context *context, const scene *s, npr_shapes *shapes);

device_output output_of(const finder *f);

/* A copy of one of its arrays, for the caller to free. */
void *download(const device_output *output, const void *array, size_t bytes);

device_summary summary_in(const device_output *output);

/* Zeroed, it holds nothing. */
typedef struct downloads {
    device_output output;
    void *arrays[9];
    int count;
} downloads;

/* The pairs, lists and events that the last submit left on the device, which must be complete. */
npr_result download_result(const finder *f, const scene *s, npr_request request, downloads *c);

void downloads_free(downloads *c);

/* expect_result for what the last submit left on the device, and with a history, expect_events. */
void expect_output_on_device(const finder *f, const scene *s, npr_request request,
                             contacts *previous);

/* The same, after running a frame whose shapes are on the device too. */
void expect_frame_on_device(finder *f, const scene *s, npr_request request, contacts *previous);

/* expect_batch for NPR_OUTPUT_DEVICE. */
uint64_t expect_batch_on_device(finder *f, const scene *s, const batch *b, npr_request request);

#endif

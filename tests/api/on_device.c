#include "on_device.h"

enum { HEADER_BYTES = 20 };

cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

cl_command_queue another_queue(void)
{
    cl_command_queue model = npr_cl_queue(shared_context());
    cl_device_id device = NULL;
    clGetCommandQueueInfo(model, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return clCreateCommandQueue(context_of(model), device, 0, NULL);
}

static npr_view append(cl_command_queue queue, cl_mem buffer, size_t *end, const void *values,
                       size_t count, size_t stride)
{
    if (!values) return (npr_view){0};
    npr_view view = {.buffer = buffer, .stride = stride, .offset = *end};
    ck_assert_int_eq(
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, *end, count * stride, values, 0, NULL, NULL),
        CL_SUCCESS);
    *end += count * stride;
    return view;
}

cl_mem upload(cl_command_queue queue, const scene *s, npr_shapes *shapes)
{
    size_t stride = s->width * sizeof(float), end = HEADER_BYTES;
    size_t each = stride + (s->ids ? sizeof *s->ids : 0) + (s->groups ? sizeof *s->groups : 0);
    cl_mem buffer =
        clCreateBuffer(context_of(queue), CL_MEM_READ_ONLY, end + s->count * each, NULL, NULL);
    npr_view first = append(queue, buffer, &end, s->rows, s->count, stride), second = first;
    second.offset += s->dims * sizeof(float);
    *shapes = (npr_shapes){.size = sizeof *shapes, .count = s->count, .dims = s->dims};
    *(s->boxes ? shapes->min : shapes->centres) = first;
    *(s->boxes ? shapes->max : &shapes->radii) = second;
    shapes->ids = append(queue, buffer, &end, s->ids, s->count, sizeof *s->ids);
    shapes->groups = append(queue, buffer, &end, s->groups, s->count, sizeof *s->groups);
    return buffer;
}

void *download(cl_command_queue queue, cl_mem buffer, size_t bytes, cl_event after)
{
    void *copy = zeroed_array(bytes, 1);
    if (bytes == 0) return copy;
    ck_assert_int_eq(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, copy, 1, &after, NULL),
                     CL_SUCCESS);
    return copy;
}

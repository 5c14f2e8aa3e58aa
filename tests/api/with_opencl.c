#include "with_opencl.h"

#include "device_api.h"

#define expect_cl(call) ck_assert_int_eq(call, CL_SUCCESS)

cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

cl_command_queue another_queue(const npr_context *context)
{
    cl_command_queue model = npr_cl_queue(context);
    cl_device_id id = NULL;
    clGetCommandQueueInfo(model, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    return clCreateCommandQueue(context_of(model), id, 0, NULL);
}

static void *allocate(npr_context *context, size_t bytes)
{
    return clCreateBuffer(context_of(npr_cl_queue(context)), CL_MEM_READ_ONLY, bytes, NULL, NULL);
}

static void release(npr_context *context, void *buffer)
{
    (void)context;
    expect_cl(clReleaseMemObject(buffer));
}

static void write_now(npr_context *context, void *buffer, size_t offset, const void *from,
                      size_t bytes)
{
    cl_command_queue writer = another_queue(context);
    expect_cl(clEnqueueWriteBuffer(writer, buffer, CL_TRUE, offset, bytes, from, 0, NULL, NULL));
    expect_cl(clFinish(writer));
    expect_cl(clReleaseCommandQueue(writer));
}

static npr_status find_output(npr_search *search, device_output *output)
{
    npr_cl_output o = {.size = sizeof o};
    const npr_status status = npr_cl_search_output(search, &o);
    *output = (device_output){output->context,  o.done,      o.capacity, o.summary,   o.pairs,
                              o.previous_slots, o.began,     o.ended,    o.offsets,   o.neighbours,
                              o.shifts,         o.distances, o.counts,   o.histogram, o.rebuilt,
                              o.vectors,        o.edge_i,    o.edge_j,   o.times};
    return status;
}

/* From another queue, so that only the event orders it. */
static void read_output(const device_output *output, const void *array, void *to, size_t bytes)
{
    cl_command_queue reader = another_queue(output->context);
    cl_event done = output->done;
    expect_cl(clEnqueueReadBuffer(reader, (cl_mem)array, CL_TRUE, 0, bytes, to, 1, &done, NULL));
    expect_cl(clReleaseCommandQueue(reader));
}

static cl_event gate;

static void hold(npr_context *context)
{
    gate = clCreateUserEvent(context_of(npr_cl_queue(context)), NULL);
    expect_cl(clEnqueueBarrierWithWaitList(npr_cl_queue(context), 1, &gate, NULL));
}

static void let_go(void)
{
    expect_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_cl(clReleaseEvent(gate));
}

static void finish(npr_context *context)
{
    expect_cl(clFinish(npr_cl_queue(context)));
}

const device_api opencl_api = {allocate,    release, write_now, find_output,
                               read_output, hold,    let_go,    finish};

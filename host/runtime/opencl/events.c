#include "events.h"

#include "base/system.h"
#include "buffers.h"
#include "cancels.h"

npr_status npr_record_event(Engine *engine, Event *event)
{
    Device *device = engine->device;
    cl_event marker = NULL;
    if (CALL(device, clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &marker)) {
        npr_release_event(engine, event);
        *event = (Event){marker, ++device->timed.commands};
    }
    if (marker && !CALL(device, clFlush, device->queue)) npr_release_event(engine, event);
    return npr_end_chain(engine);
}

/* A command that has failed is over too, and its error becomes the chain's. */
static bool is_over(Device *device, cl_event event)
{
    cl_int state = CL_COMPLETE;
    (void)CALL(device, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
               &state, NULL);
    npr_check(device, "a queued command", state < 0 ? state : CL_SUCCESS);
    return state <= CL_COMPLETE;
}

static void sleep_until_over(Engine *engine, cl_event event)
{
    for (const double start = npr_now_ms(); !is_over(engine->device, event);) {
        npr_send_cancels(engine);
        npr_pause_between_polls(start);
    }
}

npr_status npr_wait_for_event(Engine *engine, const Event *event, bool blocks)
{
    Device *device = engine->device;
    cl_event marker = event->handle;
    if (marker && !is_over(device, marker)) {
        npr_send_cancels(engine);
        if (!blocks) return NPR_PENDING;
        if (engine->tuning.wait_by_sleeping)
            sleep_until_over(engine, marker);
        else
            (void)CALL(device, clWaitForEvents, 1, &marker);
    }
    if (device->error == CL_SUCCESS) {
        npr_collect_times(engine, event->commands, npr_time_of_command);
        npr_free_retired(engine, event->commands);
    }
    return npr_end_chain(engine);
}

void npr_release_event(Engine *engine, Event *event)
{
    const Device *device = engine->device;
    if (event->handle) device->cl.clReleaseEvent(event->handle);
    *event = (Event){0};
}

/* clFinish sometimes returns early on rusticl 22.3. */
void npr_drain(Engine *engine)
{
    Device *device = engine->device;
    cl_event end = NULL;
    if (CALL(device, clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &end)) {
        (void)CALL(device, clWaitForEvents, 1, &end);
        device->cl.clReleaseEvent(end);
    }
    npr_collect_times(engine, UINT64_MAX, npr_time_of_command);
    (void)npr_end_chain(engine);
    npr_free_retired(engine, UINT64_MAX);
}

npr_status npr_queue_after(Engine *engine, uint32_t count, const void *events)
{
    Device *device = engine->device;
    (void)CALL(device, clEnqueueBarrierWithWaitList, device->queue, count, events, NULL);
    return npr_end_chain(engine);
}

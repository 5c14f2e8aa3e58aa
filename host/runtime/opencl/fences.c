#include "fences.h"

#include "buffers.h"
#include "cancels.h"
#include "base/system.h"

#include <math.h>

/* A sleep takes longer than this, so a wait that is about to end polls. */
#define POLLING_MS 0.3
/* After that, it oversleeps by at most this share of the time so far. */
#define OVERSLEEP (1.0 / 32)
#define LONGEST_SLEEP_MS 1.0

npr_status npr_mark(Engine *engine, Event *event)
{
    Device *device = engine->device;
    cl_event event = NULL;
    if (CALL(device, clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &event)) {
        npr_forget(engine, event);
        *event = (Event){event, ++device->commands};
    }
    if (event && !CALL(device, clFlush, device->queue)) npr_forget(engine, event);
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
        double waited = npr_now_ms() - start;
        if (waited > POLLING_MS) npr_sleep_ms(fmin(waited * OVERSLEEP, LONGEST_SLEEP_MS));
    }
}

npr_status npr_reach_event(Engine *engine, const Event *event, bool wait)
{
    Device *device = engine->device;
    cl_event event = event->event;
    if (event && !is_over(device, event)) {
        npr_send_cancels(engine);
        if (!wait) return NPR_PENDING;
        if (engine->tuning.wait_by_sleeping)
            sleep_until_over(engine, event);
        else
            (void)CALL(device, clWaitForEvents, 1, &event);
    }
    if (device->error == CL_SUCCESS) {
        npr_collect_times(device, event->commands);
        npr_free_retired(engine, event->commands);
    }
    return npr_end_chain(engine);
}

void npr_forget(Engine *engine, Event *event)
{
    const Device *device = engine->device;
    if (event->event) device->cl.clReleaseEvent(event->event);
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
    npr_collect_times(device, UINT64_MAX);
    (void)npr_end_chain(engine);
    npr_free_retired(engine, UINT64_MAX);
}

npr_status npr_follow(Engine *engine, uint32_t count, const void *events)
{
    Device *device = engine->device;
    (void)CALL(device, clEnqueueBarrierWithWaitList, device->queue, count, events, NULL);
    return npr_end_chain(engine);
}

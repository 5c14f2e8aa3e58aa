/* Events. The device's clock counts the commands of a stream, as a microsecond each. */
#include "driver.h"

struct CUevent_st {
    Object object;
    bool is_timed;
    Marker marker;
    CUgraph capture; /* The one in which it was last recorded, if any. */
};

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    BEGIN_CALL(IN_CONTEXT);
    *event = new_object(sizeof **event);
    (*event)->is_timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    CHECK(check_object(event));
    destroy_object(&event->object);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_object(event));
    CHECK(resolve_stream(&stream));
    CHECK(enqueue_wait(stream, (Marker){0}));
    event->marker = end_of(stream);
    event->capture = stream->capture;
    return CUDA_SUCCESS;
}

static CUresult check_for_host(CUevent event)
{
    CHECK(check_object(event));
    if (!event->capture) return CUDA_SUCCESS;
    (void)forbid_in_capture(event->marker.stream, CUDA_ERROR_CAPTURED_EVENT);
    return CUDA_ERROR_CAPTURED_EVENT;
}

CUresult cuEventQuery(CUevent event)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(check_for_host(event));
    return poll_marker(event->marker);
}

CUresult cuEventSynchronize(CUevent event)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(check_for_host(event));
    wait_for(event->marker);
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *ms, CUevent start, CUevent end)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_for_host(start));
    CHECK(check_for_host(end));
    if (!start->is_timed || !end->is_timed || !start->marker.stream || !end->marker.stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (!is_over(start->marker) || !is_over(end->marker)) return CUDA_ERROR_NOT_READY;
    *ms = (float)((double)end->marker.commands - (double)start->marker.commands) / 1000;
    return CUDA_SUCCESS;
}

/* The event may be of another context. */
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    if (!event || !event->object.is_live) return CUDA_ERROR_INVALID_HANDLE;
    if (event->capture && event->capture == stream->capture) return CUDA_SUCCESS;
    if (event->capture) die("it cannot capture several streams in one graph");
    CHECK(forbid_in_capture(stream, CUDA_ERROR_STREAM_CAPTURE_ISOLATION));
    return enqueue_wait(stream, event->marker);
}

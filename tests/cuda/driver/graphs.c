/* Capturing a stream's commands into a graph, and replaying them. */
#include "driver.h"

struct CUgraph_st {
    Object object;
    Queue commands;
    bool is_relaxed, is_spoiled;
};

struct CUgraphExec_st {
    Object object;
    Queue commands;
};

CUresult capture_command(CUgraph graph, const Command *command)
{
    if (graph->is_spoiled) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    append_copy(&graph->commands, command);
    return CUDA_SUCCESS;
}

CUresult forbid_in_capture(CUstream stream, CUresult error)
{
    if (!stream->capture) return CUDA_SUCCESS;
    stream->capture->is_spoiled = true;
    return error;
}

static _Thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode former = thread_mode;
    thread_mode = *mode;
    *mode = former;
    return CUDA_SUCCESS;
}

CUresult forbid_in_any_capture(void)
{
    if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return CUDA_SUCCESS;
    for (CUstream stream = streams; stream; stream = stream->next) {
        if (stream->capture && !stream->capture->is_relaxed)
            return forbid_in_capture(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    if (stream == current_context()->legacy_stream) return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    if (stream->capture) return CUDA_ERROR_ILLEGAL_STATE;
    stream->capture = new_object(sizeof *stream->capture);
    stream->capture->is_relaxed = mode == CU_STREAM_CAPTURE_MODE_RELAXED;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    *status = !stream->capture              ? CU_STREAM_CAPTURE_STATUS_NONE
              : stream->capture->is_spoiled ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                            : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return CUDA_SUCCESS;
}

static CUresult destroy_with_commands(Object *object, Queue *commands)
{
    CHECK(check_object(object));
    clear_queue(commands);
    destroy_object(object);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    CHECK(resolve_stream(&stream));
    CUgraph captured = stream->capture;
    if (!captured) return CUDA_ERROR_ILLEGAL_STATE;
    stream->capture = NULL;
    *graph = captured->is_spoiled ? NULL : captured;
    if (*graph) return CUDA_SUCCESS;
    CHECK(destroy_with_commands(&captured->object, &captured->commands));
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags)
{
    (void)flags;
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_object(graph));
    *executable = new_object(sizeof **executable);
    for (const Command *command = graph->commands.first; command; command = command->next)
        append_copy(&(*executable)->commands, command);
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_object(executable));
    CHECK(resolve_stream(&stream));
    for (const Command *command = executable->commands.first; command; command = command->next)
        CHECK(enqueue(stream, command));
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    return destroy_with_commands(&graph->object, &graph->commands);
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    return destroy_with_commands(&executable->object, &executable->commands);
}

/* Streams. */
#include "driver.h"

enum { PER_THREAD_HANDLE = 2 }; /* The two below it name the legacy stream. */

static CUstream new_stream(bool is_blocking)
{
    for (CUstream *link = &streams; *link;) {
        if ((*link)->object.is_live || (*link)->queue.first)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    CUstream stream = new_object(sizeof *stream);
    stream->is_blocking = is_blocking;
    stream->next = streams;
    return streams = stream;
}

static bool is_default(CUstream stream)
{
    return (uintptr_t)stream <= PER_THREAD_HANDLE;
}

/* All threads share one "per-thread" stream. */
CUresult resolve_stream(CUstream *stream)
{
    if (!is_default(*stream)) return check_object(*stream);
    CUcontext context = current_context();
    const bool is_per_thread = (uintptr_t)*stream == PER_THREAD_HANDLE;
    CUstream *own = is_per_thread ? &context->per_thread_stream : &context->legacy_stream;
    if (!*own) {
        *own = new_stream(is_per_thread);
        stand_in.live_objects--; /* No caller destroys it. */
    }
    *stream = *own;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    BEGIN_CALL(IN_CONTEXT);
    if (flags > CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
    *stream = new_stream(flags == CU_STREAM_DEFAULT);
    return CUDA_SUCCESS;
}

/* Its commands still run. */
CUresult cuStreamDestroy_v2(CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    if (is_default(stream)) return CUDA_ERROR_INVALID_HANDLE;
    CHECK(check_object(stream));
    destroy_object(&stream->object);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    BEGIN_CALL(is_default(stream) ? IN_CONTEXT : ANY_CONTEXT);
    *context = is_default(stream) ? current_context() : stream->object.context;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(resolve_stream(&stream));
    CHECK(forbid_in_capture(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    wait_for(end_of(stream));
    return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(resolve_stream(&stream));
    CHECK(forbid_in_capture(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    return poll_marker(end_of(stream));
}

typedef struct {
    Command command;
    const volatile uint32_t *word;
    uint32_t value;
} ValueWait;

static bool run_value_wait(Command *command)
{
    const ValueWait *wait = (ValueWait *)command;
    return (int32_t)(*wait->word - wait->value) >= 0;
}

/* With a word of pinned memory, a test holds a stream up for as long as it likes. */
CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr word, uint32_t value, unsigned flags)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    if (flags != CU_STREAM_WAIT_VALUE_GEQ || !is_mapped(address_of(word), sizeof value))
        return CUDA_ERROR_INVALID_VALUE;
    const ValueWait wait = {{.bytes = sizeof wait, .run = run_value_wait}, address_of(word), value};
    return enqueue(stream, &wait.command);
}

/* Copies and fills. With host memory that is not pinned, a copy waits for its stream, as the real
 * driver's may. */
#include "driver.h"

#include <string.h>

typedef struct {
    Command command;
    void *to;
    const void *from;
    size_t bytes;
} Copy;

static bool run_copy(Command *command)
{
    const Copy *copy = (Copy *)command;
    memcpy(copy->to, copy->from, copy->bytes);
    return true;
}

static CUresult copy_bytes(void *to, const void *from, size_t bytes, CUstream stream, bool waits)
{
    CHECK(resolve_stream(&stream));
    const Copy copy = {{.bytes = sizeof copy, .run = run_copy}, to, from, bytes};
    CHECK(enqueue(stream, &copy.command));
    if (!waits || stream->capture) return CUDA_SUCCESS;
    stand_in.waits++;
    wait_for(end_of(stream));
    return CUDA_SUCCESS;
}

static CUresult check_range(CUdeviceptr pointer, size_t bytes)
{
    return !bytes || is_mapped(address_of(pointer), bytes) ? CUDA_SUCCESS
                                                           : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_range(to, bytes));
    return copy_bytes(address_of(to), from, bytes, stream, !is_pinned(from));
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_range(from, bytes));
    return copy_bytes(to, address_of(from), bytes, stream, !is_pinned(to));
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_range(to, bytes));
    CHECK(check_range(from, bytes));
    return copy_bytes(address_of(to), address_of(from), bytes, stream, false);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(check_range(to, bytes));
    return copy_bytes(address_of(to), from, bytes, NULL, true);
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    CHECK(check_range(from, bytes));
    return copy_bytes(to, address_of(from), bytes, NULL, true);
}

typedef struct {
    Command command;
    uint32_t *words;
    size_t count;
    uint32_t value;
} Fill;

static bool run_fill(Command *command)
{
    const Fill *fill = (Fill *)command;
    for (size_t k = 0; k < fill->count; k++) fill->words[k] = fill->value;
    return true;
}

CUresult cuMemsetD32Async(CUdeviceptr words, unsigned value, size_t count, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    CHECK(check_range(words, count * sizeof value));
    if (words % sizeof value) return CUDA_ERROR_INVALID_VALUE;
    const Fill fill = {{.bytes = sizeof fill, .run = run_fill}, address_of(words), count, value};
    return enqueue(stream, &fill.command);
}

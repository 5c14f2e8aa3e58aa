/* In place of runtime/cuda, when NPR_WITH_CUDA is off. No context opens on CUDA, so the functions
 * that take an open one are never called. */
#include "base/sized_structs.h"
#include "nearpairs_cuda.h"
#include "runtime/cuda/cuda_runtime.h"
#include "runtime/left_out.h"

const unsigned char npr_cuda_iterator[] = "";

uint32_t npr_cuda_device_count(void)
{
    return 0;
}

npr_status npr_cuda_device_describe(uint32_t index, npr_device_info *info)
{
    (void)index;
    TRY(npr_check_struct(NULL, DEVICE_INFO, info));
    return NPR_ERROR_UNAVAILABLE;
}

npr_status npr_open_cuda(Engine *engine, const npr_context_options *options, void *const *stream)
{
    (void)options, (void)stream;
    return refuse_left_out(engine, "CUDA", "NPR_WITH_CUDA");
}

void npr_close_cuda(Engine *engine)
{
    (void)engine;
}

void npr_cuda_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                             uint64_t offset)
{
    (void)engine, (void)from, (void)bytes, (void)to, (void)offset;
}

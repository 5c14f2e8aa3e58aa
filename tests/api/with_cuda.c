#define _POSIX_C_SOURCE 200809L

#include "with_cuda.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

static void find_function(void *library, const char *name, void *member)
{
    void *function = dlsym(library, name);
    ck_assert_msg(function, "the driver has no %s", name);
    memcpy(member, &function, sizeof function);
}

const CallersDriver *driver(void)
{
    static CallersDriver functions;
    if (functions.cuInit) return &functions;
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    ck_assert_ptr_nonnull(library);
#define FIND(name, ...) find_function(library, #name, &functions.name);
    DRIVER_FUNCTIONS(FIND)
    CALLERS_FUNCTIONS(FIND)
    ck_assert_uint_eq(functions.cuInit(0), CUDA_SUCCESS);
    return &functions;
}

CUcontext current_cuda_context(void)
{
    CUcontext current = NULL;
    CU(cuCtxGetCurrent, &current);
    return current;
}

CUstream enter(const npr_context *context)
{
    CUstream stream = npr_cuda_context_stream(context);
    CUcontext its = NULL;
    CU(cuStreamGetCtx, stream, &its);
    CU(cuCtxPushCurrent_v2, its);
    return stream;
}

void leave(void)
{
    CU(cuCtxPopCurrent_v2, &(CUcontext){NULL});
}

static void *allocate(npr_context *context, size_t bytes)
{
    CUdeviceptr pointer = 0;
    enter(context);
    CU(cuMemAlloc_v2, &pointer, bytes);
    leave();
    return address_of(pointer);
}

static void release(npr_context *context, void *buffer)
{
    enter(context);
    CU(cuMemFree_v2, (uintptr_t)buffer);
    leave();
}

static void write_now(npr_context *context, void *buffer, size_t offset, const void *from,
                      size_t bytes)
{
    CUstream writer = NULL;
    enter(context);
    CU(cuStreamCreate, &writer, CU_STREAM_NON_BLOCKING);
    CU(cuMemcpyHtoDAsync_v2, (uintptr_t)buffer + offset, from, bytes, writer);
    CU(cuStreamSynchronize, writer);
    CU(cuStreamDestroy_v2, writer);
    leave();
}

static npr_status find_output(npr_search *search, device_output *output)
{
    npr_cuda_output o = {.size = sizeof o};
    const npr_status status = npr_cuda_search_output(search, &o);
    *output = (device_output){
        output->context, NULL,        o.capacity, o.summary,         o.pairs,  o.previous_slots,
        o.began,         o.ended,     o.offsets,  o.neighbours,      o.shifts, o.distances.float32,
        o.counts,        o.histogram, o.rebuilt,  o.vectors.float32, o.edge_i, o.edge_j,
        o.times.float32};
    return status;
}

static void read_output(const device_output *output, const void *array, void *to, size_t bytes)
{
    CUstream stream = enter(output->context);
    CU(cuMemcpyDtoHAsync_v2, to, (uintptr_t)array, bytes, stream);
    CU(cuStreamSynchronize, stream);
    leave();
}

/* A held stream waits for a word of pinned memory to reach a number. A thread writes that when it
 * is told to, or after a long time, so that a wrong wait fails its test and hangs no GPU. */
static struct {
    volatile uint32_t *word;
    uint32_t number;
    pthread_t keeper;
    sem_t is_told;
    bool was_forced;
} gate;

static void *keep_gate(void *unused)
{
    enum { PATIENCE_SECONDS = 20 };
    const struct timespec limit = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    gate.was_forced = sem_timedwait(&gate.is_told, &limit) != 0;
    *gate.word = gate.number;
    return unused;
}

/* The word is never freed, since that would wait for the device. */
static void make_gate(void)
{
    CUcontext primary = NULL;
    void *word = NULL;
    CU(cuDevicePrimaryCtxRetain, &primary, 0);
    CU(cuCtxPushCurrent_v2, primary);
    CU(cuMemAllocHost_v2, &word, sizeof *gate.word);
    leave();
    gate.word = word;
    *gate.word = 0;
}

static void hold(npr_context *context)
{
    if (!gate.word) make_gate();
    CUstream stream = enter(context);
    gate.number++;
    CU(cuStreamWaitValue32_v2, stream, (uintptr_t)gate.word, gate.number, CU_STREAM_WAIT_VALUE_GEQ);
    leave();
    sem_init(&gate.is_told, false, 0);
    ck_assert_int_eq(pthread_create(&gate.keeper, NULL, keep_gate, NULL), 0);
}

static void let_go(void)
{
    sem_post(&gate.is_told);
    pthread_join(gate.keeper, NULL);
    sem_destroy(&gate.is_told);
    ck_assert_msg(!gate.was_forced, "a call waited for a stream that was held up");
}

static void finish(npr_context *context)
{
    CUstream stream = enter(context);
    CU(cuStreamSynchronize, stream);
    leave();
}

const device_api cuda_api = {allocate,    release, write_now, find_output,
                             read_output, hold,    let_go,    finish};

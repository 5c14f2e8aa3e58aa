/* What every call does: locking, checking the thread's context, and failing when a test says so. */
#define _POSIX_C_SOURCE 200809L

#include "driver.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

StandIn stand_in = {.driver_version = 12080, .capability = 90, .has_memory_pools = true};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_initialised, is_forked;
static Object *objects;

static bool must_fail(const char *call)
{
    if (stand_in.calls_until_failure <= 0 || --stand_in.calls_until_failure) return false;
    stand_in.failed_call = call;
    return true;
}

bool stand_in_must_fail(const char *call)
{
    pthread_mutex_lock(&lock);
    const bool fails = must_fail(call);
    pthread_mutex_unlock(&lock);
    return fails;
}

void stand_in_count_objects(long change)
{
    pthread_mutex_lock(&lock);
    stand_in.live_objects += change;
    pthread_mutex_unlock(&lock);
}

CUresult begin_call(const char *name, unsigned kind)
{
    pthread_mutex_lock(&lock);
    if (!(kind & BEFORE_INIT) && (!is_initialised || is_forked)) return CUDA_ERROR_NOT_INITIALIZED;
    CUcontext context = current_context();
    if (kind & IN_CONTEXT) {
        if (!context) return CUDA_ERROR_INVALID_CONTEXT;
        if (!context->references) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
        if (context->sticky_error && !(kind & RELEASES)) return context->sticky_error;
    }
    if (!(kind & RELEASES) && must_fail(name)) {
        if (context && stand_in.failure_is_sticky) context->sticky_error = stand_in.failure;
        return stand_in.failure;
    }
    if (!(kind & WAITS)) return CUDA_SUCCESS;
    stand_in.waits++;
    return forbid_in_any_capture();
}

void end_call(const CUresult *refusal)
{
    (void)refusal;
    expose_memory(NO_DEVICE);
    pthread_mutex_unlock(&lock);
}

void pause_call(void)
{
    end_call(NULL);
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    pthread_mutex_lock(&lock);
}

void die(const char *reason)
{
    fprintf(stderr, "The stand-in for CUDA stops: %s.\n", reason);
    abort();
}

void *new_object(size_t bytes)
{
    Object *object = calloc(1, bytes);
    if (!object) die("the host is out of memory");
    *object = (Object){objects, current_context(), true};
    stand_in.live_objects++;
    return objects = object;
}

void destroy_object(Object *object)
{
    object->is_live = false;
    stand_in.live_objects--;
}

CUresult check_object(const void *handle)
{
    const Object *object = handle;
    if (!object) return CUDA_ERROR_INVALID_HANDLE;
    if (!object->is_live) die("a handle is used after it was destroyed");
    return object->context == current_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static void note_fork(void)
{
    is_forked = true;
    pthread_mutex_init(&lock, NULL);
}

CUresult cuInit(unsigned flags)
{
    BEGIN_CALL(BEFORE_INIT);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    if (is_forked) return CUDA_ERROR_NOT_INITIALIZED;
    if (visible && !*visible) return CUDA_ERROR_NO_DEVICE;
    if (!is_initialised) pthread_atfork(NULL, NULL, note_fork);
    is_initialised = true;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = stand_in.driver_version;
    return CUDA_SUCCESS;
}

#define NAME_IF_SAME(constant, value)                                                              \
    if (error == (value)) *name = #constant;

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = NULL;
    NAME_IF_SAME(CUDA_SUCCESS, CUDA_SUCCESS)
    NAME_IF_SAME(CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE)
    NAME_IF_SAME(CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY)
    NAME_IF_SAME(CUDA_ERROR_NOT_READY, CUDA_ERROR_NOT_READY)
    CALLERS_ERRORS(NAME_IF_SAME)
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

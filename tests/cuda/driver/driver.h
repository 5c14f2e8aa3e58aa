/* A stand-in for the CUDA driver, which runs kernels on the CPU. It allows no more than the real
 * one promises, so that a caller's mistake shows every time:
 *
 * - A stream's commands run only when a call waits for them or polls them.
 * - A stream, event or module can be used only while its own context is current.
 * - Device memory faults when host code touches it, once it is freed, or well past its end.
 * - Fresh memory holds no zeros.
 * - A wait, poll or allocation during a capture spoils it.
 * - A barrier that some threads miss, or a destroyed handle, aborts with the reason.
 *
 * NEARPAIRS_TEST_TUNING=group_size=64,team_groups=8 makes long runs on it shorter. */
#ifndef TESTS_DRIVER_H
#define TESTS_DRIVER_H

#include "../machine.h"
#include "exports.h"

enum { DEVICE_COUNT = 2, NO_DEVICE = -1, POISON = 0xA5 };
#define DEVICE_BYTES ((size_t)4 << 30)

/* ---- calls.c: what every call does ---- */

typedef enum {
    ANY_CONTEXT = 0,
    IN_CONTEXT = 1, /* One must be current, and have no sticky error. */
    RELEASES = 2,   /* It is never made to fail, and works in spite of a sticky error. */
    WAITS = 4,      /* It may wait for the device, which a capture forbids. */
    BEFORE_INIT = 8
} CallKind;

CUresult begin_call(const char *name, unsigned kind);
void end_call(const CUresult *refusal);

/* Begins each function of the API, and holds the one lock until it returns. */
#define BEGIN_CALL(kind)                                                                           \
    __attribute__((cleanup(end_call))) const CUresult refusal = begin_call(__func__, kind);        \
    if (refusal) return refusal

#define CHECK(call)                                                                                \
    do {                                                                                           \
        const CUresult error_ = (call);                                                            \
        if (error_) return error_;                                                                 \
    } while (0)

/* Lets other threads make calls for a moment. */
void pause_call(void);

/* For a mistake that the real driver would answer with a hang or with undefined behaviour. */
_Noreturn void die(const char *reason);

/* What a handle points at begins with this. None is ever freed, so a stale handle is caught. */
typedef struct Object {
    struct Object *next;
    CUcontext context;
    bool is_live;
} Object;

/* It is zeroed, and belongs to the current context. */
void *new_object(size_t bytes);
void destroy_object(Object *object);

/* Refuses what is NULL, destroyed, or of another context than the current one. */
CUresult check_object(const void *handle);

/* ---- contexts.c ---- */

struct CUctx_st {
    CUdevice device;
    int references;
    CUresult sticky_error;
    CUstream legacy_stream, per_thread_stream;
};

CUcontext current_context(void);

/* ---- queues.c: the commands of streams ---- */

/* Each kind of command begins with this, and can be copied byte by byte. */
typedef struct Command {
    struct Command *next;
    size_t bytes;
    bool (*run)(struct Command *command); /* False if it is not yet over. */
} Command;

typedef struct {
    Command *first, *last;
} Queue;

struct CUstream_st {
    Object object;
    CUstream next;
    bool is_blocking; /* It takes turns with the legacy stream. */
    Queue queue;
    uint64_t queued, polled, done; /* Counts of commands. */
    CUgraph capture;
};

/* The first `commands` of a stream. A zeroed one is over. */
typedef struct {
    CUstream stream;
    uint64_t commands;
} Marker;

static inline Marker end_of(CUstream stream)
{
    return (Marker){stream, stream->queued};
}

static inline bool is_over(Marker marker)
{
    return !marker.stream || marker.stream->done >= marker.commands;
}

extern CUstream streams; /* Those that are live or have commands left. */

void append_copy(Queue *queue, const Command *command);
void clear_queue(Queue *queue);

/* Adds a copy to the stream or, during a capture, to its graph. */
CUresult enqueue(CUstream stream, const Command *command);
CUresult enqueue_wait(CUstream stream, Marker marker);

/* A long command asks this as it goes, and then returns false. */
bool is_out_of_time(void);

/* CUDA_SUCCESS or CUDA_ERROR_NOT_READY. */
CUresult poll_marker(Marker marker);
void wait_for(Marker marker);
void wait_for_context(CUcontext context);

/* ---- streams.c ---- */

/* Replaces the handle of a default stream with the current context's, and checks any other. */
CUresult resolve_stream(CUstream *stream);

/* ---- graphs.c ---- */

CUresult capture_command(CUgraph graph, const Command *command);

/* Spoils the stream's capture and returns the error, if it has one. */
CUresult forbid_in_capture(CUstream stream, CUresult error);

/* The same for every capture that is not in the relaxed mode, unless this thread is. */
CUresult forbid_in_any_capture(void);

/* ---- memory.c ---- */

/* Makes this device's memory, and no other's, accessible. */
void expose_memory(CUdevice device);

/* The bytes must be within one allocation that the current context's device can use. */
bool is_mapped(const void *address, size_t bytes);
bool is_pinned(const void *address);

static inline void *address_of(CUdeviceptr pointer)
{
    return (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
}

/* ---- blocks.c ---- */

enum { MOST_THREADS = 1024 };

extern Machine machine;

/* Runs the block that `machine` names. `threads` is whole warps. */
void run_block(const Kernel *kernel, void *const *arguments, unsigned threads);

#endif

/* A runtime allocates and copies buffers, launches kernels over groups, and records and waits for
 * events. It knows no algorithm. There is one each for the host, which is the C path, for OpenCL
 * and for CUDA. */
#ifndef NPR_RUNTIME_H
#define NPR_RUNTIME_H

#include "base/message.h"
#include "base/shape_source.h"
#include "parameters.h"
#include "programs/kernel_lists.h"
#include "stage_times.h"
#include "tuning.h"

typedef enum {
    MEMORY_WORKING, /* For kernels. */
    MEMORY_STAGING, /* On the host, for transfers to and from a device. */
    MEMORY_KINDS
} MemoryKind;

typedef struct {
    uint64_t of[MEMORY_KINDS];
} Bytes;

/* A zeroed buffer is empty. */
typedef struct {
    void *host;   /* NULL if it is only on a device. */
    void *handle; /* The device's name for it, a cl_mem or a CUDA pointer. NULL on the C path. */
    uint64_t bytes;
    MemoryKind kind;
} Buffer;

/* What stands for the buffer in a kernel's arguments. NULL if it is empty. */
static inline void *address_of(const Buffer *buffer)
{
    return buffer->handle ? buffer->handle : buffer->host;
}

/* A place in a device's queue. A zeroed event is over. */
typedef struct {
    void *handle; /* Such as a cl_event. */
    uint64_t commands;
} Event;

/* See kernels/programs/kernel_lists.h. */
typedef enum {
    PROGRAM_COMMON,
    PROGRAM_GRID,
    PROGRAM_ROWS,
    PROGRAM_BVH,
    PROGRAM_NEIGHBOURHOODS,
    PROGRAM_GHOSTS,
    PROGRAM_SWEPT,
    PROGRAM_KINDS
} ProgramKind;

#define AS_KERNEL_ID(name, FAMILY) KERNEL_##name,
typedef enum { ALL_KERNELS(AS_KERNEL_ID) KERNEL_COUNT } KernelId;

typedef struct Engine Engine;

/* What a sequence of commands shares. The first error is kept and the later commands are skipped,
 * so that a stage lists its launches and nothing else, and checks once at its end. */
typedef struct Chain {
    Engine *engine;
    KernelVariant variant;
    StageTimes *times; /* Each command's time is added to its stage here, unless this is NULL. */
    npr_stage stage;
} Chain;

/* The bytes of a caller's buffer that kernels will read. */
typedef struct {
    uint64_t begin, end, alignment;
} Extent;

/* A device only queues its commands. The host runs them at once, so its events are always over. */
typedef struct {
    /* Fills in the buffer, whose size and kind are set. */
    npr_status (*allocate)(Engine *engine, Buffer *buffer);
    /* Queued commands may still use the buffer. */
    void (*release)(Engine *engine, Buffer *buffer);

    /* Makes the kernels of a program, and of the common one, ready to launch. It may lower the
     * tuning's group size, so call it before working out any launch's size. */
    npr_status (*prepare)(Engine *engine, ProgramKind program, KernelVariant variant);
    /* `arguments` is the struct of the kernel's family. */
    void (*launch)(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments);
    /* `from` is in use until the next event is over. */
    void (*write)(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
                  const void *from);
    /* `to` is in use until the next event is over. It may be the buffer's own host memory. */
    void (*read)(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes, void *to);
    /* Reports the chain's first error. After one, the queue is empty or the device is lost. */
    npr_status (*end_chain)(Engine *engine);

    /* Moves the event to the end of the queue, and starts the device. */
    npr_status (*record)(Engine *engine, Event *event);
    /* Without `blocks`, NPR_PENDING if the event is not over. */
    npr_status (*wait)(Engine *engine, const Event *event, bool blocks);
    void (*release_event)(Engine *engine, Event *event);
    /* Waits for the whole queue. An error here harms no result, and comes back if it lasts. */
    void (*drain)(Engine *engine);

    /* Only a device has the rest. */

    /* As `prepare`, and also has the driver compile what it would leave until a first launch. */
    npr_status (*prepare_fully)(Engine *engine, ProgramKind program, KernelVariant variant);
    /* Starts the device, and ends the chain. */
    npr_status (*flush)(Engine *engine);
    /* Makes later commands wait for `count` events of the caller's. Only OpenCL has it. */
    npr_status (*queue_after)(Engine *engine, uint32_t count, const void *events);
    /* Refuses a buffer of the caller's that is not the device's, or is too short. */
    npr_status (*check_buffer)(Engine *engine, void *handle, Extent extent);
    /* True if commands go into a graph, and do not run. NULL if the runtime has no graphs. */
    bool (*is_capturing)(Engine *engine);
} Runtime;

#define PAGE_BYTES 4096 /* Devices that work in host memory want whole pages and cache lines. */
#define CACHE_LINE_BYTES 64

/* An open runtime, with its memory budget and its message. It begins a page, so that a device can
 * read `cancels` in place. */
struct Engine {
    union {
        Cancels cancels;
        char cancels_line[CACHE_LINE_BYTES];
    };
    Buffer cancels_buffer; /* How kernels see that count. */
    const Runtime *runtime;
    void *device;            /* A device runtime's own state, */
    void *queue;             /* its queue or stream, */
    TimedCommands *timed;    /* and the commands there that are being timed. */
    bool is_capturing;       /* During a call whose commands go into a graph. */
    struct Workers *workers; /* The host runtime's threads. NULL if it has one. */
    Lock query_lock;         /* Held by a single query while it builds a set's BVHs. */
    npr_device_info info;
    Tuning tuning;
    npr_allocator allocator;
    uint64_t memory_limit;          /* UINT64_MAX if there is none. */
    Bytes memory_held;              /* By buffers. */
    uint64_t generations;           /* Of indexes and Verlet lists, so far. */
    KernelVariant variant_if_empty; /* Whose programs search sets with no shapes. */
    Message message;
};

/* `engine` may be NULL, and then a failure has no message. */
static inline Message *message_of(Engine *engine)
{
    return engine ? &engine->message : NULL;
}

#define FAIL(engine, status, ...) FAIL_WITH(message_of(engine), status, __VA_ARGS__)

static inline bool is_on_device(const Engine *engine)
{
    return engine->info.backend != NPR_BACKEND_CPU;
}

static inline npr_status refuse_in_capture(Engine *engine, const char *action)
{
    if (!engine->is_capturing) return NPR_OK;
    return FAIL(
        engine, NPR_ERROR_ARGUMENT,
        "the stream is being captured, and this frame has to %s: first run it outside the capture",
        action);
}

static inline bool needs_staging(const Engine *engine)
{
    return is_on_device(engine) && !engine->tuning.zero_copy;
}

#endif

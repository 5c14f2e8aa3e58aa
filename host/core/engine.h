/* The one interface between the API's objects and a backend, and what the core lends to both. */
#ifndef NPR_ENGINE_H
#define NPR_ENGINE_H

#include "layout.h"
#include "nearpairs.h"
#include "source.h"
#include "tuning.h"

#define MESSAGE_BYTES 16384 /* Room for a compiler's log. */

typedef enum {
    MEMORY_WORKING, /* For the stages. */
    MEMORY_STAGING, /* On the host, for transfers to and from a device. */
    MEMORY_KINDS
} MemoryKind;

typedef struct {
    uint64_t of[MEMORY_KINDS];
} Bytes;

/* A zeroed buffer is empty. */
typedef struct {
    void *host;   /* NULL if it is only on a device. */
    void *handle; /* A cl_mem; NULL on the C path. */
    uint64_t bytes;
    MemoryKind kind;
} Buffer;

/* A place in a device's queue. Zeroed, it has been reached. */
typedef struct {
    void *event; /* A cl_event. */
    uint64_t commands;
} Fence;

/* What a backend keeps for one set. */
typedef struct {
    Layout layout;
    Buffer arrays[ARRAY_COUNT];
    Fence fence;                      /* After the last command that reads ARRAY_INPUT. */
    double stage_ms[NPR_STAGE_SLOTS]; /* Backends add to these, as to a task's. */
    uint64_t padded_edition;          /* Differs for every index of padded shapes; else zero. */
    bool is_broken;                   /* Building the index again has failed. */
    bool lacks_rows;                  /* ARRAY_BY_ROW is older than ARRAY_CURRENT. */
    uint32_t rest;                    /* The updates for which it still does without its margin. */
} Workspace;

static inline uint32_t count_of(const Workspace *work)
{
    return work->layout.frame.count;
}

/* An empty buffer if this frame has no such array, though an earlier one may have left it. */
static inline const Buffer *array_in_use(const Workspace *work, Array array)
{
    static const Buffer empty;
    return work->layout.bytes[array] ? &work->arrays[array] : &empty;
}

/* Of an array that holds the set's shapes by row. */
static inline Source source_in(const Workspace *work, Array array)
{
    const Buffer *buffer = &work->arrays[array];
    Source source = {
        .count = count_of(work), .form = work->layout.form, .on_device = buffer->handle};
    for (size_t c = 0; c < components_of(source.form); c++) {
        const size_t offset = c * real_bytes(source.form);
        source.columns[c] = (Column){buffer->handle ? NULL : (char *)buffer->host + offset,
                                     buffer->handle, offset, shape_bytes(source.form)};
    }
    return source;
}

/* One attempt of a search. Within one set, `sets` has that set twice. */
typedef struct {
    Workspace *sets[2];
    Pass pass;
    Buffer pairs;
    const Buffer *tally;
    double stage_ms[NPR_STAGE_SLOTS];
} Task;

static inline bool has_two_sets(const Task *task)
{
    return task->pass.side != SIDE_WITHIN;
}

/* What it takes to sort two-word items, which begin and end in `pairs`. */
typedef struct {
    const Buffer *pairs, *spare, *counts;
    const Buffer *tally; /* Says how many there are. If it is empty, there are `room`. */
    uint32_t room;
    Passes each_word;
} PairSort;

typedef struct {
    const Buffer *buffer;
    LedgerLayout layout;
} LedgerBuffer;

/* What it takes to compare a frame with the one before. */
typedef struct {
    LedgerBuffer now, then;
    const Buffer *previous_slots, *began, *ended;
} Events;

/* What it takes to make lists, shifts and distances. Buffers that are not wanted are empty. */
typedef struct {
    const Buffer *shapes[2]; /* By row. */
    const Buffer *shifts, *distances;
    ListLayout lists;
    const Buffer *counters, *offsets, *neighbours;
    PairSort sort;
} Details;

/* What a scan of padded shapes has left. */
typedef struct {
    const Buffer *candidates, *tally;
    uint32_t room;
} Kept;

typedef struct Engine Engine;

/* A device only queues its work. The C path does it at once, so its fences are always reached. */
typedef struct {
    /* Fills in the buffer, whose size and kind are set. */
    npr_status (*allocate)(Engine *engine, Buffer *buffer);
    /* Queued commands may still use the buffer. */
    void (*release)(Engine *engine, Buffer *buffer);
    /* `stage_ms` may be NULL, and `to` the buffer's own host memory. */
    npr_status (*read)(Engine *engine, double *stage_ms, const Buffer *from, uint64_t offset,
                       uint64_t bytes, void *to);

    /* Every stage from the upload to the cell starts. */
    npr_status (*build)(Engine *engine, Workspace *work, const Source *source);
    /* The buffer that will hold the sorted rows. The next call reports any error. */
    const Buffer *(*list_rows)(Engine *engine, Workspace *work);
    npr_status (*scan)(Engine *engine, Task *task);
    npr_status (*order)(Engine *engine, Task *task, PairSort sort);
    npr_status (*compare)(Engine *engine, Task *task, const Events *events);
    /* Copies ARRAY_SHAPES or ARRAY_CURRENT into the order of the rows. */
    npr_status (*unsort)(Engine *engine, Task *task, const Workspace *work, Array from,
                         const Buffer *to);
    npr_status (*describe)(Engine *engine, Task *task, const Details *details);

    /* With a margin, these two replace `build`. The first copies the shapes to ARRAY_BY_ROW or,
     * with `compare`, to ARRAY_CURRENT, checking them against the index. The second indexes
     * ARRAY_BY_ROW. */
    npr_status (*track)(Engine *engine, Workspace *work, const Source *source, bool compare);
    npr_status (*rebuild)(Engine *engine, Workspace *work, bool padded);
    /* This replaces `scan`. */
    npr_status (*sift)(Engine *engine, Task *task, Kept kept);

    /* Moves the fence to the end of the queue, and starts the device. */
    npr_status (*mark)(Engine *engine, Fence *fence);
    /* Without `wait`, NPR_PENDING if the device is not there yet. */
    npr_status (*reach)(Engine *engine, const Fence *fence, bool wait);
    void (*forget)(Engine *engine, Fence *fence);
    /* Waits for the whole queue. An error here harms no result, and comes back if it lasts. */
    void (*drain)(Engine *engine);

    /* Only a device has this. Later commands follow the `count` cl_event values. */
    npr_status (*follow)(Engine *engine, uint32_t count, const void *events);
} Backend;

struct Engine {
    const Backend *backend;
    void *device; /* The OpenCL backend's own state, and its queue. */
    void *queue;
    npr_device_info info;
    Tuning tuning;
    npr_allocator allocator;
    uint64_t memory_limit; /* UINT64_MAX if there is none. */
    Bytes memory_held;     /* By buffers. */
    uint64_t editions;
    char message[MESSAGE_BYTES];
};

static inline bool needs_staging(const Engine *engine)
{
    return engine->queue && !engine->tuning.zero_copy;
}

/* Each sets the engine's backend, info and tuning. `queue` is the caller's, or NULL. */
npr_status npr_open_cpu(Engine *engine, const npr_context_options *options);
npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue);

/* Also undoes an opening that failed part-way. */
void npr_close_opencl(Engine *engine);

/* Sets the message. */
#if defined(__MINGW32__) && !defined(__clang__)
__attribute__((format(gnu_printf, 2, 3)))
#elif defined(__GNUC__)
__attribute__((format(printf, 2, 3)))
#endif
void npr_explain(Engine *engine, const char *format, ...);

#define FAIL(engine, status, ...) (npr_explain(engine, __VA_ARGS__), (status))

/* Returns from the calling function on failure. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        npr_status tried = (call);                                                                 \
        if (tried != NPR_OK) return tried;                                                         \
    } while (0)

#endif

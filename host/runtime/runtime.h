/* The one interface between the API's objects and a backend, and what the core lends to both. */
#ifndef NPR_RUNTIME_H
#define NPR_RUNTIME_H

#include "pipeline/layout.h"
#include "nearpairs.h"
#include "sinks/sink.h"
#include "base/shape_source.h"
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
} Event;

/* What a backend keeps for one set. */
typedef struct {
    Layout layout;
    Buffer arrays[ARRAY_COUNT];
    Event event;                      /* After the last command that reads ARRAY_INPUT. */
    double stage_ms[NPR_STAGE_SLOTS]; /* Backends add to these, as to a task's. */
    uint64_t padded_generation;          /* Differs for every index of padded shapes; else zero. */
    bool is_broken;                   /* Building the index again has failed. */
    bool lacks_rows;                  /* ARRAY_BY_ROW is older than ARRAY_CURRENT. */
    uint32_t rest;                    /* The updates for which it still does without its margin. */
} Index;

static inline uint32_t count_of(const Index *index)
{
    return index->layout.frame.count;
}

/* An empty buffer if this frame has no such array, though an earlier one may have left it. */
static inline const Buffer *array_in_use(const Index *index, Array array)
{
    static const Buffer empty;
    return index->layout.bytes[array] ? &index->arrays[array] : &empty;
}

static inline Column column_in(const Buffer *buffer, size_t offset, size_t stride)
{
    const bool is_on_host = buffer->host && !buffer->handle;
    return (Column){is_on_host ? (char *)buffer->host + offset : NULL, buffer->handle, offset,
                    stride};
}

/* These two are for buffers in the order of the rows. An empty one leaves the columns absent. */
static inline void point_at_shapes(Source *source, const Buffer *shapes)
{
    source->on_device = shapes->handle;
    for (size_t c = 0; c < components_of(source->variant); c++)
        source->columns[c] =
            column_in(shapes, c * real_bytes(source->variant), shape_bytes(source->variant));
}

static inline void point_at_tags(Source *source, const Buffer *tags)
{
    for (size_t k = LABEL_CATEGORY; k <= LABEL_GROUP; k++)
        source->labels[k] = column_in(tags, k * sizeof(uint32_t), sizeof(Tag));
}

/* Of an array that holds the set's shapes by row. */
static inline Source source_in(const Index *index, Array array)
{
    Source source = {
        .count = count_of(index), .variant = index->layout.variant, .space = index->layout.space};
    point_at_shapes(&source, &index->arrays[array]);
    return source;
}

/* See fallback.h. */
typedef struct {
    npr_set *set;            /* Whose tree it is. NULL if the task cannot fall back. */
    Index *index, *bvh; /* Once the tree is built, a walk takes it for that set's index. */
    uint64_t added_bytes;    /* What the set's memory has grown by since the submit. */
} Fallback;

/* One attempt of a search. Within one set, `sets` has that set twice. For a batch, it has the
 * queries and then the tree. */
typedef struct {
    Index *sets[2];
    Pass pass;
    bool walks;      /* In place of a grid's scan, one side looks into the other's tree: */
    uint32_t looker; /* this one. */
    QuerySpec spec;
    Fallback fallback;
    uint32_t holes; /* Removed rows, which the indexes hold as invalid entities. */
    Buffer pairs;
    const Buffer *counters;
    const Cancels *cancels; /* The engine's. */
    double stage_ms[NPR_STAGE_SLOTS];
} Task;

/* For work on the host. */
static inline Output output_of(const Task *task, Pass pass)
{
    return (Output){task->pairs.host, task->counters->host, pass, task->cancels};
}

static inline bool is_task_cancelled(const Task *task)
{
    return atomic_load(task->cancels) > task->pass.cancels;
}

static inline bool has_two_sets(const Task *task)
{
    return task->pass.side != SIDE_WITHIN;
}

static inline bool has_queries(const Task *task)
{
    return task->spec.kind != QUERY_PAIRS;
}

#define MAX_FOREST_LEVELS 10

/* The trees that a single query looks into: see tiers.h. */
typedef struct {
    const Index *base, *forest;
    uint32_t tier_count;
    const uint8_t *locations; /* NULL if the base has every entity. */
} ForestView;

/* What it takes to sort two-word items, which begin and end in `pairs`. */
typedef struct {
    const Buffer *pairs, *spare, *counts;
    const Buffer *counters; /* Says how many there are. If it is empty, there are `room`. */
    uint32_t room;
    Passes each_word;
} PairSort;

typedef struct {
    const Buffer *buffer;
    CacheLayout layout;
} CacheBuffer;

/* What it takes to compare a frame with the one before. */
typedef struct {
    CacheBuffer now, then;
    const Buffer *previous_slots, *began, *ended;
} Events;

/* What it takes to make lists, shifts and distances. Buffers that are not wanted are empty. */
typedef struct {
    const Buffer *shapes[2]; /* By row. */
    const Buffer *shifts, *distances;
    ListLayout lists;
    const Buffer *cursors, *offsets, *neighbours;
    PairSort sort;
} Details;

/* What a scan of padded shapes has left. */
typedef struct {
    const Buffer *candidates, *counters;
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

    /* Only a device has this. `from` is in use until the next fence is reached. */
    npr_status (*write)(Engine *engine, const Buffer *to, uint64_t bytes, const void *from);

    /* Every stage from the upload to the cell starts or the nodes. */
    npr_status (*build)(Engine *engine, Index *index, const Source *source);
    /* The buffer that will hold the sorted rows. NULL if its kernel cannot be built; the next call
     * reports any other error. */
    const Buffer *(*list_rows)(Engine *engine, Index *index);
    npr_status (*scan)(Engine *engine, Task *task);
    npr_status (*walk)(Engine *engine, Task *task);
    npr_status (*order)(Engine *engine, Task *task, PairSort sort);
    npr_status (*compare)(Engine *engine, Task *task, const Events *events);
    /* Copies ARRAY_SHAPES or ARRAY_CURRENT into the order of the rows. */
    npr_status (*unsort)(Engine *engine, double *stage_ms, const Index *index, Array from,
                         const Buffer *to);
    npr_status (*describe)(Engine *engine, Task *task, const Details *details);
    /* The distances of a batch's lists. */
    npr_status (*measure)(Engine *engine, Task *task, const Details *details);

    /* Only the C path has these three. The first builds a tree of the rows that its items name. The
     * second returns the number of hits. The third notes in the plan what is wrong with a shape. */
    void (*build_tier)(Engine *engine, Index *index, const Column *columns);
    uint64_t (*ask)(Engine *engine, const ForestView *view, QuerySpec spec, const void *record,
                    npr_hit *hits, uint64_t capacity);
    void (*admit)(Engine *engine, KernelVariant variant, Plan *plan, const void *shape, uint32_t row);

    /* With a margin, these two replace `build`. The first copies the shapes to ARRAY_BY_ROW or,
     * with `compare`, to ARRAY_CURRENT, checking them against the index. The second indexes
     * ARRAY_BY_ROW. */
    npr_status (*track)(Engine *engine, Index *index, const Source *source, bool compare);
    npr_status (*rebuild)(Engine *engine, Index *index, bool with_skin);
    /* This replaces `scan`. */
    npr_status (*sift)(Engine *engine, Task *task, Kept kept);

    /* Moves the fence to the end of the queue, and starts the device. */
    npr_status (*mark)(Engine *engine, Event *event);
    /* Without `wait`, NPR_PENDING if the device is not there yet. */
    npr_status (*reach)(Engine *engine, const Event *event, bool wait);
    void (*forget)(Engine *engine, Event *event);
    /* Waits for the whole queue. An error here harms no result, and comes back if it lasts. */
    void (*drain)(Engine *engine);

    /* Only a device has this. Later commands follow the `count` cl_event values. */
    npr_status (*follow)(Engine *engine, uint32_t count, const void *events);
} Backend;

#define PAGE_BYTES 4096 /* Devices that work in host memory want whole pages and cache lines. */
#define CACHE_LINE_BYTES 64

/* It begins a page, so that a device can read `cancels` in place. */
struct Engine {
    union {
        Cancels cancels;
        char cancels_line[CACHE_LINE_BYTES];
    };
    const Backend *backend;
    void *device; /* The OpenCL backend's own state, and its queue. */
    void *queue;
    npr_device_info info;
    Tuning tuning;
    npr_allocator allocator;
    uint64_t memory_limit; /* UINT64_MAX if there is none. */
    Bytes memory_held;     /* By buffers. */
    uint64_t generations;
    char message[MESSAGE_BYTES];
};

static inline bool needs_staging(const Engine *engine)
{
    return engine->queue && !engine->tuning.zero_copy;
}

/* Each sets the engine's backend, info and tuning. `queue` is the caller's, or NULL. */
npr_status npr_open_cpu(Engine *engine, const npr_context_options *options);
npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue);

/* Likewise for the strongest GPU that works. With none, it succeeds and leaves the engine without a
 * device. Either way, the message names the GPUs that it passed over. */
npr_status npr_open_gpu(Engine *engine, const npr_context_options *options);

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

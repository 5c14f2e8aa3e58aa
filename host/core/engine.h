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
    MEMORY_STAGING  /* On the host, for transfers to and from a device. */
} MemoryKind;

/* A zeroed buffer is empty. */
typedef struct {
    void *host;   /* NULL if it is only on a device. */
    void *handle; /* A cl_mem; NULL on the C path. */
    uint64_t bytes;
    MemoryKind kind;
} Buffer;

/* What a backend keeps for one set. */
typedef struct {
    Layout layout;
    Buffer arrays[ARRAY_COUNT];
    double stage_ms[NPR_STAGE_SLOTS]; /* Backends add to these. */
} Workspace;

/* What it takes to sort pairs, which begin and end in `pairs`. */
typedef struct {
    const Buffer *pairs, *spare, *counts;
    uint32_t count;
} PairSort;

typedef struct Engine Engine;

/* Counts are never zero. Only `build` returns with work still queued. */
typedef struct {
    /* Fills in the buffer, whose size and kind are set. */
    npr_status (*allocate)(Engine *engine, Buffer *buffer);
    void (*release)(Engine *engine, Buffer *buffer);
    /* Every stage from the upload to the cell starts. */
    npr_status (*build)(Engine *engine, Workspace *work, const Source *source);
    npr_status (*read_rows)(Engine *engine, Workspace *work, uint32_t *rows);
    npr_status (*scan)(Engine *engine, Workspace *work, Pass pass, const Buffer *pairs,
                       Tally *tally);
    npr_status (*order)(Engine *engine, Workspace *work, PairSort sort);
    /* Only a device has the last two. `to` may be the buffer's own host memory. */
    npr_status (*download)(Engine *engine, Workspace *work, const Buffer *pairs, uint32_t count,
                           npr_pair *to);
    void (*close)(Engine *engine);
} Backend;

struct Engine {
    const Backend *backend;
    void *device; /* The OpenCL backend's own state, and its queue. */
    void *queue;
    npr_device_info info;
    Tuning tuning;
    npr_allocator allocator;
    uint64_t memory_limit; /* UINT64_MAX if there is none. */
    uint64_t memory_held;  /* By buffers. */
    char message[MESSAGE_BYTES];
};

/* Each sets the engine's backend, info and tuning. `queue` is the caller's, or NULL. */
npr_status npr_open_cpu(Engine *engine, const npr_context_options *options);
npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue);

/* Sets the message. */
#ifdef __GNUC__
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

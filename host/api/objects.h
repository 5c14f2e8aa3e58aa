/* The API's objects. */
#ifndef NPR_OBJECTS_H
#define NPR_OBJECTS_H

#include "pipeline/search_state.h"
#include "pipeline/set.h"

struct npr_context {
    Engine engine;
    bool is_open;
    bool may_leave_device;        /* The caller asked for no backend, device or queue. */
    npr_context_options for_host; /* What the caller asked of the C path, should it move there. */
    npr_set *sets;                /* Those not yet destroyed. */
    npr_search *searches;
    npr_history *histories;
    npr_set *own_set; /* For npr_find_pairs. */
    npr_search *own_search;
};

struct npr_search {
    npr_context *context;
    npr_search *next;
    SearchState state;
    struct Ghosts *ghosts;                         /* NULL unless it has ever needed them. */
    Index queries;                                 /* The queries of a batch. */
    uint64_t other_set_bytes, other_staging_bytes; /* What its sets hold that it does not use. */
    npr_search *helpers[2];                        /* See row_copies.h. */
    bool is_uncollected; /* The caller has yet to take its result, which may be ready. */
};

typedef struct {
    npr_backend backend;
    void *handle; /* A cl_command_queue or a CUstream. */
} CallersQueue;

/* The two halves of creating a context. `queue` may be NULL. */
npr_status npr_new_context(const npr_context_options *options, npr_context **context);
npr_status npr_open_context(npr_context *context, const npr_context_options *given,
                            const CallersQueue *queue);

/* Refuses float64 shapes on a device without the type, unless the context can use the C path. */
npr_status npr_admit_variant(npr_context *context, const Source *source);

/* Refuses NULL, and a context whose creation failed, which keeps that message. */
static inline npr_status check_context(const npr_context *context)
{
    return context && context->is_open ? NPR_OK : NPR_ERROR_ARGUMENT;
}

void npr_destroy_helpers(npr_search *search);

/* Refuses a search that has no results on a device of this backend. */
npr_status npr_check_device_output(npr_search *search, npr_backend backend);

/* Refuses a set whose search has not yet given its result. */
npr_status npr_check_idle(npr_set *set);

/* Refuses a set whose last update failed or that has no index of its own, and builds a new one as
 * empty. */
npr_status npr_check_set(npr_set *set);

/* The same, and brings the index for pairs up to date with the set's edits. */
npr_status npr_ready_set(npr_set *set);

/* `what` is the subject of the message. */
npr_status npr_check_c_path(npr_set *set, const char *what);

/* Copies the request's queries, and readies the set's BVH. */
npr_status npr_prepare_batch(npr_search *search, npr_set *set, const npr_request *request,
                             Task *task);

#endif

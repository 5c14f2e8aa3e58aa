/* The API's objects. */
#ifndef NPR_OBJECTS_H
#define NPR_OBJECTS_H

#include "pipeline/search_state.h"
#include "edits.h"
#include "base/lattice.h"

struct npr_context {
    Engine engine;
    bool is_open;
    bool may_leave_device; /* The caller asked for no backend, device or queue. */
    npr_simd simd;         /* As the caller asked. */
    npr_set *sets;         /* Those not yet destroyed. */
    npr_search *searches;
    npr_history *histories;
    npr_set *own_set; /* For npr_find_pairs. */
    npr_search *own_search;
};

struct npr_set {
    npr_context *context;
    npr_set *next;
    npr_set_options options;
    enum { SET_NEW, SET_BUILT, SET_FAILED } state;
    Index index;  /* The index for pairs. */
    Index bvh;  /* For queries, unless that index is a tree of the shapes themselves. */
    Index *base; /* Whichever of the two answers them, or NULL if neither is up to date. */
    PackedSpace query_space; /* The space of that base: see lattice.h. */
    Index pair_bvh;     /* The fallback for pairs, if that space is not theirs. */
    bool has_pair_bvh;      /* It is up to date. */
    Edits edits;
    bool was_asked, was_paired; /* Since the last update. */
    bool is_for_queries;        /* Its latest frames have had only queries. */
    uint32_t patience;          /* How many more such frames it takes, since one had pairs. */
    uint32_t distrust;          /* Updates left in which its grid is expected to be wasteful. */
    bool was_audited;           /* Ever. */
};

struct npr_search {
    npr_context *context;
    npr_search *next;
    SearchState state;
    Index asked;                               /* The queries of a batch. */
    uint64_t other_set_bytes, other_staging_bytes; /* What its sets hold that it does not use. */
    bool is_uncollected; /* It may have finished, for a later search of its history. */
};

/* The two halves of creating a context. `queue` is the caller's cl_command_queue, or NULL. */
npr_status npr_new_context(const npr_context_options *options, npr_context **context);
npr_status npr_open_context(npr_context *context, const npr_context_options *given, void *queue);

/* Refuses float64 shapes if the device lacks the type, unless the context can move to the C path.
 */
npr_status npr_admit_variant(npr_context *context, const Source *source);

/* Refuses NULL, and a context whose creation failed, which keeps that message. */
static inline npr_status check_context(const npr_context *context)
{
    return context && context->is_open ? NPR_OK : NPR_ERROR_ARGUMENT;
}

/* Refuses a set whose search has not yet given its result. */
npr_status npr_check_idle(npr_set *set);

/* Refuses a set whose last update failed, and builds a new one as empty. */
npr_status npr_check_set(npr_set *set);

/* The same, and brings the index for pairs up to date with the set's edits. */
npr_status npr_ready_set(npr_set *set);

/* The tree that finds the set's pairs if its grid proves wasteful. */
static inline Index *fallback_bvh_of(npr_set *set)
{
    return npr_same_space(&set->index.layout.space, &set->query_space) ? &set->bvh
                                                                      : &set->pair_bvh;
}

/* Builds that tree, unless it is up to date. */
npr_status npr_ready_fallback_bvh(npr_set *set);

/* `base` has every entity as it is now, or is NULL. */
void npr_adopt_base(npr_set *set, Index *base);

/* Adds to the result the memory that the set holds beside the index that was searched. */
void npr_report_rest(const npr_set *set, const Index *searched, npr_result *result);

/* `what` is the subject of the message. */
npr_status npr_check_c_path(npr_set *set, const char *what);

/* Copies the request's queries, and readies the set's tree. Lists become part of the request. */
npr_status npr_prepare_batch(npr_search *search, npr_set *set, npr_request *request, Task *task);

#endif

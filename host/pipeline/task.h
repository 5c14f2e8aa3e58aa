/* What a search looks for, and where the hits of one traversal go. */
#ifndef NPR_TASK_H
#define NPR_TASK_H

#include "launch.h"
#include "pair_list.h"

/* See fallback.h. */
typedef struct {
    npr_set *set;         /* Whose BVH it is. NULL if the task cannot fall back. */
    npr_set *audited[2];  /* The sets that learn from the audit, once the host has its outcome. */
    Index *index, *bvh;   /* Once the BVH is built, it is traversed in place of that index. */
    uint64_t added_bytes; /* What the set's memory has grown by since the submit. */
} Fallback;

/* Pairs that were worked out before the search began: see known_pairs.h. */
typedef struct {
    bool are_known, is_sorted, within_margin;
    uint32_t count;
    PairSpan parts[2]; /* Empty if the request needs no pairs. Sorted ones are all in the first. */
    uint64_t generation;  /* Of the kept pairs that they are, or zero. */
    bool follows_history; /* The events since the history's last frame are known too: */
    PairSpan began, ended;
    uint64_t tests;
    double ms;
    npr_method method;
} KnownPairs;

typedef enum {
    TRAVERSE_GRIDS, /* Each entity scans its stencil of cells. */
    TRAVERSE_BVH,   /* The entities or queries of one side descend the other's BVH. */
    TRAVERSE_SWEEPS /* Those of one side or both descend the other's motion BVH. */
} Traversal;

/* See swept.h. */
typedef struct {
    Index *bvhs[2];   /* Each set's motion BVH, or NULL if the task needs none. */
    bool searches[2]; /* By side. */
} Sweeps;

typedef struct {
    /* Within one set, both are its index. For a batch, they are the queries and the set's BVH. */
    Index *sets[2];
    Pass pass;
    Range owners; /* Unless empty, only these positions search. The second set's follow the first's.
                   */
    Traversal traversal;
    uint32_t querying; /* With a BVH, the side that descends it. */
    QuerySpec spec;
    Fallback fallback;
    Sweeps sweeps;
    KnownPairs known;
    /* Unless NULL, a batch traverses this set's base and forest, and sets[1] is its edit table. */
    const npr_set *edited;
    struct Ghosts *ghosts; /* Unless NULL, their candidates take the place of a traversal. */
    uint32_t holes;        /* Removed rows, which the indexes hold as invalid entities. */
    const Cancels *cancels;
    StageTimes *times;
} Task;

/* The host's side of Sink, in kernels/sinks/sink.h. */
typedef struct {
    uint32_t kind, capacity;
    uint64_t max_pairs;
    Buffer pairs;
    const Buffer *counters;
} SinkBuffers;

static inline bool has_two_sets(const Task *task)
{
    return task->pass.side != SIDE_WITHIN;
}

static inline bool has_queries(const Task *task)
{
    return task->spec.kind != QUERY_PAIRS;
}

static inline bool has_spheres_and_boxes(const Task *task)
{
    return task->traversal == TRAVERSE_SWEEPS &&
           is_boxes(task->sets[0]->layout.variant) != is_boxes(task->sets[1]->layout.variant);
}

/* If any index has the set's current shapes in ARRAY_BY_ROW, this one does. */
static inline const Index *index_with_rows(const Task *task, int set)
{
    const Index *bvh = task->sweeps.bvhs[set];
    return bvh && task->sets[set]->layout.margin == 0 ? bvh : task->sets[set];
}

static inline bool is_cancelled(const Task *task)
{
    return atomic_load(task->cancels) > task->pass.cancels;
}

/* An empty set's shapes are never read, so it needs no programs for its own variant. */
static inline Chain task_chain(Engine *engine, Task *task, npr_stage stage)
{
    const Index *index = task->sets[count_of(task->sets[0]) == 0];
    return (Chain){engine, count_of(index) ? index->layout.variant : engine->variant_if_empty,
                   task->times, stage};
}

static inline Range owners_on(const Task *task, uint32_t side)
{
    const uint32_t count = count_of(task->sets[side]);
    const uint32_t before = side ? count_of(task->sets[0]) : 0;
    if (!task->owners.end) return (Range){0, count};
    return (Range){min_uint(max_uint(task->owners.begin, before) - before, count),
                   min_uint(max_uint(task->owners.end, before) - before, count)};
}

/* The arguments for one side to search the other. `shapes` is ARRAY_SHAPES or ARRAY_CURRENT. */
static inline SearchArguments search_arguments(const Engine *engine, const Task *task,
                                               uint32_t side, Array shapes, const SinkBuffers *sink)
{
    const Index *own = task->sets[side];
    const Index *other = task->sets[1 - side];
    SearchArguments arguments = {INDEX_ARGUMENTS(own, own, shapes),
                                 INDEX_ARGUMENTS(other, other, shapes),
                                 .pass = task->pass,
                                 .count = count_of(own),
                                 .owners = owners_on(task, side),
                                 .spec = task->spec,
                                 .sink_kind = sink->kind,
                                 .capacity = sink->capacity,
                                 .max_pairs = sink->max_pairs,
                                 .pairs = address_of(&sink->pairs),
                                 .counters = address_of(sink->counters),
                                 .cancels = address_of(&engine->cancels_buffer)};
    arguments.pass.side += side;
    return arguments;
}

#endif

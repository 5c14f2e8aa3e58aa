/* One worker's state while it traverses BVHs, and the filters that every kind of query applies. */
#ifndef NPR_WALKER_H
#define NPR_WALKER_H

#include "../grid/sorted_keys.h"
#include "../queries/frusta.h"
#include "../queries/ranges.h"
#include "../queries/rays.h"
#include "../sinks/hit_buffer.h"

/* The queries that one worker takes at a time. */
#ifdef GPU_PROFILE
#define PACKET 1
#else
#define PACKET 16
#endif

typedef struct {
    IndexView index;
    GLOBAL const Node *nodes;
    /* In a forest, an entity counts only if its row's entry here is `location`. May be NULL. */
    GLOBAL const uint8_t *locations;
    uint32_t location;
} Bvh;

#if ON_HOST
/* Returns the number of BVHs. */
FUNCTION uint32_t open_forest(const HostForest *forest, Bvh *bvhs)
{
    for (uint32_t k = 0; k < forest->count; k++) {
        const HostBvh *bvh = &forest->bvhs[k];
        const IndexView index = {
            bvh->plan, {bvh->shapes, bvh->column}, bvh->rows, NULL, bvh->tags, {NULL, 0}, false};
        bvhs[k] = (Bvh){index, bvh->nodes, bvh->locations, bvh->location};
    }
    return forest->count;
}
#endif

#if !ON_HOST
#define report_hit(walker, row, measure)
#define has_callback(walker) false
#else
#define report_hit(walker, row, measure) ((walker)->on_hit((walker)->user, row, measure))
#define has_callback(walker) ((walker)->on_hit != NULL)
#endif

typedef struct {
    uint64_t tests;
#if ON_HOST
    /* A single query's callback, which takes the place of the sink. */
    void (*on_hit)(void *user, uint32_t row, Real measure);
    /* Optional, for a single first hit: its t on the object itself, or a negative number. */
    double (*narrow_phase)(void *user, uint32_t row, double t, double limit);
    void *user;
#endif
    PendingHits *hits; /* NULL with a callback. */
    SortedKeys keys;   /* Only for pairs. */
} Walker;

FUNCTION void open_walker(Walker *walker, PendingHits *hits, Sink sink, Filter filter)
{
    walker->tests = 0;
#if ON_HOST
    walker->on_hit = NULL;
    walker->narrow_phase = NULL;
#endif
    walker->hits = hits;
    walker->keys.count = 0;
    open_hits(walker->hits, sink, filter);
}

/* As must_stop. A GPU has so many workers that only those with much work may check. */
FUNCTION bool must_stop_walking(Walker *walker)
{
    if (has_callback(walker)) return false;
    if (PACKET > 1) return must_stop(walker->hits);
    if (walker->tests < UNCOUNTED_PAIRS) return walker->hits->is_stopped;
    if (passes_max_tests(walker->hits->sink, walker->tests)) {
        stop_scan(walker->hits->sink.counters);
        walker->hits->is_stopped = true;
    }
    walker->tests = 0;
    return must_stop(walker->hits);
}

/* False if the query has no positions to search, or if its filters exclude an untagged BVH. */
FUNCTION bool may_find(const Bvh *bvh, const Query *query)
{
    return query->positions.begin < min_uint(query->positions.end, bvh->index.plan->valid_count) &&
           (bvh->index.tags || (query->mask && !query->group));
}

/* The children from `first` that the query's filters allow. */
FUNCTION Mask filter_children(const Bvh *bvh, const Query *query, GLOBAL const Node *node,
                              uint32_t first)
{
    if (!bvh->index.tags) return ALL_LANES;
    const Uints group = splat_uint(query->group);
    return at_most_uint(splat_uint(1), load_uints(node->categories + first) & query->mask) &
           at_most_uint(load_uints(node->least_group + first), group) &
           at_most_uint(group, load_uints(node->greatest_group + first));
}

/* Of the entities in `lanes`, those that a query may find. */
FUNCTION Mask allowed_entities(const Bvh *bvh, const Query *query, Uints rows, Mask lanes)
{
    lanes &= ~at_most_uint(rows ^ query->excluded, splat_uint(0));
    for (Mask left = bvh->index.tags || bvh->locations ? lanes : 0; left; left &= left - 1) {
        const uint32_t row = LANE(rows, lowest_bit(left));
        const Tag tag = tag_of(bvh->index.tags, row);
        const bool is_here = !bvh->locations || bvh->locations[row] == bvh->location;
        if (!is_here || tag.group != query->group || !(tag.category & query->mask))
            lanes &= ~(1U << lowest_bit(left));
    }
    return lanes;
}

/* What a query ranks the shapes in `lanes` by, and makes their distances from: a ray's t, or the
 * squared distance to a centre. Measures above `worst` may come out too large. */
FUNCTION Reals measures_of(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes,
                           Mask lanes, Real worst)
{
    return is_ray(kind) ? cast_ray(query, shapes, lanes, worst)
                        : meet(QUERY_NEAREST, space, query, shapes, worst).squares;
}

FUNCTION Real distance_from(uint32_t kind, Real measure)
{
    return is_ray(kind) ? measure : exact_root(measure);
}

#endif

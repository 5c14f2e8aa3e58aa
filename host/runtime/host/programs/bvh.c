#include "programs/cpu_bvh.cl"

#include "runtime/host/host_program.h"
#include "runtime/left_out.h"

_Static_assert(sizeof(Node) == NODE_BYTES(DIMS, sizeof(Real)), "the host knows a node's size");

typedef struct {
    uint32_t kind;
    const npr_query *query;
    npr_hit *hits;
    uint64_t capacity, count;
} HitArray;

/* More would hide more latency, but each takes 1.3 KB of stack. */
#define NODES_AT_ONCE (FLOAT64 ? 2 : 4)

static double call_narrow_phase(void *user, uint32_t row, double t, double limit)
{
    const npr_query *query = ((const HitArray *)user)->query;
    return query->narrow_phase(query->user, row, t, limit);
}

static void note_hit(void *user, uint32_t row, Real measure)
{
    HitArray *found = user;
    if (found->count < found->capacity)
        found->hits[found->count] = (npr_hit){row, distance_from(found->kind, measure)};
    found->count++;
}

/* These are apart, so that a query's stack holds the working memory of only its own kind. */

OUTLINED void rank_one(Walker *walker, QuerySpec spec, InSpace space, const Bvh *bvhs,
                       uint32_t count, const Query *query)
{
    RankedWalk walk;
    answer_packet(walker, spec, space, bvhs, count, query, 1, &walk, (NodeStack){0});
}

OUTLINED void walk_one(Walker *walker, QuerySpec spec, InSpace space, const Bvh *bvhs,
                       uint32_t count, const Query *query)
{
    uint32_t slots[STACK_SLOTS(NODES_AT_ONCE)];
    if (!is_ranked(spec.kind))
        answer_packet(walker, spec, space, bvhs, count, query, 1, NULL,
                      (NodeStack){slots, NODES_AT_ONCE});
}

static uint64_t answer_one(const HostForest *forest, QuerySpec spec, const void *record,
                           const npr_query *asked, npr_hit *hits, uint64_t capacity)
{
    Bvh bvhs[MAX_HOST_BVHS];
    const uint32_t count = open_forest(forest, bvhs);
    const InSpace space = space_of(forest->bvhs[0].plan);
    Query query = {0};
    open_query(&query, spec.kind, space, spec, record, 0);
    query.positions = (Range){0, UINT32_MAX};
    HitArray found = {spec.kind, asked, hits, capacity, 0};
    Walker walker = {.on_hit = note_hit,
                     .narrow_phase = asked->narrow_phase ? call_narrow_phase : NULL,
                     .user = &found};
    (is_ranked(spec.kind) ? rank_one : walk_one)(&walker, spec, space, bvhs, count, &query);
    return found.count;
}

static void validate(Plan *plan, const void *shape, uint32_t row)
{
    Shapes shapes;
    FOR_COMPONENTS (c) shapes.at[c] = splat(((const Real *)shape)[c]);
    admit_shapes(plan, &shapes, row);
}

/* The compiler drops the code that no entry names. */
#define IF_QUERIES(function) (NPR_WITH_QUERIES ? (function) : NULL)
#define AS_QUERY_ENTRY(name, FAMILY) [KERNEL_##name] = IF_QUERIES(run_##name),

const HostProgram PROGRAM = {{BVH_PAIR_KERNELS(AS_ENTRY) BVH_QUERY_KERNELS(AS_QUERY_ENTRY)},
                             {IF_QUERIES(answer_one), validate}};

#include "programs/cpu_bvh.cl"

#include "runtime/host/host_program.h"
#include "runtime/left_out.h"

_Static_assert(sizeof(Node) == NODE_BYTES(DIMS, sizeof(Real)), "the host knows a node's size");

typedef struct {
    uint32_t kind;
    npr_hit *hits;
    uint64_t capacity, count;
} HitArray;

static void note_hit(void *user, uint32_t row, Real measure)
{
    HitArray *found = user;
    if (found->count < found->capacity)
        found->hits[found->count] = (npr_hit){row, distance_from(found->kind, measure)};
    found->count++;
}

static uint64_t answer_one(const HostBvh *given, uint32_t count, QuerySpec spec, const void *record,
                           npr_hit *hits, uint64_t capacity)
{
    Bvh bvhs[MAX_HOST_BVHS];
    for (uint32_t k = 0; k < count; k++) {
        const HostBvh *bvh = &given[k];
        const IndexView index = {bvh->plan, {bvh->shapes, bvh->column}, bvh->rows, NULL, bvh->tags,
                                 {NULL, 0}};
        bvhs[k] = (Bvh){index, bvh->nodes, bvh->locations, bvh->location};
    }
    const InSpace space = space_of(given->plan);
    Query query = {0};
    open_query(&query, spec.kind, space, spec, record, 0);
    query.positions = (Range){0, UINT32_MAX};
    HitArray found = {spec.kind, hits, capacity, 0};
    Walker walker;
    open_walker(&walker, (Sink){0}, (Filter){0});
    walker.on_hit = note_hit;
    walker.user = &found;
    answer_packet(&walker, spec, space, bvhs, count, &query, 1);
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

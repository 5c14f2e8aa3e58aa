/* Answering a batch of queries, as the pairs (query, entity). The stages that follow a scan then
 * sort them and make the lists, and a last one measures each entry. */
#ifndef NPR_ANSWERS_H
#define NPR_ANSWERS_H

#include "../bvh/bvh_pairs.h"
#include "ranked.h"

typedef struct {
    QuerySpec spec;
    GLOBAL const char *records;
    GLOBAL const uint32_t *order; /* As in Build. NULL means the order of the rows. */
} QueryBatch;

/* A CPU has a specialised copy of each traversal for its commonest use. */

OUTLINED void walk_for_spheres(Walker *walker, const Bvh *bvh, const Query *queries, uint32_t count,
                               NodeStack stack)
{
    walk_bvh(walker, QUERY_SPHERE, 0, bvh, queries, count, stack);
}

OUTLINED void walk_for_any(Walker *walker, uint32_t kind, InSpace space, const Bvh *bvh,
                           const Query *queries, uint32_t count, NodeStack stack)
{
    if (kind != QUERY_PAIRS) walk_bvh(walker, kind, space, bvh, queries, count, stack);
}

OUTLINED void find_nearest(Walker *walker, uint32_t wanted, const Bvh *bvhs, uint32_t bvh_count,
                           const Query *queries, uint32_t count, RankedWalk *walks)
{
    find_best(walker, QUERY_NEAREST, wanted, 0, bvhs, bvh_count, queries, count, walks);
}

OUTLINED void find_any_best(Walker *walker, QuerySpec spec, InSpace space, const Bvh *bvhs,
                            uint32_t bvh_count, const Query *queries, uint32_t count,
                            RankedWalk *walks)
{
    find_best(walker, spec.kind, spec.k, space, bvhs, bvh_count, queries, count, walks);
}

/* The BVHs are in one space, and hold each entity once between them. The caller lends the working
 * memory, so that a single query needs little: a walk for each query, or the stack, but never both.
 */
FUNCTION void answer_packet(Walker *walker, QuerySpec spec, InSpace space, const Bvh *bvhs,
                            uint32_t bvh_count, const Query *queries, uint32_t count,
                            RankedWalk *walks, NodeStack stack)
{
    const bool is_plain = PACKET > 1 && !space;
    if (is_plain && spec.kind == QUERY_NEAREST)
        find_nearest(walker, spec.k, bvhs, bvh_count, queries, count, walks);
    else if (is_ranked(spec.kind))
        find_any_best(walker, spec, space, bvhs, bvh_count, queries, count, walks);
    for (uint32_t k = 0; k < bvh_count && !is_ranked(spec.kind); k++) {
        if (is_plain && spec.kind == QUERY_SPHERE)
            walk_for_spheres(walker, &bvhs[k], queries, count, stack);
        else
            walk_for_any(walker, spec.kind, space, &bvhs[k], queries, count, stack);
    }
}

FUNCTION uint32_t query_row_at(QueryBatch batch, size_t place)
{
    return batch.order ? batch.order[ORDER_WORDS * place + (ORDER_WORDS - 1)] : (uint32_t)place;
}

FUNCTION Range slice_of(uint32_t count, uint32_t slice, uint32_t slices)
{
    if (slices == 1) return (Range){0, count};
    const uint32_t length = count / slices + 1;
    return (Range){min_uint(slice * length, count), min_uint((slice + 1) * length, count)};
}

/* Only the C path has more than one BVH, and it makes no slices. */
FUNCTION void answer_queries(QueryBatch batch, InSpace space, const Bvh *bvh, uint32_t bvh_count,
                             Sink sink)
{
    const QuerySpec spec = batch.spec;
    const uint32_t jobs = spec.count * spec.slices;
    union {
        RankedWalk walks[PACKET];
        uint32_t slots[STACK_SLOTS(PACKET)];
    } memory;
    PendingHits hits;
    Walker walker;
    open_walker(&walker, &hits, sink, (Filter){sink.pass, 0, 0, {0, 0}, {0, 0}});
    FOR_JOBS_IN_PASS (sink.pass, first, jobs, PACKET) {
        Query queries[PACKET];
        uint32_t count = 0;
        for (uint32_t job = first; job < min_uint(first + PACKET, jobs); job++) {
            const uint32_t place = spec.slices == 1 ? job : job / spec.slices;
            const uint32_t row = query_row_at(batch, place);
            if (PACKET > 1 && place + 2 * PACKET < spec.count) {
                GLOBAL const char *later =
                    batch.records + (size_t)query_row_at(batch, place + 2 * PACKET) * spec.stride;
                PREFETCH_FOR_READING(later);
                PREFETCH_FOR_READING(later + spec.stride - 1);
            }
            if (sink.pass.partial && !is_in_pass(sink.pass, row)) continue;
            Query *query = &queries[PACKET > 1 ? count : 0];
            open_query(query, spec.kind, space, spec, batch.records, row);
            query->positions = bvh_count > 1 ? (Range){0, UINT32_MAX}
                                             : slice_of(bvh->index.plan->valid_count,
                                                        job - place * spec.slices, spec.slices);
            count++;
        }
        answer_packet(&walker, spec, space, bvh, bvh_count, queries, count, memory.walks,
                      (NodeStack){memory.slots, PACKET});
        if (must_stop_walking(&walker)) goto stopped;
    }
stopped:
    close_hits(walker.hits, walker.tests);
}

/* The lists of a batch, from `first_row` on, and the set's shapes by row. */
typedef struct {
    ListLayout layout;
    GLOBAL const uint64_t *offsets;
    GLOBAL const uint32_t *neighbours;
    GLOBAL const Real *shapes;
    GLOBAL Real *distances;
} Answers;

#define ENTRIES_AHEAD 64

FUNCTION void measure_entries(const Answers *answers, uint32_t kind, InSpace space,
                              const Query *query, Range entries)
{
    const uint32_t last = (uint32_t)answers->offsets[answers->layout.row_count] - 1;
    Input input;
    FOR_COMPONENTS (c) {
        input.first[c] = (GLOBAL const char *)(answers->shapes + c);
        input.stride[c] = COMPONENTS * sizeof(Real);
    }
    for (uint32_t first = entries.begin; first < entries.end; first += LANES) {
        const uint32_t length = min_uint(LANES, entries.end - first);
        Uints rows = splat_uint(0);
        UNROLLED for (uint32_t k = 0; k < LANES; k++) LANE(rows, k) =
            answers->neighbours[first + min_uint(k, length - 1)];
        Shapes shapes = gather_rows(&input, rows);
        make_canonical(&shapes, ALL_LANES); /* An edit table has them as they were given. */
        const Reals measures =
            measures_of(kind, space, query, &shapes, first_lanes(length), INFINITY);
        for (uint32_t k = 0; k < length; k++) {
            const size_t later = answers->neighbours[min_uint(first + k + ENTRIES_AHEAD, last)];
            PREFETCH_FOR_READING(answers->shapes + later * COMPONENTS);
            answers->distances[first + k] = distance_from(kind, LANE(measures, k));
        }
    }
}

OUTLINED void measure_answers(QueryBatch batch, InSpace space, const Answers *answers)
{
    const QuerySpec spec = batch.spec;
    const uint32_t jobs = answers->layout.row_count * spec.slices;
    FOR_OWN_JOBS (job, jobs, 1) {
        const uint32_t list = spec.slices == 1 ? job : job / spec.slices;
        const uint32_t begin = (uint32_t)answers->offsets[list];
        const Range part = slice_of((uint32_t)answers->offsets[list + 1] - begin,
                                    job - list * spec.slices, spec.slices);
        if (part.begin == part.end) continue;
        Query query;
        open_query(&query, spec.kind, space, spec, batch.records, answers->layout.first_row + list);
        measure_entries(answers, spec.kind, space, &query,
                        (Range){begin + part.begin, begin + part.end});
    }
}

#endif

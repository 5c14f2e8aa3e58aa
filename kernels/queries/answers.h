/* Answering a batch of queries, as the pairs (query, entity). The stages that follow a scan then
 * sort them and make the lists, and a last one measures each entry. */
#ifndef NPR_ANSWERS_H
#define NPR_ANSWERS_H

#include "../tree/pairs.h"
#include "ranked.h"

typedef struct {
    Asking asking;
    GLOBAL const char *records;
    GLOBAL const uint32_t *order; /* As in Build. NULL means the order of the rows. */
} Queries;

/* A CPU has a copy of each walk for its commonest use. */

OUTLINED void walk_for_spheres(Walker *walker, const Tree *tree, const Probe *probes,
                               uint32_t count)
{
    walk_tree(walker, ASK_SPHERE, 0, tree, probes, count);
}

OUTLINED void walk_for_any(Walker *walker, uint32_t kind, const Tree *tree, const Probe *probes,
                           uint32_t count)
{
    if (kind != ASK_PAIRS) walk_tree(walker, kind, space_of(tree->index.plan), tree, probes, count);
}

OUTLINED void find_nearest(Walker *walker, uint32_t wanted, const Tree *trees, uint32_t tree_count,
                           const Probe *probes, uint32_t count)
{
    find_best(walker, ASK_NEAREST, wanted, 0, trees, tree_count, probes, count);
}

OUTLINED void find_any_best(Walker *walker, Asking asking, InSpace space, const Tree *trees,
                            uint32_t tree_count, const Probe *probes, uint32_t count)
{
    find_best(walker, asking.kind, asking.k, space, trees, tree_count, probes, count);
}

/* The trees are of one space, and hold each entity once between them. */
FUNCTION void answer_probes(Walker *walker, Asking asking, InSpace space, const Tree *trees,
                            uint32_t tree_count, const Probe *probes, uint32_t count)
{
    const bool is_plain = TEAM > 1 && !space;
    if (is_plain && asking.kind == ASK_NEAREST)
        find_nearest(walker, asking.k, trees, tree_count, probes, count);
    else if (is_ranked(asking.kind))
        find_any_best(walker, asking, space, trees, tree_count, probes, count);
    for (uint32_t k = 0; k < tree_count && !is_ranked(asking.kind); k++) {
        if (is_plain && asking.kind == ASK_SPHERE)
            walk_for_spheres(walker, &trees[k], probes, count);
        else
            walk_for_any(walker, asking.kind, &trees[k], probes, count);
    }
}

FUNCTION uint32_t query_at(Queries queries, size_t place)
{
    return queries.order ? queries.order[ORDER_WORDS * place + (ORDER_WORDS - 1)] : (uint32_t)place;
}

FUNCTION Range slice_of(uint32_t count, uint32_t slice, uint32_t slices)
{
    if (slices == 1) return (Range){0, count};
    const uint32_t length = count / slices + 1;
    return (Range){min_uint(slice * length, count), min_uint((slice + 1) * length, count)};
}

FUNCTION void answer_queries(Queries queries, const Tree *tree, Output output)
{
    const Asking asking = queries.asking;
    const InSpace space = space_of(tree->index.plan);
    const uint32_t jobs = asking.count * asking.slices;
    Walker walker;
    open_walker(&walker, output, (Filter){output.pass, 0, 0});
    FOR_TURNS (first, jobs, TEAM) {
        Probe probes[TEAM];
        uint32_t count = 0;
        for (uint32_t job = first; job < min_uint(first + TEAM, jobs); job++) {
            const uint32_t place = asking.slices == 1 ? job : job / asking.slices;
            const uint32_t row = query_at(queries, place);
            if (TEAM > 1 && place + 2 * TEAM < asking.count) {
                GLOBAL const char *later =
                    queries.records + (size_t)query_at(queries, place + 2 * TEAM) * asking.stride;
                PREFETCH_FOR_READING(later);
                PREFETCH_FOR_READING(later + asking.stride - 1);
            }
            if (output.pass.partial && !is_in_pass(output.pass, row)) continue;
            Probe *probe = &probes[TEAM > 1 ? count : 0];
            open_query(probe, asking.kind, space, asking, queries.records, row);
            probe->positions =
                slice_of(valid_count_of(tree), job - place * asking.slices, asking.slices);
            count++;
        }
        answer_probes(&walker, asking, space, tree, 1, probes, count);
        if (must_stop_walking(&walker)) goto stopped;
    }
stopped:
    close_walker(&walker);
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
                              const Probe *probe, Range entries)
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
        const Shapes shapes = gather_rows(&input, rows);
        const Reals measures =
            measures_of(kind, space, probe, &shapes, first_lanes(length), INFINITY);
        for (uint32_t k = 0; k < length; k++) {
            const size_t later = answers->neighbours[min_uint(first + k + ENTRIES_AHEAD, last)];
            PREFETCH_FOR_READING(answers->shapes + later * COMPONENTS);
            answers->distances[first + k] = distance_from(kind, LANE(measures, k));
        }
    }
}

OUTLINED void measure_answers(Queries queries, InSpace space, const Answers *answers)
{
    const Asking asking = queries.asking;
    const uint32_t jobs = answers->layout.row_count * asking.slices;
    FOR_TURNS (job, jobs, 1) {
        const uint32_t list = asking.slices == 1 ? job : job / asking.slices;
        const uint32_t begin = (uint32_t)answers->offsets[list];
        const Range part = slice_of((uint32_t)answers->offsets[list + 1] - begin,
                                    job - list * asking.slices, asking.slices);
        if (part.begin == part.end) continue;
        Probe probe;
        open_query(&probe, asking.kind, space, asking, queries.records,
                   answers->layout.first_row + list);
        measure_entries(answers, asking.kind, space, &probe,
                        (Range){begin + part.begin, begin + part.end});
    }
}

#endif

/* A traversal in which each entity finds all its neighbours by itself. It tests each pair twice,
 * but an entity's whole list is then in one worker's cache: to count, sort, cut to the nearest,
 * write in one piece or hand to a callback. Both profiles use it.
 *
 * Lists take two passes. The first finds their lengths, and the second writes each in its place. */
#include "../platform/kernel.h"
#include "candidates.h"

/* Where lists go. `starts` has each row's first slot or, before that is known, its length. */
typedef struct {
    GLOBAL uint32_t *starts;
    GLOBAL uint32_t *rows;
    GLOBAL Real *distances;
    GLOBAL int32_t *shifts;
} ListArrays;

FUNCTION List list_of_row(NeighbourSpec spec, ListArrays arrays, uint32_t row)
{
    if (spec.sink != TO_LISTS) return (List){0, 0, 0, 0, spec.nearest};
    const size_t start = arrays.starts[row];
    return (List){arrays.rows + start, arrays.distances ? arrays.distances + start : 0,
                  arrays.shifts ? arrays.shifts + 3 * start : 0, 0, spec.nearest};
}

/* Rows are in no order here, so all that goes by row would otherwise be waited for. */
FUNCTION void prefetch_lists(const Neighbourhood *own, IndexView index, ListArrays arrays,
                             uint32_t position, uint32_t count)
{
    if (LANES == 1 || !arrays.starts || position + 2 * LANES >= count) return;
    PREFETCH_FOR_WRITING(arrays.starts + LANE(rows_at(index, position + 2 * LANES), 0));
    const List list = list_of_row(own->spec, arrays, LANE(rows_at(index, position + LANES / 2), 0));
    for (size_t k = 0; list.rows && k < own->spec.usual_length + 16; k += 16) {
        PREFETCH_FOR_WRITING(list.rows + k);
        if (list.distances) PREFETCH_FOR_WRITING(list.distances + k);
    }
}

FUNCTION void begin_entity(Neighbourhood *own, IndexView index, uint32_t position, uint32_t row)
{
    const bool is_within = own->sink.pass.side == SIDE_WITHIN;
#ifdef GPU_PROFILE
    own->shape = read_sorted(index.sorted, position);
#else
    own->shape = splat_sorted(index.sorted, position);
#endif
    own->row = row;
    own->tag = tag_of(index.tags, row);
    own->least_position = is_within && own->spec.sink == TO_HISTOGRAM ? position + 1 : 0;
    own->excluded_row = is_within ? row : NO_ROW;
}

/* The nearest are first sought within a little more than the distance at which the last entity's
 * ended, since that was close by. It saves collecting and ranking most of the others. */
FUNCTION void find_neighbours(Neighbourhood *own, GLOBAL const Node *nodes,
                              const CellCandidates *cell, bool is_valid_entity)
{
    for (uint32_t tries = 0;; tries++) {
        own->hits = own->list.count = 0;
        if (cell)
            test_cell(own, cell);
        else if (is_valid_entity && nodes)
            test_bvh(own, nodes);
        else if (is_valid_entity)
            test_stencils(own);
        if (own->hits >= own->spec.nearest || own->limit == INFINITY) break;
        own->limit = tries ? INFINITY : 3 * own->limit;
        own->found.count = 0;
    }
    if (own->collects && own->spec.sink != TO_HISTOGRAM) flush_found(own, true);
    if (!own->collects || !own->spec.nearest || own->is_stopped) return;
    GLOBAL Real *squares = own->list.distances;
    const bool is_full = own->list.count == own->spec.nearest;
    own->limit =
        is_full ? max_real(squares[own->list.count - 1] * own->spec.widening, TINY) : INFINITY;
    for (uint32_t k = 0; k < own->list.count; k++) squares[k] = exact_root(squares[k]);
}

FUNCTION void end_entity(Neighbourhood *own, ListArrays arrays)
{
    const uint32_t length = own->spec.nearest ? min_uint(own->hits, own->spec.nearest) : own->hits;
    own->entries += length;
    if (own->spec.sink == TO_LENGTHS) arrays.starts[own->row] = length;
#if ON_HOST
    if (own->callback && !own->is_stopped &&
        !own->callback->deliver(own->callback->user, npr_group.thread, own->row, length))
        stop_visiting(own);
#endif
    const bool is_due = own->tests >= TESTS_PER_REPORT;
    if (is_due) report_work(own);
    /* A GPU may have to read the host's memory for this. */
    if ((GROUP_SIZE == 1 || is_due) && is_cancelled(own->sink)) stop_visiting(own);
}

FUNCTION void open_neighbourhood(Neighbourhood *own, IndexView index, IndexView other,
                                 NeighbourSpec spec, Sink sink)
{
    own->other = other;
    own->spec = spec;
    own->sink = sink;
    own->exclusions = index.exclusions;
    own->is_filtered = index.tags || other.tags || may_exclude(index.exclusions, other.exclusions);
    own->is_plain = !own->is_filtered && !space_of(other.plan);
    own->collects = spec.sink != TO_LENGTHS;
    own->measures = own->collects && spec.distances;
    own->limit = INFINITY;
    own->faces = ANY_FACES;
    own->found.count = 0;
    own->tests = own->entries = 0;
    own->is_stopped = false;
    /* An open world never writes its shifts, which are all zero. */
    for (uint32_t k = 0; spec.shifts && k < FOUND_ROOM + 3 * LANES; k++) {
        FOR_AXES (axis) own->found.shifts[axis][k] = 0;
    }
}

/* Invalid entities come last, and get empty lists. */
FUNCTION void visit_entities(Neighbourhood *own, IndexView index, GLOBAL const Node *nodes,
                             ListArrays arrays)
{
    const uint32_t count = index.plan->count;
    const uint32_t valid_count = own->other.plan->count ? index.plan->valid_count : 0;
    const bool may_share = LANES > 1 && !nodes && own->spec.sink != TO_HISTOGRAM;
    CellCandidates cell;
    own->levels = nodes || !valid_count ? 0 : levels_in(own->other);
    FOR_JOBS_IN_PASS (own->sink.pass, first, count, JOBS_AT_ONCE) {
        const uint32_t end = min_uint(first + JOBS_AT_ONCE, count);
        Range mates = {first, first}; /* The positions of one cell. */
        bool is_shared = false;
        for (uint32_t position = first; position < end; position++) {
            if (may_share && position == mates.end) {
                mates = position < valid_count
                            ? cell_mates(index, (Range){position, min_uint(end, valid_count)})
                            : (Range){position, end};
                is_shared = position < valid_count &&
                            pick_candidates(&cell, index, mates, own->other, own->levels);
            }
            prefetch_lists(own, index, arrays, position, count);
            begin_entity(own, index, position, LANE(rows_at(index, position), 0));
            own->list = list_of_row(own->spec, arrays, own->row);
            find_neighbours(own, nodes, is_shared ? &cell : 0, position < valid_count);
            end_entity(own, arrays);
            if (own->is_stopped) return;
        }
        if (GROUP_SIZE == 1 && !is_running(own->sink.counters)) return;
    }
}

KERNEL(clear_histogram, SEARCH)
{
    const Range bins = own_share(neighbour_spec.bin_count);
    FOR_MEMBERS (bin, bins) histogram[bin] = (WideCount){0, 0};
}

KERNEL(visit_neighbourhoods, SEARCH)
{
    SHARED uint32_t bins[MAX_BINS];
    const IndexView index = INDEX_FROM_PARAMETERS(own);
    const ListArrays arrays = {neighbour_spec.is_in_cursors ? list_totals + MAX_SHARES
                                                            : list_totals,
                               pairs, distances, shifts};
    Neighbourhood own;
    open_neighbourhood(&own, index, INDEX_FROM_PARAMETERS(other), neighbour_spec,
                       SINK_FROM_PARAMETERS);
    own.histogram = (Histogram){neighbour_spec.bin_count, neighbour_spec.bins_per_unit, bin_edges,
                                bins, histogram};
#if ON_HOST
    own.callback = callback;
#endif
    open_histogram(&own.histogram);
    if (load_shared(&counters->status) == STATUS_OK) {
        visit_entities(&own, index, nodes, arrays);
        if (neighbour_spec.sink == TO_HISTOGRAM) flush_found(&own, true);
        report_work(&own);
    }
    close_histogram(&own.histogram);
}

KERNEL(settle_neighbourhoods, SEARCH)
{
    if (worker() == 0)
        settle_entries(counters, neighbour_spec.entries_per_pair, sink_kind == SINK_PAIRS,
                       capacity);
}

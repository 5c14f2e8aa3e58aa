/* The kernels for swept shapes, and for two sets that differ in kind or margin. Both profiles use
 * them. */
#include "../grid/schedule.h"
#include "../platform/kernel.h"
#include "swept_pairs.h"

KERNEL(bound_sweeps, MOTION)
{
    const Bodies bodies = BODIES_FROM_PARAMETERS(other);
    sweep_bodies(INDEX_FROM_PARAMETERS(other), &bodies, frame.count, by_row, own_tags, swept_boxes);
}

KERNEL(gather_starts, MOTION)
{
    const Bodies bodies = BODIES_FROM_PARAMETERS(other);
    gather_motions(INDEX_FROM_PARAMETERS(own), &bodies, leaf_displacements);
}

/* As for fit_boxes, a launch for several levels has one group. */
KERNEL(fit_motions, MOTION)
{
    const Build build = {frame, own_plan, head, 0, 0, 0, {own_shapes, own_column}, 0, nodes};
    for (uint32_t level = levels.end; level > levels.begin; level--) {
        fit_level_motions(&build, level - 1, node_ends, leaf_displacements);
        group_wait_for_global();
    }
}

KERNEL(open_sweeps, SWEPT)
{
    if (worker() == 0)
        *counters =
            opening_counters(INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), pass);
}

FUNCTION bool has_invalid_displacement(const Bodies *bodies, uint32_t row)
{
    Real displacement[DIMS];
    read_displacement(bodies, row, displacement);
    return !is_valid_displacement(displacement);
}

/* Adds to the opened counters the entities of `own` whose displacements are invalid. It reads them
 * by row, which is quick, and then takes back those that were counted for their shapes. */
KERNEL(validate_sweeps, SWEPT)
{
    const Bodies bodies = BODIES_FROM_PARAMETERS(own);
    const uint32_t set = pass.side == SIDE_SECOND;
    const Range part = own_share(count);
    FOR_MEMBERS (k, part) {
        if (k >= own_plan->valid_count &&
            has_invalid_displacement(&bodies, row_at(INDEX_FROM_PARAMETERS(own), k)))
            fetch_add(&counters->skipped, UINT32_MAX);
        if (!has_invalid_displacement(&bodies, k)) continue;
        fetch_add(&counters->skipped, 1);
        fetch_min(&counters->faults[set], k << 2 | FAULT_DISPLACEMENT);
        if (set ? pass.skip_invalid[1] : pass.skip_invalid[0]) continue;
        compare_and_swap(&counters->status, STATUS_OK, STATUS_ENTITY);
        compare_and_swap(&counters->has_failed, false, true);
    }
}

KERNEL(pair_by_sweeps, SWEPT)
{
    if (!is_running(counters)) return;
    const IndexView own = INDEX_FROM_PARAMETERS(own);
    const Bodies bodies = BODIES_FROM_PARAMETERS(own);
    const MotionBvh target = {{INDEX_FROM_PARAMETERS(other), nodes, 0, 0},
                              BODIES_FROM_PARAMETERS(other),
                              node_ends,
                              leaf_displacements};
    Sweeper sweeper;
    sweeper.space = space_of(other_plan);
    sweeper.may_move = any_moves(&bodies, &target.bodies);
    sweeper.is_for_candidates = is_for_candidates;
    PendingHits hits;
    open_walker(&sweeper.walker, &hits, SINK_FROM_PARAMETERS,
                FILTER_BETWEEN(pass, own, target.bvh.index));
    find_swept_pairs(&sweeper, own, &bodies, owners, &target, pass);
    close_hits(&hits, sweeper.walker.tests);
}

KERNEL(filter_sweeps, SWEPT)
{
    const Bodies first = BODIES_FROM_PARAMETERS(own);
    const Bodies second = BODIES_FROM_PARAMETERS(other);
    filter_bodies(space_of(own_plan), &first, &second, candidates, counters->candidates_tested,
                  SINK_FROM_PARAMETERS);
}

/* An edit table has shapes as they were given. */
FUNCTION Body canonical_body(const Bodies *bodies, uint32_t row)
{
    Body body = body_in_row(bodies, row);
    if (!bodies->layout.is_boxes) body.shape.radius = max_real(body.shape.radius, MIN_RADIUS);
    for (int axis = 0; axis < DIMS && bodies->layout.is_boxes; axis++) {
        body.shape.low[axis] = canonical(body.shape.low[axis], axis);
        body.shape.high[axis] = canonical(body.shape.high[axis], axis);
    }
    return body;
}

/* Of a pair that has been found. */
OUTLINED void measure_impact(InSpace space, const Bodies *first, const Bodies *second, Pair pair,
                             GLOBAL Real *time, GLOBAL int32_t *shift)
{
    const Body a = canonical_body(first, pair.i);
    const Body b = canonical_body(second, pair.j);
    if (time) *time = any_moves(first, second) ? first_contact(space, &a, &b, true) : 0;
    if (!shift) return;
    const BodyImage image = image_of(space, &a.shape, &b.shape);
    shift[2] = 0;
    FOR_AXES (k) shift[k] = (int32_t)image.periods[k];
}

KERNEL(measure_impacts, IMPACT)
{
    const Bodies first = BODIES_FROM_PARAMETERS(own);
    const Bodies second = BODIES_FROM_PARAMETERS(other);
    GLOBAL Real *all_times = times;
    const uint32_t slots = offsets ? (uint32_t)offsets[layout.row_count] : complete_pairs(counters);
    FOR_OWN_JOBS (job, offsets ? layout.row_count : slots, 1) {
        const uint32_t end = offsets ? (uint32_t)offsets[job + 1] : job + 1;
        for (uint32_t slot = offsets ? (uint32_t)offsets[job] : job; slot < end; slot++) {
            const uint32_t later = slots - slot > PAIRS_AHEAD ? slot + PAIRS_AHEAD : slot;
            if (!offsets) prefetch_body(&first, pairs[later].i);
            prefetch_body(&second, offsets ? neighbours[later] : pairs[later].j);
            const Pair pair = {offsets ? layout.first_row + job : pairs[slot].i,
                               offsets ? neighbours[slot] : pairs[slot].j};
            measure_impact(space_of(plan), &first, &second, pair, all_times ? all_times + slot : 0,
                           shifts ? shifts + 3 * (size_t)slot : 0);
        }
    }
}

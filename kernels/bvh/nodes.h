/* From entities in Morton order to the nodes of an LBVH: gather the shapes, split a level at a time
 * from the root, and fit the AABBs a level at a time from the leaves.
 *
 * A range splits where its keys first differ, so cells that hold nothing, or all of their parent,
 * never become children. A node takes the next cells down until it is full. Equal keys split in the
 * middle. A child for which there is no room or depth left stays a leaf, which costs only time. */
#ifndef NPR_NODES_H
#define NPR_NODES_H

#include "rounds.h"

#define LONGEST_LEAF (2 * LEAF_SIZE)
#define MEAN_FANOUT 10

OUTLINED void gather_items(const Build *build, const Input *input)
{
    const Range own = own_chunk(build->frame.count);
    for (uint32_t position = own.begin; position < own.end; position += LANES) {
        const Uints rows = rows_from(build, position, own.end);
#ifdef GPU_PROFILE
        *(row_slot(build, position) - 1) = 0;
#endif
        store_uints(row_slot(build, position), rows);
        if (!build->frame.levels) continue;
        Shapes shapes = shapes_from(build, input, position, own.end, rows);
        make_canonical(&shapes, is_well_formed(&shapes));
        write_sorted(build->sorted, position, &shapes);
    }
    if (worker() > 0 || !build->frame.levels) return;
    const uint32_t needed = build->head->rounds + takes_round(build, build->frame.rounds);
    build->plan->bvh_rounds = min_uint(needed, build->frame.most_rounds);
    build->plan->lacks_rounds = build->plan->bvh_rounds > build->frame.rounds;
    build->nodes[0].positions = (Range){0, build->plan->valid_count};
    build->head->level_sizes[0] = 1;
}

FUNCTION Range nodes_of_level(const Build *build, uint32_t level)
{
    uint32_t begin = 0;
    for (uint32_t k = 0; k < level; k++) begin += load_shared(&build->head->level_sizes[k]);
    return (Range){begin, min_uint(begin + load_shared(&build->head->level_sizes[level]),
                                   build->frame.node_room)};
}

FUNCTION uint32_t parting_of(const Build *build, Range range)
{
    for (uint32_t round = 0; round < build->head->rounds; round++) {
        GLOBAL const uint32_t *keys = keys_of_round(build, round);
        const uint32_t differing = keys[range.begin] ^ keys[range.end - 1];
        if (differing)
            return first_above(keys, 1, range, keys[range.begin] | smeared(differing) >> 1);
    }
    return (range.begin + range.end) / 2;
}

/* Splits the largest child again and again. It stops at a size from which the levels below come out
 * full, since they hold nearly all nodes. */
FUNCTION void choose_children(const Build *build, GLOBAL Node *node)
{
    const Range whole = node->positions;
    uint64_t enough = LEAF_SIZE;
    while (enough * MEAN_FANOUT < whole.end - whole.begin) enough *= MEAN_FANOUT;
    for (int k = 0; k < FANOUT; k++) node->begin[k] = node->end[k] = node->child[k] = 0;
    node->begin[0] = whole.begin;
    node->end[0] = whole.end;
    uint32_t count = whole.begin < whole.end;
    for (; count < FANOUT; count++) {
        uint64_t largest = 0;
        for (uint32_t k = 0; k < count; k++) {
            const uint64_t code = (uint64_t)(node->end[k] - node->begin[k]) * FANOUT + k;
            largest = code > largest ? code : largest;
        }
        if (largest / FANOUT <= enough) break;
        const uint32_t k = largest % FANOUT;
        node->end[count] = node->end[k];
        node->begin[count] = node->end[k] =
            parting_of(build, (Range){node->begin[k], node->end[k]});
    }
    node->count = count;
}

OUTLINED void split_level(const Build *build, uint32_t level)
{
    const Range nodes = nodes_of_level(build, level);
    for (uint32_t n = nodes.begin + worker(); n < nodes.end; n += workers()) {
        GLOBAL Node *node = &build->nodes[n];
        choose_children(build, node);
        node->inner = node->same_centres = node->same_shapes = 0;
        for (uint32_t k = 0; k < node->count && level + 1 < build->frame.levels; k++) {
            if (node->end[k] - node->begin[k] <= LONGEST_LEAF) continue;
            const uint32_t child = nodes.end + fetch_add(&build->head->level_sizes[level + 1], 1);
            if (child >= build->frame.node_room) continue;
            build->nodes[child].positions = (Range){node->begin[k], node->end[k]};
            node->child[k] = child;
            node->inner |= 1U << k;
        }
    }
}

/* A child's AABB in the making. High ends are negated, so that merging is always a minimum. */
typedef struct {
    Reals low[DIMS], negated_high[DIMS], inset;
    Uints least_row;
} Cover;

FUNCTION Reals least_of(Mask lanes, Reals values, Reals least)
{
    return lesser(choose_reals(lanes, values, least), least);
}

FUNCTION void widen_cover(Cover *cover, Mask lanes, const Boxes *boxes, Reals inset, Uints rows)
{
    FOR_AXES (axis) {
        cover->low[axis] = least_of(lanes, boxes->low[axis], cover->low[axis]);
        cover->negated_high[axis] = least_of(lanes, -boxes->high[axis], cover->negated_high[axis]);
    }
    cover->inset = least_of(lanes, inset, cover->inset);
    cover->least_row = lesser_uint(choose(lanes, rows, cover->least_row), cover->least_row);
}

/* How far at least each shape's centre is from the sides of its AABB, allowing for rounding. */
FUNCTION Reals inset_of(const Shapes *shapes, const Boxes *boxes)
{
    Reals inset = splat(TAME_LIMIT);
    FOR_AXES (axis) {
        const Reals rounding =
            (magnitude(boxes->low[axis]) + magnitude(boxes->high[axis])) * ROUNDING;
        const Reals own = extent_of(shapes, axis) * (BOXES ? 0.5F : 1.0F) - rounding;
        inset = lesser(greater(own, splat(0)), inset);
    }
    return inset;
}

FUNCTION Cover cover_of(const Build *build, GLOBAL const Node *node, uint32_t k)
{
    Cover cover;
    FOR_AXES (axis) cover.low[axis] = cover.negated_high[axis] = splat(INFINITY);
    cover.inset = splat(INFINITY);
    cover.least_row = splat_uint(NO_ROW);
    if (node->inner >> k & 1) {
        GLOBAL const Node *child = &build->nodes[node->child[k]];
        FOR_CHILDREN (first, child) {
            const Boxes boxes = boxes_in(child, first);
            widen_cover(&cover, first_lanes(child->count - first), &boxes,
                        load_reals(child->inset + first), load_uints(child->least_row + first));
        }
        return cover;
    }
    for (uint32_t position = node->begin[k]; position < node->end[k]; position += LANES) {
        const Shapes shapes = read_sorted(build->sorted, position);
        const Boxes boxes = boxes_of(space_of(build->plan), &shapes);
        widen_cover(&cover, first_lanes(node->end[k] - position), &boxes, inset_of(&shapes, &boxes),
                    load_uints(row_slot(build, position)));
    }
    return cover;
}

FUNCTION void label_child(const Build *build, GLOBAL Node *node, uint32_t k)
{
    GLOBAL const Node *child = &build->nodes[node->child[k]];
    const bool is_inner = node->inner >> k & 1;
    uint32_t categories = 0;
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    for (uint32_t c = 0; is_inner && c < child->count; c++) {
        categories |= child->categories[c];
        least = min_uint(child->least_group[c], least);
        greatest = max_uint(child->greatest_group[c], greatest);
    }
    for (uint32_t position = node->begin[k]; !is_inner && position < node->end[k]; position++) {
        const Tag tag = build->tags[*row_slot(build, position)];
        categories |= tag.category;
        least = min_uint(tag.group, least);
        greatest = max_uint(tag.group, greatest);
    }
    node->categories[k] = categories;
    node->least_group[k] = least;
    node->greatest_group[k] = greatest;
}

/* What some entities have in common. */
typedef struct {
    bool centres, shapes;
} Sameness;

FUNCTION bool all_equal(Mask lanes, Reals values, Reals model)
{
    const Reals first = splat(LANE(model, 0));
    return !(lanes & ~(at_most(values, first) & at_most(first, values)));
}

/* Compares the shapes in `lanes` with the first of `model`. */
FUNCTION void compare_shapes(Sameness *same, Mask lanes, Shapes shapes, const Shapes *model)
{
    FOR_COMPONENTS (c) same->shapes &= all_equal(lanes, shapes.at[c], model->at[c]);
    FOR_AXES (axis)
        same->centres &= all_equal(lanes, centre_of(&shapes, axis), centre_of(model, axis));
}

/* A quick test, which nearly every child fails. */
FUNCTION bool may_coincide(const Build *build, Range range)
{
    const Shapes first = read_sorted(build->sorted, range.begin);
    const Shapes last = read_sorted(build->sorted, range.end - 1);
    const Reals apart = centre_of(&first, 0) - centre_of(&last, 0);
    return range.end - range.begin > 1 && !(LANE(magnitude(apart), 0) > 0);
}

OUTLINED void mark_coincident(const Build *build, GLOBAL Node *node, uint32_t k)
{
    GLOBAL const Node *child = &build->nodes[node->child[k]];
    const bool is_inner = node->inner >> k & 1;
    const Shapes model = read_sorted(build->sorted, node->begin[k]);
    Sameness same = {true, true};
    for (uint32_t c = 0; is_inner && c < child->count && (same.centres || same.shapes); c++) {
        compare_shapes(&same, 1, read_sorted(build->sorted, child->begin[c]), &model);
        if (child->end[c] - child->begin[c] < 2) continue;
        same.centres &= child->same_centres >> c & 1;
        same.shapes &= child->same_shapes >> c & 1;
    }
    for (uint32_t position = node->begin[k];
         !is_inner && position < node->end[k] && (same.centres || same.shapes); position += LANES) {
        compare_shapes(&same, first_lanes(node->end[k] - position),
                       read_sorted(build->sorted, position), &model);
    }
    if (same.centres || same.shapes) fetch_add(&node->same_centres, 1U << k);
    if (same.shapes) fetch_add(&node->same_shapes, 1U << k);
}

OUTLINED void fit_nodes(const Build *build, uint32_t level)
{
    const Range nodes = nodes_of_level(build, level);
    const uint32_t children = (nodes.end - min_uint(nodes.begin, nodes.end)) * FANOUT;
    FOR_OWN_JOBS (c, children, 1) {
        GLOBAL Node *node = &build->nodes[nodes.begin + c / FANOUT];
        const uint32_t k = c % FANOUT;
        if (k >= node->count) continue;
        const Cover cover = cover_of(build, node, k);
        FOR_AXES (axis) {
            node->low[axis][k] = least_lane(cover.low[axis]);
            node->high[axis][k] = -least_lane(cover.negated_high[axis]);
        }
        node->inset[k] = least_lane(cover.inset);
        node->least_row[k] = least_uint(cover.least_row);
        if (may_coincide(build, (Range){node->begin[k], node->end[k]}))
            mark_coincident(build, node, k);
        if (build->tags) label_child(build, node, k);
    }
}

/* Any step but the opening and the sort. */
FUNCTION void take_step(const Build *build, const Input *input, Step step)
{
    if (step.kind == STEP_MEASURE || step.kind == STEP_KEY) visit_runs(build, input, step);
    if (step.kind == STEP_CLOSE) close_round(build, step.number);
    if (step.kind == STEP_GATHER) gather_items(build, input);
}

#endif

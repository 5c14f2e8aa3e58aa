/* Finding the best k entities: the nearest to a point, or the first on a ray. They are ranked by
 * their measure and then their row. The walk takes a node's most promising child first, and skips
 * any that cannot beat the worst so far. */
#ifndef NPR_RANKED_H
#define NPR_RANKED_H

#include "../tree/walker.h"

#define BEST_ROOM 32 /* A larger k takes more walks, each for those after the last one's. */

typedef struct {
    Real measure;
    uint32_t row;
} Rank;

typedef struct {
    uint32_t count, wanted;
    Rank least; /* That this walk takes. */
    Rank worst; /* To beat: the limit, until there are enough. */
    Real measures[BEST_ROOM];
    uint32_t rows[BEST_ROOM];
} Best;

FUNCTION Mask rank_before(Reals measures, Uints rows, Rank rank)
{
    return at_most(measures, splat(rank.measure)) &
           ~(at_most(splat(rank.measure), measures) & at_most_uint(splat_uint(rank.row), rows));
}

FUNCTION bool precedes(Rank rank, Real measure, uint32_t row)
{
    return rank.measure < measure || (rank.measure == measure && rank.row < row);
}

FUNCTION void offer(Best *best, Rank rank)
{
    if (!precedes(rank, best->worst.measure, best->worst.row)) return;
    best->count += best->count < best->wanted;
    uint32_t k = best->count - 1;
    for (; k > 0 && precedes(rank, best->measures[k - 1], best->rows[k - 1]); k--) {
        best->measures[k] = best->measures[k - 1];
        best->rows[k] = best->rows[k - 1];
    }
    best->measures[k] = rank.measure;
    best->rows[k] = rank.row;
    if (best->count == best->wanted)
        best->worst = (Rank){best->measures[best->count - 1], best->rows[best->count - 1]};
}

FUNCTION void rank_leaf(Best *best, uint32_t kind, InSpace space, const Tree *tree,
                        const Probe *probe, Range leaf)
{
    for (uint32_t position = leaf.begin; position < leaf.end; position += LANES) {
        const Shapes shapes = read_sorted(tree->index.sorted, position);
        const Uints rows = rows_at(tree->index, position);
        Mask lanes = first_lanes(leaf.end - position);
        const Reals measures = measures_of(kind, space, probe, &shapes, lanes, best->worst.measure);
        lanes &=
            rank_before(measures, rows, best->worst) & ~rank_before(measures, rows, best->least);
        for (lanes = allowed_entities(tree, probe, rows, lanes); lanes; lanes &= lanes - 1)
            offer(best, (Rank){LANE(measures, lowest_bit(lanes)), LANE(rows, lowest_bit(lanes))});
    }
}

/* A node on the way down. */
typedef struct {
    Real bounds[FANOUT]; /* No entity of a child has a lower measure. */
    uint32_t node;
    Mask left;
} Visit;

FUNCTION void begin_visit(Visit *visit, uint32_t kind, InSpace space, const Tree *tree,
                          const Probe *probe, uint32_t number)
{
    GLOBAL const Node *node = &tree->nodes[number];
    Mask left = 0;
    FOR_CHILDREN (first, node) {
        const Boxes boxes = boxes_in(node, first);
        Mask allowed = allowed_children(tree, probe, node, first);
        Reals bounds;
        if (is_ray(kind))
            allowed &= may_enter(probe, &boxes, &bounds);
        else
            bounds = least_squares(space, probe, &boxes, load_reals(node->inset + first));
        *(UnalignedReals *)(visit->bounds + first) = bounds;
        left |= allowed << first;
    }
    visit->node = number;
    visit->left = left;
}

/* The most promising child that is left and could beat `worst`, or NO_SLOT. */
FUNCTION uint32_t next_child(const Visit *visit, GLOBAL const Node *node, Rank worst)
{
    Uints least = splat_uint(NO_SLOT);
    FOR_CHILDREN (first, node) {
        const Reals bounds = *(const UnalignedReals *)(visit->bounds + first);
        const Mask worthy =
            visit->left >> first & rank_before(bounds, load_uints(node->least_row + first), worst);
        const Uints codes = (float_codes(bounds) & ~(FANOUT - 1U)) | (first + lane_numbers());
        least = lesser_uint(choose(worthy, codes, least), least);
    }
    const uint32_t code = least_uint(least);
    return code == NO_SLOT ? NO_SLOT : code % FANOUT;
}

/* Returns how many entities it tested. */
FUNCTION uint32_t rank_tree(Best *best, uint32_t kind, InSpace space, const Tree *tree,
                            const Probe *probe)
{
    Visit visits[MAX_DEPTH];
    uint32_t depth = 0;
    uint32_t tests = 0;
    for (uint32_t entered = 0; entered != NO_SLOT || depth;) {
        if (entered != NO_SLOT) begin_visit(&visits[depth++], kind, space, tree, probe, entered);
        entered = NO_SLOT;
        Visit *visit = &visits[depth - 1];
        GLOBAL const Node *node = &tree->nodes[visit->node];
        const uint32_t k = next_child(visit, node, best->worst);
        if (k == NO_SLOT) {
            depth--;
            continue;
        }
        visit->left &= ~(1U << k);
        if (node->inner >> k & 1) {
            entered = node->child[k];
            continue;
        }
        rank_leaf(best, kind, space, tree, probe, (Range){node->begin[k], node->end[k]});
        tests += node->end[k] - node->begin[k];
    }
    return tests;
}

/* Gives the walker the best `wanted` of all the trees, the best first. */
FUNCTION void find_best(Walker *walker, uint32_t kind, InSpace space, const Tree *trees,
                        uint32_t tree_count, const Probe *probe, uint32_t wanted)
{
    const Real limit = is_ray(kind) ? probe->at[GREATEST_T] : probe->at[RADIUS] * probe->at[RADIUS];
    Best best;
    best.least = (Rank){0, 0};
    do {
        best.count = 0;
        best.wanted = min_uint(wanted, BEST_ROOM);
        best.worst = (Rank){limit, NO_ROW};
        for (uint32_t k = 0; k < tree_count; k++) {
            if (may_find(&trees[k], probe))
                walker->tests += rank_tree(&best, kind, space, &trees[k], probe);
        }
        for (uint32_t k = 0; k < best.count; k++) {
            if (has_listener(walker))
                tell(walker, best.rows[k], best.measures[k]);
            else
                add_hit(&walker->hits, probe->row, best.rows[k]);
        }
        best.least = (Rank){best.worst.measure, best.worst.row + 1};
        wanted -= best.count;
    } while (wanted && best.count == best.wanted);
}

#endif

/* The k nearest neighbours of a point, or the first hit of a ray, by branch and bound. A traversal
 * takes a node's most promising child first, and skips any that cannot beat the worst so far.
 *
 * Each step waits for the one before. So on a CPU a packet of queries, its members, advance
 * together: they queue for each kind of step, and nothing branches on what a step finds. */
#ifndef NPR_RANKED_H
#define NPR_RANKED_H

#include "../bvh/walker.h"
#include "best.h"

/* A node on the way down. */
typedef struct {
    uint32_t node;
    Mask left;
} Visit;

/* One query's walk. */
typedef struct {
    Best best;
    Reals bounds[MAX_DEPTH][FANOUT / LANES]; /* No entity of a child has a lower measure. */
    Reals measures;                          /* Of the entities that it tested last. */
    Uints rows;
    Rank least; /* That this walk takes. */
    Range leaf; /* What is left of it. */
    uint32_t next_node, depth;
    Visit visits[MAX_DEPTH];
} RankedWalk;

typedef struct {
    uint32_t kind;
    uint32_t places; /* How many entities each query seeks in this walk. */
    const Query *queries;
    RankedWalk *walks;
} Packet;

#define MEMBER(number) (PACKET > 1 ? (number) : 0)

/* The children in which every entity has the same measure. */
FUNCTION Mask tied_children(uint32_t kind, GLOBAL const Node *node)
{
    return is_ray(kind) ? node->same_shapes : node->same_centres;
}

/* Makes that measure their bound. A box's bound is a little lower, so it never ties with the worst
 * so far, and a child could not be skipped for its rows. */
OUTLINED void bound_exactly(uint32_t kind, InSpace space, const Bvh *bvh, const Query *query,
                            GLOBAL const Node *node, Mask children, Reals *bounds)
{
    for (; children; children &= children - 1) {
        const uint32_t k = lowest_bit(children);
        const Shapes shapes = read_sorted(bvh->index.sorted, node->begin[k]);
        const Reals measures = measures_of(kind, space, query, &shapes, 1, INFINITY);
        LANE(bounds[k / LANES], k % LANES) = LANE(measures, 0);
    }
}

FUNCTION void enter_node(Packet packet, uint32_t member, InSpace space, const Bvh *bvh)
{
    const Query *query = &packet.queries[member];
    RankedWalk *walk = &packet.walks[member];
    Visit *visit = &walk->visits[walk->depth++];
    GLOBAL const Node *node = &bvh->nodes[walk->next_node];
    Mask left = 0;
    FOR_CHILDREN (first, node) {
        const Boxes boxes = boxes_in(node, first);
        Mask allowed = first_lanes(node->count - first) & filter_children(bvh, query, node, first);
        Reals bounds;
        if (is_ray(packet.kind))
            allowed &= may_enter(query, &boxes, &bounds);
        else
            bounds = least_squares(space, query, &boxes, load_reals(node->inset + first));
        walk->bounds[walk->depth - 1][first / LANES] = bounds;
        left |= allowed << first;
    }
    const Mask tied = left & tied_children(packet.kind, node);
    if (tied)
        bound_exactly(packet.kind, space, bvh, query, node, tied, walk->bounds[walk->depth - 1]);
    visit->node = walk->next_node;
    visit->left = left;
}

/* Tests the leaf's next vector of entities, and returns those that are worth offering. */
FUNCTION Mask read_leaf(Packet packet, uint32_t member, InSpace space, const Bvh *bvh)
{
    const Query *query = &packet.queries[member];
    RankedWalk *walk = &packet.walks[member];
    const Rank worst = rank_at(&walk->best, packet.places - 1);
    const Shapes shapes = read_sorted(bvh->index.sorted, walk->leaf.begin);
    const Uints rows = rows_at(bvh->index, walk->leaf.begin);
    const Mask lanes = first_lanes(walk->leaf.end - walk->leaf.begin);
    const Reals measures = measures_of(packet.kind, space, query, &shapes, lanes, worst.measure);
    walk->measures = measures;
    walk->rows = rows;
    walk->leaf.begin += LANES;
    const Mask worthy =
        lanes & rank_before(measures, rows, worst) & ~rank_before(measures, rows, walk->least);
    return allowed_entities(bvh, query, rows, worthy);
}

#if ON_HOST

/* Offers the leaf's `worthy` entities at the t that the caller's narrow phase gives each. It is
 * asked about the nearest first, and about none that cannot beat the best hit so far. */
OUTLINED void offer_exact_hits(const Walker *walker, RankedWalk *walk, Mask worthy)
{
    while (worthy) {
        uint32_t lane = lowest_bit(worthy);
        for (Mask left = worthy; left; left &= left - 1) {
            if (LANE(walk->measures, lowest_bit(left)) < LANE(walk->measures, lane))
                lane = lowest_bit(left);
        }
        const Rank bound = rank_among(&walk->measures, &walk->rows, lane);
        const Real limit = rank_at(&walk->best, 0).measure;
        const double t = walker->narrow_phase(walker->user, bound.row, bound.measure, limit);
        if (t >= 0 && t <= LARGEST_FINITE)
            offer(&walk->best, 1, (Rank){max_real((Real)t, bound.measure), bound.row});
        worthy &= ~(1U << lane) & rank_before(walk->measures, walk->rows, rank_at(&walk->best, 0));
    }
}

#endif

/* Returns the entities that are left to offer as they are: all, unless there is a narrow phase. */
FUNCTION Mask ask_narrow_phase(const Walker *walker, uint32_t kind, RankedWalk *walk, Mask worthy)
{
#if ON_HOST
    if (kind == QUERY_FIRST_HIT && walker->narrow_phase) {
        offer_exact_hits(walker, walk, worthy);
        return 0;
    }
#else
    (void)walker, (void)kind, (void)walk;
#endif
    return worthy;
}

#define STREAMS (PACKET > 1 ? 4 : 1)

/* Each offer is a member and a lane. Those to one member depend on each other, so the list is read
 * as several interleaved streams. */
FUNCTION void make_offers(Packet packet, const uint32_t *offers, uint32_t count)
{
    const uint32_t length = (count + STREAMS - 1) / STREAMS;
    for (uint32_t first_job = 0; first_job < length * STREAMS; first_job++) {
        const uint32_t k = first_job % STREAMS * length + first_job / STREAMS;
        if (k >= count) continue;
        RankedWalk *walk = &packet.walks[MEMBER(offers[k] / LANES)];
        offer(&walk->best, packet.places,
              rank_among(&walk->measures, &walk->rows, offers[k] % LANES));
    }
}

/* Of child k and the others with its bound, the one with the lowest row. */
OUTLINED uint32_t break_tie(GLOBAL const Node *node, const Reals *bounds, Mask children, uint32_t k)
{
    const Real bound = LANE(bounds[k / LANES], k % LANES);
    for (; children; children &= children - 1) {
        const uint32_t c = lowest_bit(children);
        if (LANE(bounds[c / LANES], c % LANES) == bound && node->least_row[c] < node->least_row[k])
            k = c;
    }
    return k;
}

enum { TO_ENTER, TO_READ, TO_CHOOSE, TO_REST };

/* Takes the most promising child that is left and could beat the worst, or else goes up. Returns
 * the queue for its next step. */
FUNCTION uint32_t choose_child(Packet packet, uint32_t member, const Bvh *bvh, uint64_t *tests)
{
    RankedWalk *walk = &packet.walks[member];
    const Rank worst = rank_at(&walk->best, packet.places - 1);
    Visit *visit = &walk->visits[walk->depth - 1];
    GLOBAL const Node *node = &bvh->nodes[visit->node];
    Uints least = splat_uint(NO_SLOT);
    Mask left = 0;
    FOR_CHILDREN (first, node) {
        const Reals bounds = walk->bounds[walk->depth - 1][first / LANES];
        const Mask worthy =
            visit->left >> first & rank_before(bounds, load_uints(node->least_row + first), worst);
        const Uints codes = (float_codes(bounds) & ~(FANOUT - 1U)) | (first + lane_numbers());
        least = lesser_uint(choose(worthy, codes, least), least);
        left |= worthy << first;
    }
    uint32_t k = least_uint(least) % FANOUT;
    if (left & tied_children(packet.kind, node))
        k = break_tie(node, walk->bounds[walk->depth - 1], left, k);
    const uint32_t is_inner = (left & node->inner) >> k & 1;
    const uint32_t is_leaf = (left & ~node->inner) >> k & 1;
    visit->left = left & ~(1U << k);
    walk->depth -= !visit->left;
    walk->next_node = node->child[k];
    walk->leaf = (Range){node->begin[k], node->end[k]};
    *tests += is_leaf * (node->end[k] - node->begin[k]);
    return is_leaf * TO_READ + !(is_inner | is_leaf) * (TO_CHOOSE + !walk->depth);
}

/* A queue of members is a mask, with a bit for each. */
#define FOR_QUEUED(left, queue) for (uint32_t(left) = (queue); (left); (left) &= (left)-1)

/* Returns how many entities it tested. */
FUNCTION uint64_t rank_bvh(const Walker *walker, Packet packet, Mask members, InSpace space,
                           const Bvh *bvh)
{
    uint64_t tests = 0;
    Mask entering = 0;
    Mask reading = 0;
    Mask choosing = 0;
    FOR_QUEUED (left, members) {
        const uint32_t member = MEMBER(lowest_bit(left));
        packet.walks[member].next_node = packet.walks[member].depth = 0;
        entering |= (Mask)may_find(bvh, &packet.queries[member]) << member;
    }
    while (entering | reading | choosing) {
        FOR_QUEUED (left, entering) enter_node(packet, MEMBER(lowest_bit(left)), space, bvh);
        choosing |= entering;
        entering = 0;

        uint32_t offers[PACKET * LANES];
        uint32_t offer_count = 0;
        FOR_QUEUED (left, reading) {
            const uint32_t member = MEMBER(lowest_bit(left));
            RankedWalk *walk = &packet.walks[member];
            const Mask worthy =
                ask_narrow_phase(walker, packet.kind, walk, read_leaf(packet, member, space, bvh));
            const Mask is_read = walk->leaf.begin >= walk->leaf.end;
            pack(offers + offer_count, worthy, member * LANES + lane_numbers());
            offer_count += count_bits(worthy);
            reading ^= is_read << member;
            choosing |= (is_read & (walk->depth > 0)) << member;
        }
        make_offers(packet, offers, offer_count);

        FOR_QUEUED (left, choosing) {
            const uint32_t member = MEMBER(lowest_bit(left));
            const uint32_t queue = choose_child(packet, member, bvh, &tests);
            entering |= (Mask)(queue == TO_ENTER) << member;
            reading |= (Mask)(queue == TO_READ) << member;
            choosing ^= (Mask)(queue != TO_CHOOSE) << member;
        }
    }
    return tests;
}

/* Gives the walker the best `wanted` of all the BVHs for each query, the best first. More than
 * BEST_ROOM take more walks, each for those after the last one's. */
FUNCTION void find_best(Walker *walker, uint32_t kind, uint32_t wanted, InSpace space,
                        const Bvh *bvhs, uint32_t bvh_count, const Query *queries, uint32_t count,
                        RankedWalk *walks)
{
    Mask members = (1U << count) - 1;
    FOR_QUEUED (left, members) walks[MEMBER(lowest_bit(left))].least = (Rank){0, 0};
    for (; wanted && members; wanted -= min_uint(wanted, BEST_ROOM)) {
        const Packet packet = {kind, min_uint(wanted, BEST_ROOM), queries, walks};
        FOR_QUEUED (left, members) {
            const Real *at = queries[MEMBER(lowest_bit(left))].at;
            clear_best(&walks[MEMBER(lowest_bit(left))].best, packet.places,
                       is_ray(packet.kind) ? at[GREATEST_T] : at[RADIUS] * at[RADIUS]);
        }
        for (uint32_t k = 0; k < bvh_count; k++)
            walker->tests += rank_bvh(walker, packet, members, space, &bvhs[k]);
        FOR_QUEUED (left, members) {
            const uint32_t member = MEMBER(lowest_bit(left));
            const Best *best = &walks[member].best;
            for (uint32_t k = 0; k < packet.places; k++) {
                const Rank rank = rank_at(best, k);
                if (rank.row == NO_ROW) break;
                if (has_callback(walker))
                    report_hit(walker, rank.row, rank.measure);
                else
                    add_hit(walker->hits, queries[member].row, rank.row);
            }
            const Rank last = rank_at(best, packet.places - 1);
            walks[member].least = (Rank){last.measure, last.row + 1};
            members ^= (Mask)(last.row == NO_ROW) << member;
        }
        if (wanted > BEST_ROOM && must_stop_walking(walker)) return;
    }
}

#endif

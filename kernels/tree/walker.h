/* What one worker keeps while it looks into trees, and what it asks of a node or an entity whatever
 * the kind of probe. */
#ifndef NPR_WALKER_H
#define NPR_WALKER_H

#include "../queries/frusta.h"
#include "../queries/ranges.h"
#include "../queries/rays.h"
#include "../serial/hits.h"

/* The probes that one worker takes at a time. */
#ifdef GPU_PROFILE
#define TEAM 1
#else
#define TEAM 16
#endif

typedef struct {
    Index index;
    GLOBAL const Node *nodes;
    /* Unless this is NULL, an entity counts only if its row's home is `tier`. */
    GLOBAL const uint8_t *homes;
    uint32_t tier;
} Tree;

#ifdef IN_OPENCL
#define tell(walker, row, measure)
#define has_listener(walker) false
#else
#define tell(walker, row, measure) ((walker)->listen((walker)->listener, row, measure))
#define has_listener(walker) ((walker)->listen != NULL)
#endif

typedef struct {
    uint64_t tests;
#ifndef IN_OPENCL
    /* For a single query, this takes the place of the hits. */
    void (*listen)(void *listener, uint32_t row, Real measure);
    void *listener;
#endif
    Hits hits;
} Walker;

FUNCTION void open_walker(Walker *walker, Output output, Filter filter)
{
    walker->tests = 0;
#ifndef IN_OPENCL
    walker->listen = NULL;
#endif
    open_hits(&walker->hits, output, filter);
}

/* As must_stop. A GPU has so many workers that only those with much work may ask. */
FUNCTION bool must_stop_walking(Walker *walker)
{
    return (TEAM > 1 || walker->tests >= UNCOUNTED_PAIRS) && must_stop(&walker->hits);
}

FUNCTION void close_walker(Walker *walker)
{
    if (walker->hits.count) emit_hits(&walker->hits, (uint32_t)walker->hits.count);
    if (walker->hits.pairs) add_wide(&walker->hits.output.tally->pairs, walker->hits.pairs);
    if (walker->tests) add_wide(&walker->hits.output.tally->tests, walker->tests);
}

FUNCTION uint32_t valid_count_of(const Tree *tree)
{
    return tree->index.plan->count ? tree->index.cell_starts[0] : 0;
}

/* False if the filters of a tree without tags leave the probe nothing. */
FUNCTION bool may_find(const Tree *tree, const Probe *probe)
{
    return probe->positions.begin < min_uint(probe->positions.end, valid_count_of(tree)) &&
           (tree->index.tags || (probe->mask && !probe->group));
}

/* The children from `first` that the probe's filters allow. */
FUNCTION Mask filter_children(const Tree *tree, const Probe *probe, GLOBAL const Node *node,
                              uint32_t first)
{
    if (!tree->index.tags) return ALL_LANES;
    const Uints group = splat_uint(probe->group);
    return at_most_uint(splat_uint(1), load_uints(node->categories + first) & probe->mask) &
           at_most_uint(load_uints(node->least_group + first), group) &
           at_most_uint(group, load_uints(node->greatest_group + first));
}

/* Of the entities in `lanes`, those that a query may find. */
FUNCTION Mask allowed_entities(const Tree *tree, const Probe *probe, Uints rows, Mask lanes)
{
    lanes &= ~at_most_uint(rows ^ probe->excluded, splat_uint(0));
    for (Mask left = tree->index.tags || tree->homes ? lanes : 0; left; left &= left - 1) {
        const uint32_t row = LANE(rows, lowest_bit(left));
        const Tag tag = tag_of(tree->index.tags, row);
        const bool is_here = !tree->homes || tree->homes[row] == tree->tier;
        if (!is_here || tag.group != probe->group || !(tag.category & probe->mask))
            lanes &= ~(1U << lowest_bit(left));
    }
    return lanes;
}

/* What a query ranks the shapes in `lanes` by, and makes their distances from: a ray's t, or the
 * squared distance to a centre. Measures above `worst` may come out too large. */
FUNCTION Reals measures_of(uint32_t kind, InSpace space, const Probe *probe, const Shapes *shapes,
                           Mask lanes, Real worst)
{
    return is_ray(kind) ? cast_ray(probe, shapes, lanes, worst)
                        : meet(ASK_NEAREST, space, probe, shapes, worst).squares;
}

FUNCTION Real distance_from(uint32_t kind, Real measure)
{
    return is_ray(kind) ? measure : exact_root(measure);
}

#endif

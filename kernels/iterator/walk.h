/* One entity's walk over the candidates in its stencils, which can stop and resume. It visits the
 * ranges that test_stencils does in ../neighbourhoods/candidates.h, with one lane. */
#ifndef NPR_WALK_H
#define NPR_WALK_H

#include "../grid/index_view.h"

#define BEFORE_FACES (1U << DIMS) /* One more than any set of faces. */

typedef struct {
    IndexView index;
    Shapes shape;
    Tag tag;
    uint32_t position;

    uint32_t level;
    uint32_t faces; /* That the stencil lies across. They count down, through the subsets. */
    bool may_share; /* See stencils_may_share. */
    Stencil stencil;
    uint32_t y, z;      /* Its next line. */
    uint32_t keys_left; /* Of a line that wraps round the table. */
    Range candidates;   /* The positions that are left of the present range. */
} Walk;

/* An invalid entity, or a position past the last, has no candidates. */
FUNCTION Walk begin_walk(IndexView index, uint32_t position)
{
    Walk walk = {index};
    walk.position = position;
    walk.level = MAX_LEVELS;
    walk.faces = BEFORE_FACES;
    walk.z = 1; /* Past the only line of the zeroed stencil. */
    if (position >= index.plan->valid_count) return walk;
    walk.level = 0;
    walk.shape = read_sorted(index.sorted, position);
    walk.tag = tag_of(index.tags, rows_at(index, position));
    return walk;
}

/* The bounds are worked out again for each stencil, so that they hold no registers in between. */
FUNCTION bool next_stencil(Walk *walk)
{
    GLOBAL const Plan *plan = walk->index.plan;
    for (; walk->level < plan->level_count; walk->level++, walk->faces = BEFORE_FACES) {
        const Range entities = positions_of(walk->index, walk->level);
        if (!walk->faces || entities.begin == entities.end) continue;
        const InSpace space = space_of(plan);
        GLOBAL const Level *level = &plan->levels[walk->level];
        const Bounds bounds = bounds_of(level);
        const QueryBounds query =
            query_bounds_of(space, &bounds, proxies_of(space, walk->shape), 1);
        walk->may_share = query.faces && stencils_may_share(space, level);
        while (walk->faces) {
            walk->faces = (walk->faces - 1) & query.faces;
            const Stencil stencil = stencil_across(space, level, &bounds, &query, walk->faces,
                                                   scramble(walk->tag.group));
            if (!(stencil.open & 1)) continue;
            walk->stencil = stencil;
            walk->y = walk->z = 0;
            return true;
        }
    }
    return false;
}

FUNCTION bool next_range(Walk *walk)
{
    if (!walk->keys_left && walk->z > walk->stencil.span[2] && !next_stencil(walk)) return false;
    GLOBAL const Level *level = &walk->index.plan->levels[walk->level];
    uint32_t first = 0;
    if (!walk->keys_left) {
        first = line_key(level, &walk->stencil, walk->y, walk->z);
        walk->keys_left = walk->stencil.span[0] + 1;
        walk->y = walk->y < walk->stencil.span[1] ? walk->y + 1 : 0;
        walk->z += walk->y == 0;
    }
    const uint32_t keys = min_uint(walk->keys_left, level->key_mask + 1 - first);
    GLOBAL const uint32_t *starts = walk->index.cell_starts + level->first_key + first;
    walk->candidates = (Range){starts[0], starts[keys]};
    walk->keys_left -= keys;
    return true;
}

FUNCTION bool is_neighbour(const Walk *walk, uint32_t position, const Shapes *other)
{
    const IndexView index = walk->index;
    const InSpace space = space_of(index.plan);
    if (!overlap(space, &walk->shape, other) || position == walk->position) return false;
    if (space && walk->may_share) {
        const Shapes pair[2] = {walk->shape, *other}; /* So that the walk can stay in registers. */
        if (!nearest_across(space, &pair[0], &pair[1], walk->faces)) return false;
    }
    if (index.exclusions.keys && share_a_key(index.exclusions, rows_at(index, walk->position),
                                             index.exclusions, rows_at(index, position)))
        return false;
    return !index.tags || tags_agree(walk->tag, index.tags[rows_at(index, position)]);
}

#endif

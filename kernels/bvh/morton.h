/* Morton keys for a run of entities whose earlier keys are equal, within that run's own bounds.
 *
 * Each bit halves the widest side of the cell so far. For shapes of one size that is the quadtree
 * or the octree of their centres. Sizes are further axes, which get bits once cells are smaller
 * than the sizes differ: so giants, and long boxes that lie different ways, get subtrees of their
 * own. Groups come before all else. A key only ever affects speed. */
#ifndef NPR_MORTON_H
#define NPR_MORTON_H

#include "build.h"

#define TRAITS (DIMS + EXTENTS)
#define FOR_TRAITS(t) UNROLLED for (int(t) = 0; (t) < TRAITS; (t)++)
#define TRAIT_BITS 22
#define TRAIT_LIMIT 0x1p120F
#define LEAST_WIDTH 0x1p-100F

/* The axes of a Morton key: a proxy's centre, and then its diameter or its sides. */
typedef struct {
    Reals at[TRAITS];
} Traits;

FUNCTION Traits traits_of(InSpace space, const Shapes *shapes)
{
    Shapes proxies = proxies_of(space, *shapes);
    FOR_COMPONENTS (c) proxies.at[c] = BOXES ? tamed(proxies.at[c]) : proxies.at[c];
    Traits traits;
    FOR_TRAITS (t) {
        traits.at[t] = t < DIMS ? centre_of(&proxies, t)
                                : extent_of(&proxies, t - DIMS) * (BOXES ? 1.0F : 2.0F);
    }
    return traits;
}

/* Relative to an entity of the same run, traits keep their precision as floats. */
FUNCTION Traits traits_from(const Traits *origin, InSpace space, const Shapes *shapes)
{
    Traits traits = traits_of(space, shapes);
    FOR_TRAITS (t) {
        traits.at[t] =
            greater(lesser(traits.at[t] - origin->at[t], splat(TRAIT_LIMIT)), splat(-TRAIT_LIMIT));
    }
    return traits;
}

/* A run's bounds, coded as in geometry/bounds.h: two words for each trait, and two for groups. */
#define LEAST_WORD(t) (2 * (t))
#define GREATEST_WORD(t) (2 * (t) + 1)

typedef struct {
    float low[TRAITS], cells_per_unit[TRAITS];
    uint32_t bits_of[TRAITS]; /* In the key. */
    uint32_t least_group, group_drop, group_shift;
} Recipe;

FUNCTION Recipe recipe_for(GLOBAL const uint32_t *bounds, const Traits *origin, uint32_t bits)
{
    Recipe recipe;
    recipe.least_group = bounds[LEAST_WORD(TRAITS)];
    const uint32_t group_bits = bits_in(~bounds[GREATEST_WORD(TRAITS)] - recipe.least_group);
    recipe.group_drop = group_bits - min_uint(group_bits, bits);
    recipe.group_shift = bits - min_uint(group_bits, bits);

    float widths[TRAITS];
    float widest = 0;
    FOR_TRAITS (t) {
        recipe.low[t] = ordered_value(bounds[LEAST_WORD(t)]);
        widths[t] =
            max_float(-ordered_value(bounds[GREATEST_WORD(t)]) - recipe.low[t], LEAST_WIDTH);
        if (t < DIMS) widest = max_float(widths[t], widest);
        /* One bit is enough to part the sizes that span the whole run from the others. */
        if (t >= DIMS && widest > LEAST_WIDTH) widths[t] = min_float(widths[t], 2 * widest);
        recipe.cells_per_unit[t] = (float)(1U << TRAIT_BITS) / widths[t];
        recipe.bits_of[t] = 0;
    }
    /* Where every box is long, halving that axis parts few of them. */
    for (int axis = 0; BOXES && axis < DIMS; axis++) {
        const float finest = widest / (float)(1U << bits / DIMS);
        const int side = TRAITS - DIMS + axis;
        const float least_side = max_float(recipe.low[side] + (float)LANE(origin->at[side], 0), 0);
        const float worth = max_float(finest / (finest + least_side), 0x1p-20F);
        widths[axis] *= worth;
        widths[side] *= worth;
    }
    for (uint32_t bit = recipe.group_shift; bit-- > 0;) {
        widest = 0;
        FOR_TRAITS (t) widest = max_float(widths[t], widest);
        FOR_TRAITS (t) {
            if (widths[t] != widest) continue;
            recipe.bits_of[t] |= 1U << bit;
            widths[t] *= 0.5F;
            widest = -1;
        }
    }
    return recipe;
}

FUNCTION Uints morton_keys(const Recipe *recipe, const Traits *traits, Uints groups)
{
    Uints keys = splat_uint(0);
    if (recipe->group_shift < 32)
        keys = (groups - recipe->least_group) >> recipe->group_drop << recipe->group_shift;
    FOR_TRAITS (t) {
        const Reals scaled =
            (traits->at[t] - splat(recipe->low[t])) * splat(recipe->cells_per_unit[t]);
        const Reals inside = lesser(greater(scaled, splat(0)), splat((1U << TRAIT_BITS) - 1));
        const uint32_t length = count_bits(recipe->bits_of[t]);
        Uints cells = low_words(as_bits(inside + ALL_WHOLE)) << (32 - TRAIT_BITS);
        cells = cells >> ((32 - length) & 31);
        for (uint32_t left = recipe->bits_of[t]; left; left &= left - 1, cells = cells >> 1)
            keys |= (0U - (cells & 1U)) & (left & (0U - left));
    }
    return keys;
}

#endif

#include "choices.h"

#include "configuration.h"
#include "extreme_periodic_scene.h"
#include "extreme_scene.h"
#include "variants.h"

#include <math.h>

enum { MOST_ENTITIES = 200 };

static scene extreme_scene_in(rng *random, int world, uint64_t seed)
{
    const variant kind = variant_of(world);
    if (world < PERIODIC) return scene_extreme(kind, seed);
    const npr_reach reach = !has_boxes(kind) && one_in(random, 3) ? NPR_REACH_MAX : NPR_REACH_SUM;
    if (reach == NPR_REACH_MAX && one_in(random, 3))
        return scene_extreme_with_reach(kind, reach, seed);
    return scene_extreme_periodic(kind, reach, seed);
}

scene choose_scene(rng *random, int world, uint64_t seed)
{
    scene s = extreme_scene_in(random, world, seed);
    if (s.count > MOST_ENTITIES) s.count = MOST_ENTITIES;
    return s;
}

double choose_length(rng *random, const scene *s)
{
    const double radius = scene_radius(s, random_below(random, s->count));
    const double length = radius * exp2(random_real(random, -6, 2));
    return length < 0x1p60 ? length : 0;
}

npr_method choose_method(rng *random, const scene *s)
{
    if (one_in(random, 12)) return NPR_METHOD_BRUTE;
    if (!tree_runs_in(world_of(s))) return NPR_METHOD_GRID;
    if (one_in(random, 8)) return NPR_METHOD_AUTO;
    if (!on_a_device() && one_in(random, 4)) return NPR_METHOD_SWEEP;
    return one_in(random, 2) ? NPR_METHOD_TREE : NPR_METHOD_GRID;
}

npr_set_options choose_options(rng *random, const scene *s)
{
    npr_set_options options = {.skip_invalid = one_in(random, 4)};
    options.method = choose_method(random, s);
    if (one_in(random, 8)) options.cell_size = (float)(4 * choose_length(random, s));
    if (one_in(random, 2)) options.margin = choose_length(random, s);
    return options;
}

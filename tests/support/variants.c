#include "variants.h"

#include "configuration.h"
#include "groups.h"
#include "periodic_scene.h"
#include "rule.h"

#include <stdlib.h>
#include <string.h>

static bool runs_every_variant(void)
{
    const char *all = getenv("NEARPAIRS_TEST_ALL_FORMS");
    return !on_a_device() || (all && strcmp(all, "1") == 0);
}

bool on_gpu_profile(void)
{
    return context_options().kernels == NPR_KERNELS_GPU;
}

variants plain_variants(void)
{
    return runs_every_variant() ? ALL_VARIANTS : ONLY(SPHERES_3D);
}

variants periodic_variants(void)
{
    if (runs_every_variant()) return ALL_VARIANTS;
    const variants spheres = ONLY(SPHERES_3D) | ONLY(SPHERES_3D_FLOAT64);
    return on_gpu_profile() ? spheres : spheres | ONLY(BOXES_2D_FLOAT64);
}

void add_for_variants(TCase *group, const TTest *test, variants chosen)
{
    for (int k = 0; chosen >> k; k++)
        if (chosen & ONLY(k)) tcase_add_loop_test(group, test, k, k + 1);
}

void add_for_worlds(TCase *group, const TTest *test, variants chosen)
{
    add_for_variants(group, test,
                     (chosen & plain_variants()) | (chosen & periodic_variants()) << PERIODIC);
}

variants tree_worlds(void)
{
    if (runs_every_variant()) return ALL_VARIANTS | ALL_VARIANTS << PERIODIC;
    const variant periodic = on_gpu_profile() ? SPHERES_3D_FLOAT64 : BOXES_2D_FLOAT64;
    return ONLY(SPHERES_3D) | ONLY(PERIODIC + periodic);
}

bool tree_runs_in(int world)
{
    return tree_worlds() & ONLY(world);
}

void add_for_tree_worlds(TCase *group, const TTest *test, variants chosen)
{
    add_for_variants(group, test, (chosen | chosen << PERIODIC) & tree_worlds());
}

void add_for_tree_variants(TCase *group, const TTest *test, variants chosen)
{
    add_for_variants(group, test, chosen & tree_worlds());
}

int world_of(const scene *s)
{
    const bool periodic = rule_of(s).periodic || s->reach == NPR_REACH_MAX;
    return periodic * PERIODIC + s->float64 * VARIANTS_PER_TYPE + (s->dims == 2) * SPHERES_2D +
           s->boxes;
}

scene scene_in_world(int world, uint32_t count, uint64_t seed)
{
    if (world < PERIODIC) return scene_cloud(world, count, seed);
    scene s = scene_periodic(variant_of(world), cells[TRICLINIC], count, seed);
    scene_unwrap(&s, 2, seed);
    return s;
}

scene scene_in_plain_world(int world, uint32_t count)
{
    if (world < PERIODIC) return scene_cloud(world, count, 1);
    return scene_periodic(variant_of(world), cells[ORTHOGONAL], count, 1);
}

TCase *add_small_group(Suite *suite)
{
    TCase *group = add_group(suite, "small");
    if (on_gpu_profile()) tcase_set_tags(group, "medium");
    return group;
}

TCase *add_swept_group(Suite *suite)
{
    TCase *group = add_group(suite, "swept");
    tcase_set_tags(group, on_a_device() ? "slow" : "small");
    return group;
}

#include "forms.h"

#include "configuration.h"
#include "groups.h"
#include "periodic_scene.h"
#include "rule.h"

#include <stdlib.h>
#include <string.h>

static bool runs_every_form(void)
{
    const char *all = getenv("NEARPAIRS_TEST_ALL_FORMS");
    return !on_opencl() || (all && strcmp(all, "1") == 0);
}

bool on_gpu_profile(void)
{
    return context_options().kernels == NPR_KERNELS_GPU;
}

forms plain_forms(void)
{
    return runs_every_form() ? ALL_FORMS : ONLY(SPHERES_3D);
}

forms periodic_forms(void)
{
    if (runs_every_form()) return ALL_FORMS;
    const forms spheres = ONLY(SPHERES_3D) | ONLY(SPHERES_3D_FLOAT64);
    return on_gpu_profile() ? spheres : spheres | ONLY(BOXES_2D_FLOAT64);
}

void add_for_forms(TCase *group, const TTest *test, forms chosen)
{
    for (int k = 0; chosen >> k; k++)
        if (chosen & ONLY(k)) tcase_add_loop_test(group, test, k, k + 1);
}

void add_for_worlds(TCase *group, const TTest *test, forms chosen)
{
    add_for_forms(group, test, (chosen & plain_forms()) | (chosen & periodic_forms()) << PERIODIC);
}

forms tree_worlds(void)
{
    if (runs_every_form()) return ALL_FORMS | ALL_FORMS << PERIODIC;
    const form periodic = on_gpu_profile() ? SPHERES_3D_FLOAT64 : BOXES_2D_FLOAT64;
    return ONLY(SPHERES_3D) | ONLY(PERIODIC + periodic);
}

bool tree_runs_in(int world)
{
    return tree_worlds() & ONLY(world);
}

void add_for_tree_worlds(TCase *group, const TTest *test, forms chosen)
{
    add_for_forms(group, test, (chosen | chosen << PERIODIC) & tree_worlds());
}

void add_for_tree_forms(TCase *group, const TTest *test, forms chosen)
{
    add_for_forms(group, test, chosen & tree_worlds());
}

int world_of(const scene *s)
{
    const bool periodic = rule_of(s).periodic || s->reach == NPR_REACH_MAX;
    return periodic * PERIODIC + s->float64 * FORM_COUNT + (s->dims == 2) * SPHERES_2D + s->boxes;
}

scene scene_in_world(int world, uint32_t count, uint64_t seed)
{
    if (world < PERIODIC) return scene_cloud(world, count, seed);
    scene s = scene_periodic(form_of(world), cells[TRICLINIC], count, seed);
    scene_unwrap(&s, 2, seed);
    return s;
}

scene scene_in_plain_world(int world, uint32_t count)
{
    if (world < PERIODIC) return scene_cloud(world, count, 1);
    return scene_periodic(form_of(world), cells[ORTHOGONAL], count, 1);
}

TCase *add_small_group(Suite *suite)
{
    TCase *group = add_group(suite, "small");
    if (on_gpu_profile()) tcase_set_tags(group, "medium");
    return group;
}

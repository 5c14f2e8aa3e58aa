#include "crystal_scene.h"

#include "image_oracle.h"
#include "lattice.h"
#include "memory.h"
#include "periodic_scene.h"
#include "random.h"

#include <math.h>
#include <string.h>

enum { MOST_ORACLE_TESTS = 40000, SHARPEST = 200 };

scene scene_copper(variant kind, uint32_t repeats, double cutoff)
{
    static const double basis[4][3] = {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};
    scene s = scene_pile(kind, 4 * repeats * repeats * repeats);
    s.images = NPR_IMAGES_ALL;
    scene_set_period(&s, repeats * COPPER_EDGE);
    for (uint32_t i = 0; i < s.count; i++) {
        double centre[3];
        for (uint32_t axis = 0, rest = i / 4; axis < 3; axis++, rest /= repeats)
            centre[axis] = (basis[i % 4][axis] + rest % repeats) * COPPER_EDGE;
        scene_place(&s, i, centre, cutoff / 2);
    }
    return s;
}

static double length_of(const double v[3])
{
    return hypot(hypot(v[0], v[1]), v[2]);
}

/* With `is_exact`, every number is a small multiple of a quarter, so that many distances tie. */
static void choose_cell(rng *random, scene *s, double scale, bool is_exact)
{
    double(*edges)[3] = s->lattice;
    lattice chosen;
    do {
        memcpy(edges, cells[random_below(random, CELL_COUNT)].edges, sizeof s->lattice);
        for (int turns = one_in(random, 2) ? random_int(random, 1, 4) : 0; turns > 0; turns--) {
            const uint32_t to = random_below(random, s->dims);
            const uint32_t from = (to + 1 + random_below(random, s->dims - 1)) % s->dims;
            const double times = random_real(random, -4, 4);
            for (int axis = 0; axis < 3; axis++) edges[to][axis] += times * edges[from][axis];
        }
        for (int k = 0; k < 3; k++) {
            const double stretch = one_in(random, 5) ? 0 : exp2(random_real(random, -1, 2));
            for (int axis = 0; axis < 3; axis++) {
                const double value = stretch * edges[k][axis];
                edges[k][axis] = scale * (is_exact ? round(4 * value) / 4 : value);
            }
        }
        chosen = lattice_of(s);
    } while (lattice_shear(&chosen) > SHARPEST);
}

/* How many images the oracle tries for one pair, in the cell that has the most. */
static double images_to_try(const scene *s, double reach)
{
    double most = 1;
    for (uint32_t group = 0; group == 0 || group < s->lattice_count; group++) {
        const scene own = scene_in_group(s, group);
        const lattice l = lattice_of(&own);
        double images = 1;
        for (int k = 0; k < 3; k++) images *= 2 * reach * length_of(l.duals[k]) + 2;
        most = fmax(most, images);
    }
    return most;
}

static double choose_reach(rng *random, const scene *s, double scale)
{
    double reach = scale * exp2(random_real(random, one_in(random, 6) ? -12 : -2, 4));
    const double pairs = fmax(1, (double)s->count * s->count / fmax(1, s->lattice_count));
    while (images_to_try(s, reach) > fmax(MOST_ORACLE_TESTS / pairs, 27)) reach *= 0.8;
    for (uint32_t group = 0; !s->images && (group == 0 || group < s->lattice_count); group++) {
        const scene own = scene_in_group(s, group);
        reach = fmin(reach, (s->boxes ? 0.25 : 0.49) * lattice_of(&own).least_width);
    }
    return reach;
}

static void choose_cutoffs(rng *random, scene *s, uint32_t count, double reach)
{
    s->type_count = count;
    s->types = scene_labels(s, count, random->state);
    s->cutoffs = zeroed_array((size_t)count * count, sizeof *s->cutoffs);
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = 0; b <= a; b++)
            s->cutoffs[count * a + b] = s->cutoffs[count * b + a] =
                one_in(random, 5) ? 0 : reach * random_real(random, 0.2, 1);
}

static uint32_t group_of(const scene *s, uint32_t i)
{
    return s->groups ? s->groups[i] : 0;
}

static double reach_between(const scene *s, uint32_t i, uint32_t j)
{
    if (s->types) return s->cutoffs[s->type_count * s->types[i] + s->types[j]];
    return scene_reach(s, scene_radius(s, i), scene_radius(s, j));
}

/* Moves entity i to within ulps of touching an image of j that is at most `periods` away. */
static void touch(rng *random, scene *s, uint32_t i, uint32_t j, int periods)
{
    if (s->groups) s->groups[i] = s->groups[j];
    const scene own = scene_in_group(s, group_of(s, j));
    double counts[3], unit[3], centre[3];
    for (int k = 0; k < 3; k++) counts[k] = random_int(random, -periods, periods);
    random_direction(random, s->dims, unit);
    const double longest = fmax(fmax(fabs(unit[0]), fabs(unit[1])), fabs(unit[2]));
    const double distance = reach_between(s, i, j) / (s->boxes ? longest : 1);
    scene_centre(s, j, centre);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        centre[axis] += scene_along_edges(&own, counts, axis) + distance * unit[axis];
        centre[axis] = scene_nudged(s, centre[axis], random_int(random, -2, 2));
    }
    scene_place(s, i, centre, scene_radius(s, i));
}

/* Resizes entity i to within ulps of touching one of its own images, if one is in `reach`. */
static void touch_itself(rng *random, scene *s, uint32_t i, double reach)
{
    const scene own = scene_in_group(s, group_of(s, i));
    double counts[3], to[3] = {0};
    for (int k = 0; k < 3; k++) counts[k] = random_int(random, -1, 1);
    for (uint32_t axis = 0; axis < s->dims; axis++)
        to[axis] = fabs(scene_along_edges(&own, counts, axis));
    const double distance = s->boxes ? fmax(fmax(to[0], to[1]), to[2]) : length_of(to);
    if (distance == 0 || distance > reach) return;
    const double radius = s->reach == NPR_REACH_MAX ? distance : distance / 2;
    scene_resize(s, i, scene_nudged(s, radius, random_int(random, -1, 1)));
}

/* How many periods away entities may be. Rounding there stays well under a cell's width. */
static int choose_periods(rng *random, const scene *s)
{
    const int far = s->float64 ? 5000 : s->images ? 1000 : 5;
    return (int[]){0, 0, 2, far}[random_below(random, 4)];
}

static void place(rng *random, scene *s, uint32_t i, double radius, double spread, int periods,
                  double step)
{
    const scene own = scene_in_group(s, group_of(s, i));
    double counts[3], centre[3];
    for (int k = 0; k < 3; k++) counts[k] = random_real(random, -periods, periods + 1);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        centre[axis] = scene_along_edges(&own, counts, axis) + random_real(random, 0, spread);
        if (step > 0) centre[axis] = step * round(centre[axis] / step);
    }
    scene_place(s, i, centre, step > 0 ? step / 2 * floor(2 * radius / step) : radius);
}

scene scene_crystal(crystal_plan plan, uint64_t seed)
{
    rng random = {seed};
    scene s = scene_pile(plan.kind, plan.count);
    scene_name_seed(&s, seed);
    s.images = plan.images;
    if (!s.boxes && !plan.type_count && one_in(&random, 3)) s.reach = NPR_REACH_MAX;
    const double scale = one_in(&random, 4) ? ldexp(1, random_int(&random, -16, 30)) : 1;
    const bool is_exact = one_in(&random, 5), has_one_size = one_in(&random, 3);
    choose_cell(&random, &s, scale, is_exact);
    if (plan.lattice_count) {
        s.lattice_count = plan.lattice_count;
        s.lattices = zeroed_array(s.lattice_count, sizeof *s.lattices);
        s.groups = scene_labels(&s, s.lattice_count, seed);
        for (uint32_t group = 0; group < s.lattice_count; group++) {
            choose_cell(&random, &s, scale, is_exact);
            memcpy(s.lattices[group], s.lattice, sizeof s.lattice);
        }
        memset(s.lattice, 0, sizeof s.lattice);
    }
    const double reach = choose_reach(&random, &s, scale);
    if (plan.type_count) choose_cutoffs(&random, &s, plan.type_count, reach);

    const int periods = choose_periods(&random, &s);
    const double largest = s.reach == NPR_REACH_MAX ? reach : reach / 2;
    for (uint32_t i = 0; i < s.count; i++) {
        const double share = has_one_size ? 1 : fmin(1, exp2(random_real(&random, -6, 2)));
        place(&random, &s, i, share * largest, 2 * reach, periods, is_exact ? scale / 4 : 0);
        if (is_exact) continue;
        if (s.images && !s.types && one_in(&random, 6)) touch_itself(&random, &s, i, reach);
        if (i && one_in(&random, 2))
            touch(&random, &s, i, random_below(&random, i), one_in(&random, 2) ? periods : 1);
    }
    return s;
}

double crystal_reach(const scene *s)
{
    double most = 0;
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t j = 0; j <= i; j++) most = fmax(most, reach_between(s, i, j));
    return most;
}

static uint32_t *last_labels(const uint32_t *labels, uint32_t first, uint32_t count)
{
    return labels ? copied_array(labels + first, count, sizeof *labels) : NULL;
}

scene scene_split(scene *s, uint32_t count)
{
    s->count -= count;
    scene rest = scene_slice(s, s->count, count);
    rest.groups = last_labels(s->groups, s->count, count);
    rest.masks = last_labels(s->masks, s->count, count);
    rest.categories = last_labels(s->categories, s->count, count);
    rest.types = last_labels(s->types, s->count, count);
    return rest;
}

scene scene_batch(variant kind, uint32_t lattice_count, uint32_t each)
{
    scene s = scene_pile(kind, lattice_count * each);
    s.lattice_count = lattice_count;
    s.lattices = zeroed_array(lattice_count, sizeof *s.lattices);
    s.groups = zeroed_array(s.count, sizeof *s.groups);
    rng random = {lattice_count};
    for (uint32_t group = 0; group < lattice_count; group++)
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                s.lattices[group][k][axis] = 4.5 * (k == axis) + random_real(&random, -0.5, 0.5);
    for (uint32_t i = 0; lattice_count && i < s.count; i++) {
        s.groups[i] = i % lattice_count;
        place(&random, &s, i, 0.5, 0, 0, 0);
    }
    return s;
}

void scene_give_types(scene *s, uint32_t type_count, const double *cutoffs)
{
    s->type_count = type_count;
    s->types = scene_labels(s, type_count, 1);
    s->cutoffs = copied_array(cutoffs, (size_t)type_count * type_count, sizeof *cutoffs);
}

/* To add a scene, write its `place` function and give it a row in SCENES. Rows are drawn
 * independently, so they are in random order with no shuffle. */
#include "scenes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double PI = 3.14159265358979323846;
static const float UNIT_RADIUS = 0.5F;

struct scene_random {
    uint64_t state;
};

/* All `count` rows are drawn, so that a slice has the same ones as the whole. */
struct scene_rows {
    size_t count, width;
    size_t first, end;
    float *kept;
    float dropped[SCENE_WIDEST_ROW];
};

static float *row_at(scene_rows *rows, size_t i)
{
    bool is_kept = i >= rows->first && i < rows->end;
    return is_kept ? rows->kept + (i - rows->first) * rows->width : rows->dropped;
}

/* SplitMix64, so that a seed means the same scene with every C library. */
static uint64_t random_bits(scene_random *random)
{
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

/* On [0, 1). */
static double uniform(scene_random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* Marsaglia's polar method, which gives two at a time. */
static void normal_pair(scene_random *random, double *pair)
{
    double square = 0;
    do {
        pair[0] = 2 * uniform(random) - 1;
        pair[1] = 2 * uniform(random) - 1;
        square = pair[0] * pair[0] + pair[1] * pair[1];
    } while (square >= 1 || square == 0);
    double scale = sqrt(-2 * log(square) / square);
    pair[0] *= scale;
    pair[1] *= scale;
}

/* Returns `side`. */
static double scatter(scene_random *random, scene_rows *rows, size_t dims, double side)
{
    for (size_t i = 0; i < rows->count; i++)
        for (size_t axis = 0; axis < dims; axis++)
            row_at(rows, i)[axis] = (float)(uniform(random) * side);
    return side;
}

static double place_gas(scene_random *random, scene_rows *rows)
{
    return scatter(random, rows, 3, cbrt((double)rows->count / 0.5));
}

static double place_fluid(scene_random *random, scene_rows *rows)
{
    return scatter(random, rows, 3, cbrt((double)rows->count / 7.5));
}

static double place_crowd(scene_random *random, scene_rows *rows)
{
    return scatter(random, rows, 2, sqrt((double)rows->count / 2));
}

/* Radii have density r^-4, so r^-3 is uniform. */
static double place_mixed(scene_random *random, scene_rows *rows)
{
    const double smallest = pow(0.1, -3);
    const double largest = pow(10, -3);
    const double filled_share = 0.3;
    double volume = 0;
    for (size_t i = 0; i < rows->count; i++) {
        double cubed = 1 / (smallest - uniform(random) * (smallest - largest));
        row_at(rows, i)[3] = (float)cbrt(cubed);
        volume += 4 * PI / 3 * cubed;
    }
    return scatter(random, rows, 3, cbrt(volume / filled_share));
}

static double place_clustered(scene_random *random, scene_rows *rows)
{
    enum { BLOBS = 100 };
    float blobs[BLOBS * 4];
    double side = scatter(
        random, &(scene_rows){.count = BLOBS, .width = 4, .end = BLOBS, .kept = blobs}, 3, 1e5);
    double sigma = cbrt((double)rows->count / BLOBS * (4 * PI / 3) / (6 * pow(4 * PI, 1.5)));
    for (size_t i = 0; i < rows->count; i++) {
        const float *blob = &blobs[random_bits(random) % BLOBS * 4];
        double offset[4];
        normal_pair(random, offset);
        normal_pair(random, offset + 2);
        for (size_t axis = 0; axis < 3; axis++)
            row_at(rows, i)[axis] = (float)(blob[axis] + sigma * offset[axis]);
    }
    return side;
}

static double place_outliers(scene_random *random, scene_rows *rows)
{
    static const float planet[4] = {0, 0, -1e4F, 1e4F + 1};
    double side = place_gas(random, rows);
    if (rows->count > 0) row_at(rows, rows->count / 3)[1] = -1e19F;
    if (rows->count > 1) memcpy(row_at(rows, rows->count * 2 / 3), planet, sizeof planet);
    return side;
}

/* Every octave of size is as crowded as the next, and touches it. The pairs of an entity grow with
 * the count. */
static double place_growing(scene_random *random, scene_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        float *row = row_at(rows, i);
        double distance = pow(10, 6 * uniform(random));
        double heading[4];
        normal_pair(random, heading);
        normal_pair(random, heading + 2);
        double length = hypot(hypot(heading[0], heading[1]), heading[2]);
        for (size_t axis = 0; axis < 3; axis++)
            row[axis] = (float)(heading[axis] / length * distance);
        row[3] = (float)(0.035 * distance);
    }
    return 0;
}

static void scatter_box(scene_random *random, float *row, const double *extents, double side)
{
    for (size_t axis = 0; axis < 3; axis++) {
        double centre = uniform(random) * side;
        row[axis] = (float)(centre - extents[axis] / 2);
        row[3 + axis] = (float)(centre + extents[axis] / 2);
    }
}

/* At a density of one, crossing needles make 2/3 * length^2 * thickness pairs each. In a small cube
 * they are shorter and thicker, and so stay under half of its side, as periods demand. */
static double place_needles(scene_random *random, scene_rows *rows)
{
    double side = cbrt((double)rows->count);
    double mean_length = fmin(15, side / 3);
    double thickness = fmin(3 / (mean_length * mean_length), mean_length / 4);
    for (size_t i = 0; i < rows->count; i++) {
        double extents[3] = {thickness, thickness, thickness};
        size_t axis = random_bits(random) % 3;
        extents[axis] = mean_length * (2 + 2 * uniform(random)) / 3;
        scatter_box(random, row_at(rows, i), extents, side);
    }
    return side;
}

/* There is one sheet to each unit of z, and half of those that meet in z meet in x and y too. */
static double place_sheets(scene_random *random, scene_rows *rows)
{
    double side = (double)rows->count;
    const double extents[3] = {0.45 * side, 0.45 * side, fmin(4, 0.45 * side)};
    for (size_t i = 0; i < rows->count; i++) scatter_box(random, row_at(rows, i), extents, side);
    return side;
}

static const scene SCENES[] = {
    {"gas3d", "uniform, about 1 pair per entity", 3, false, place_gas},
    {"fluid3d", "uniform, about 15 pairs per entity", 3, false, place_fluid},
    {"crowd2d", "uniform circles, about 3 pairs per entity", 2, false, place_crowd},
    {"mixed3d", "radii from 0.1 to 10, filling 30% of a cube", 3, false, place_mixed},
    {"clustered3d", "100 Gaussian blobs in a cube 100,000 wide", 3, false, place_clustered},
    {"outlier3d", "gas3d with a planet, and one entity at y = -1e19", 3, false, place_outliers},
    {"growing3d", "radius 3.5% of the distance from the origin, over six decades", 3, false,
     place_growing},
    {"needles3d", "long thin boxes along every axis, about 2 pairs per entity", 3, true,
     place_needles},
    {"sheets3d", "wide boxes that are thin in z, about 2 pairs per entity", 3, true, place_sheets},
};

const scene *scene_at(size_t index)
{
    return index < sizeof SCENES / sizeof *SCENES ? &SCENES[index] : NULL;
}

const scene *scene_named(const char *name)
{
    for (size_t i = 0; scene_at(i); i++)
        if (strcmp(SCENES[i].name, name) == 0) return &SCENES[i];
    return NULL;
}

float *scene_generate_slice(const scene *kind, size_t count, uint64_t seed, size_t first,
                            size_t end, double *side)
{
    size_t width = scene_row_width(kind);
    float *rows = calloc(end > first ? end - first : 1, width * sizeof *rows);
    if (!rows) return NULL;
    for (size_t i = 0; i < end - first && !kind->boxes; i++)
        rows[i * width + kind->dims] = UNIT_RADIUS;

    scene_random random = {seed};
    random.state = random_bits(&random) ^ count;
    *side = kind->place(&random, &(scene_rows){count, width, first, end, rows, {0}});
    return rows;
}

float *scene_generate(const scene *kind, size_t count, uint64_t seed)
{
    double side = 0;
    return scene_generate_slice(kind, count, seed, 0, count, &side);
}

npr_shapes scene_shapes(const scene *kind, const float *rows, size_t count)
{
    npr_shapes shapes = {.size = sizeof shapes, .count = count, .dims = kind->dims};
    npr_view *front = kind->boxes ? shapes.min : shapes.centres;
    npr_view *back = kind->boxes ? shapes.max : &shapes.radii;
    *front = *back = (npr_view){.data = rows, .stride = scene_row_width(kind) * sizeof *rows};
    back->offset = kind->dims * sizeof *rows;
    return shapes;
}

npr_shapes scene_move(const npr_shapes *home, double distance, void *rows)
{
    npr_shapes moved = *home;
    bool boxes = home->min[0].data != NULL;
    npr_view *front = boxes ? moved.min : moved.centres;
    npr_view *back = boxes ? moved.max : &moved.radii;
    memcpy(rows, front->data, home->count * front->stride);
    front->data = back->data = rows;

    size_t coordinates = boxes ? 2 * home->dims : home->dims;
    size_t width = boxes ? coordinates : coordinates + 1;
    scene_random random = {0};
    for (size_t first = 0; first < home->count * width; first += width) {
        double heading[3] = {0};
        double square = 0;
        for (size_t axis = 0; axis < home->dims; axis++) {
            heading[axis] = uniform(&random) - 0.5;
            square += heading[axis] * heading[axis];
        }
        for (size_t k = 0; k < coordinates; k++) {
            double step = heading[k < home->dims ? k : k - home->dims] * distance / sqrt(square);
            if (home->type == NPR_FLOAT64)
                ((double *)rows)[first + k] += step;
            else
                ((float *)rows)[first + k] += (float)step;
        }
    }
    return moved;
}

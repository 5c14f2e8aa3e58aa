/* Shapes for tests, written once for all variants. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include <nearpairs.h>

/* A kind of shape, a number of dimensions and a type: kernels are compiled for each. */
typedef enum variant {
    SPHERES_3D,
    BOXES_3D,
    SPHERES_2D,
    BOXES_2D,
    SPHERES_3D_FLOAT64,
    BOXES_3D_FLOAT64,
    SPHERES_2D_FLOAT64,
    BOXES_2D_FLOAT64
} variant;

enum { VARIANTS_PER_TYPE = 4, MOST_COLUMNS = 6 };

static inline bool has_boxes(variant kind)
{
    return kind % VARIANTS_PER_TYPE == BOXES_3D || kind % VARIANTS_PER_TYPE == BOXES_2D;
}

static inline uint32_t dims_of(variant kind)
{
    return kind % VARIANTS_PER_TYPE == SPHERES_3D || kind % VARIANTS_PER_TYPE == BOXES_3D ? 3 : 2;
}

static inline bool is_float64(variant kind)
{
    return kind >= SPHERES_3D_FLOAT64;
}

/* A table with one row an entity: the centre and the radius, or the min and max corners. */
typedef struct scene {
    char name[96]; /* For failure messages. */
    bool boxes, float64;
    uint32_t dims;
    uint32_t width;
    uint32_t count;
    union {
        float *rows;
        double *rows64;
    };
    npr_reach reach;
    uint32_t key_count;
    double lattice[3][3];
    /* As in npr_shapes. The scene owns the arrays, and only image_oracle.h heeds any of these. */
    npr_images images;
    uint32_t lattice_count, type_count;
    double (*lattices)[3][3], *cutoffs;
    uint32_t *types;
    uint32_t *categories, *masks, *groups; /* Each may be NULL, */
    uint64_t *ids;                         /* as may these. The scene owns all four. */
    uint32_t *keys;                        /* Exclusions, which it owns too, */
    void *displacements; /* as it does these: NULL, or `dims` numbers of its type for each row. */
    const struct scene *against; /* If set, only the pairs between the two count. */
} scene;

/* ---- Making scenes -------------------------------------------------------------------------- */

/* `count` points at the origin, so every two of them pair. */
scene scene_pile(variant kind, uint32_t count);

/* Radii in [0.25, 0.5] and a few pairs an entity, spread evenly in a cube around the origin. */
scene scene_cloud(variant kind, uint32_t count, uint64_t seed);

/* The same radii, with centres within `extent` / 2 of the origin on each axis. */
scene scene_block(variant kind, uint32_t count, const float extent[3], uint64_t seed);

/* A pile with the model's name, variant, reach, lattices and cutoffs. */
scene scene_like(const scene *model, uint32_t count);

/* The same, with a copy of some of the model's rows. */
scene scene_slice(const scene *model, uint32_t first, uint32_t count);

/* Adds the seed to the name. */
void scene_name_seed(scene *s, uint64_t seed);

void scene_free(scene *s);

/* ---- Values, which are rounded to the scene's type as they are stored ----------------------- */

size_t scene_value_bytes(const scene *s);

double scene_rounded(const scene *s, double value);

/* The finite value of the scene's type that lies `ulps` steps above the nearest one. */
double scene_nudged(const scene *s, double value, int ulps);

/* How far apart the centres of two spheres are when they touch, with no rounding to the type. */
double scene_reach(const scene *s, double radius, double other_radius);

double scene_get(const scene *s, uint32_t i, uint32_t column);

void scene_set(scene *s, uint32_t i, uint32_t column, double value);

/* Only for float32. */
float *scene_row(const scene *s, uint32_t i);

/* ---- Entities ------------------------------------------------------------------------------- */

void scene_copy_row(scene *to, uint32_t i, const scene *from, uint32_t j);

/* In 2D, z is zero. */
void scene_centre(const scene *s, uint32_t i, double centre[3]);

/* For a box, half of its side in x. */
double scene_radius(const scene *s, uint32_t i);

/* Makes entity i that sphere, or the cube around it. */
void scene_place(scene *s, uint32_t i, const double centre[3], double radius);

void scene_put(scene *s, uint32_t i, const float centre[3], float radius);

/* Keeps entity i's centre. */
void scene_resize(scene *s, uint32_t i, double radius);

void scene_move(scene *s, uint32_t i, uint32_t axis, double distance);

/* Zero if the scene has none. */
double scene_displacement(const scene *s, uint32_t i, uint32_t axis);

/* The first call gives every other entity a displacement of zero. */
void scene_displace(scene *s, uint32_t i, uint32_t axis, double distance);

void scene_translate(scene *s, const double offset[3]);

/* Scales every value and the lattice. */
void scene_scale(scene *s, double factor);

/* Moves every entity by `distance`, each in a direction that the seed and its row decide. */
void scene_drift(scene *s, double distance, uint64_t seed);

/* A random value below `limit` for each entity. */
uint32_t *scene_labels(const scene *s, uint32_t limit, uint64_t seed);

/* Gives each entity `count` exclusion keys, so few in all that neighbours often share one. Some are
 * NPR_NO_KEY. */
void scene_give_keys(scene *s, uint32_t count, uint64_t seed);

/* Views into the scene's rows. A diagonal lattice with no negative entry is given as periods. */
npr_shapes scene_shapes(const scene *s);

#endif

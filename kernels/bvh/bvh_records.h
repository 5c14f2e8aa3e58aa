/* What the host knows of a BVH and of a query batch. As in records.h, there is no padding. */
#ifndef NPR_BVH_RECORDS_H
#define NPR_BVH_RECORDS_H

#include "../records.h"

#define FANOUT 16    /* A node's children: one vector of the widest kind. */
#define LEAF_SIZE 16 /* Entities that need no order among themselves. */
#define MAX_ROUNDS 6 /* Of sorting: see rounds.h. */
#define MAX_DEPTH 20
#define RUN_BOUNDS 14 /* The words that bound a run of equal keys. */
#define NODE_BYTES(dims, real) (FANOUT * ((2 * (dims) + 1) * (real) + 8 * sizeof(uint32_t)))
#define NO_AXIS UINT32_MAX

/* What the host decides about a BVH, from its count and options alone. */
typedef struct {
    uint32_t count;
    uint32_t key_bits[2]; /* In the first round, and in later ones. */
    uint32_t rounds;      /* At most. */
    uint32_t most_rounds; /* That the host could give it. */
    uint32_t levels;      /* Of nodes. With none, the entities are only put in order. */
    uint32_t node_room;
    uint32_t sweep_axis; /* Unless NO_AXIS, keys are the low ends on this axis. */
    uint32_t has_rows;   /* The items already name the rows that take part. */
} BvhFrame;

typedef struct {
    uint32_t key, row;
} Item;

/* The working memory of a build begins with this, and the runs' bounds follow. */
typedef struct {
    Counters sorting; /* Tells the sort how many items there are: all, or none. */
    uint32_t rounds;  /* That have made keys. */
    WideCount crowding[MAX_ROUNDS];
    uint32_t level_sizes[MAX_DEPTH + 1];
} BvhHead;

enum { STEP_OPEN, STEP_MEASURE, STEP_KEY, STEP_CLOSE, STEP_GATHER };

typedef struct {
    uint32_t kind;
    uint32_t number; /* Of the round. */
} Step;

/* After the first, these are the values of npr_query_kind. */
enum {
    QUERY_PAIRS,
    QUERY_SPHERE,
    QUERY_BOX,
    QUERY_NEAREST,
    QUERY_RAY,
    QUERY_FIRST_HIT,
    QUERY_FRUSTUM
};

/* Each query is this, and then numbers of the set's type:
 *     sphere, nearest   a point, a radius
 *     box               two corners
 *     ray               an origin, a direction, the greatest t
 *     frustum           for each plane a normal, d, and the normal's length
 * All but a frustum are filled up with zeros to 2 * DIMS + 2 numbers. A cast goes on with its half
 * extents, or its radius once for each axis. In a triclinic cell, a box, or a sphere that looks for
 * boxes, goes on with IMAGE_VECTORS vectors of DIMS numbers. */
typedef struct {
    uint32_t mask, group, excluded, unused;
} QueryHead;

/* Those vectors are three edges that make the cell's lattice, with zeros last for open directions;
 * three directions at right angles to the first edge; and one at right angles to the first two. */
enum { ACROSS_LINES = 3, ACROSS_PLANES = 6, IMAGE_VECTORS };

/* The shape that moves along a ray. */
enum { CAST_POINT, CAST_SPHERE, CAST_BOX };

/* What a search asks of a BVH. */
typedef struct {
    uint32_t kind;
    uint32_t count;  /* Of the queries, or of the entities that query. */
    uint32_t stride; /* Of the queries, in bytes. */
    uint32_t k, plane_count, cast;
    uint32_t slices;     /* Workers that share one query, each with a range of positions. */
    uint32_t sweep_axis; /* As in BvhFrame, if pairs are found by sweep and prune. */
} QuerySpec;

#if ON_HOST

/* The index of a BVH, for queries of an edited set. Unless `locations` is NULL, an entity counts
 * only if that names this `location` for its row. */
typedef struct {
    Plan *plan;
    void *shapes, *rows, *nodes;
    const Tag *tags;
    const uint8_t *locations;
    uint32_t column, location;
} HostBvh;

#define MAX_HOST_BVHS 11

/* BVHs that hold each entity once between them. */
typedef struct {
    uint32_t count;
    HostBvh bvhs[MAX_HOST_BVHS];
} HostForest;

#endif

FUNCTION bool is_ranked(uint32_t kind)
{
    return kind == QUERY_NEAREST || kind == QUERY_FIRST_HIT;
}

FUNCTION bool is_ray(uint32_t kind)
{
    return kind == QUERY_RAY || kind == QUERY_FIRST_HIT;
}

#endif

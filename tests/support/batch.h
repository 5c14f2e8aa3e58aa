/* Queries for tests, written once for all variants, and their translation into the library's. */
#ifndef TESTS_BATCH_H
#define TESTS_BATCH_H

#include "scene.h"

/* Numbers are rounded to the scene's type when they are used. In 2D, z is ignored. */
typedef struct query {
    double point[3], direction[3], min[3], max[3], limit;
    double radius, half_extents[3]; /* Of a cast. */
    /* Planes, each a normal and d, or else the four rows of a matrix. */
    double frustum[NPR_MAX_PLANES][4];
    uint32_t mask, group, excluded;
} query;

typedef enum packing { PACKED, PADDED, SEPARATE_AXES, PACKING_COUNT } packing;

/* The shape that moves along a ray. */
typedef enum cast { NO_CAST, SPHERE_CAST, BOX_CAST, CAST_COUNT } cast;

typedef struct batch {
    npr_query_kind kind;
    cast cast;
    uint32_t count;
    query *items;
    uint32_t k;
    uint32_t plane_count; /* Zero for matrices. */
    npr_depth depth;
    /* Which members of the items count. A sphere always has its limit. */
    bool has_limits, has_masks, has_groups, has_excluded;
    bool one_limit, one_radius; /* The first item's. */
    bool exclude_self;
    packing packing;
    bool column_major;
} batch;

enum { FIRST_KIND = NPR_QUERY_SPHERE, LAST_KIND = NPR_QUERY_FRUSTUM };

static inline bool is_ray(npr_query_kind kind)
{
    return kind == NPR_QUERY_RAY || kind == NPR_QUERY_FIRST_HIT;
}

static inline bool has_distances(npr_query_kind kind)
{
    return kind != NPR_QUERY_BOX && kind != NPR_QUERY_FRUSTUM;
}

/* All numbers are zero, and k is 1. */
batch batch_of(npr_query_kind kind, uint32_t count);

void batch_free(batch *b);

/* Query i, with the batch's defaults in the members that do not count. Its `excluded` may be
 * UINT32_MAX, which is no row. */
query batch_query(const batch *b, uint32_t i);

/* Each view has an allocation of its own, with no byte to spare. */
typedef struct packed_batch {
    npr_queries queries;
    void *arrays[15];
    size_t bytes[15];
    int array_count;
} packed_batch;

packed_batch batch_pack(const batch *b, const scene *s);

/* Overwrites the arrays first, so that a library which still reads them goes wrong. */
void packed_batch_free(packed_batch *p);

/* `single` points into the rest, so this is not to be copied. */
typedef struct packed_query {
    npr_query single;
    query values;
    double frustum[4 * NPR_MAX_PLANES];
} packed_query;

void batch_pack_one(const batch *b, const scene *s, uint32_t i, packed_query *p);

#endif

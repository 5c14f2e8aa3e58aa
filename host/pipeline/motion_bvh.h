/* A set's motion BVH: see kernels/swept/motion_bvh.h. The first search that needs it builds it from
 * the set's index, and it serves until that changes. */
#ifndef NPR_MOTION_BVH_HOST_H
#define NPR_MOTION_BVH_HOST_H

#include "launch.h"
#include "swept/swept_parameters.h"

/* A set's bodies, where kernels can read them. */
typedef struct {
    const void *numbers;
    ShapeLayout layout;
    const void *displacements;
} KernelBodies;

/* Initialises the members of BODY_PARAMETERS. */
#define BODY_ARGUMENTS(name, bodies)                                                               \
    .name##_numbers = (bodies).numbers, .name##_layout = (bodies).layout,                          \
    .name##_displacements = (bodies).displacements

/* The index's own shapes, which have their skins if it has any. */
KernelBodies npr_sorted_bodies(const Engine *engine, const Index *index);

/* The index's bodies, with their shapes in this array by row. */
KernelBodies npr_bodies_by_row(const Index *index, const void *shapes);

npr_status npr_reserve_motion_bvh(Engine *engine, Index *bvh, const Index *index);

/* Builds it in the room that was reserved, unless it is up to date. */
npr_status npr_ready_motion_bvh(Engine *engine, StageTimes *times, Index *bvh, const Index *index);

#endif

/* The BVH index, which the API calls the tree. Sweep and prune is a BVH sorted along one axis. */
#ifndef NPR_BVH_H
#define NPR_BVH_H

#include "task.h"

void npr_lay_out_bvh(Layout *layout, uint32_t sweep_axis);

/* Sorts the entities along a Morton curve, and makes the nodes. PROGRAM_BVH is prepared. */
void npr_build_bvh(Chain *chain, const Index *index, const KernelInput *shapes);

/* Sets the traversal of a task for pairs: a BVH, if either set has one. */
void npr_choose_traversal(const Engine *engine, Task *task);

/* The first step of a traversal. */
npr_status npr_open_bvh_counters(Chain *chain, const Task *task, const SinkBuffers *sink);

npr_status npr_traverse_bvh(Chain *chain, const Task *task, const SinkBuffers *sink);

/* The levels of nodes that share a launch with one of them, and its groups. */
typedef struct {
    Range levels;
    uint32_t groups;
} LevelLaunch;

LevelLaunch npr_launch_for_level(const Engine *engine, BvhFrame frame, uint32_t level);

#endif

/* Searches in which entities cast their shapes through a motion BVH: see kernels/swept. They serve
 * shapes with displacements, spheres against boxes, and two sets whose margins differ. */
#ifndef NPR_SWEPT_H
#define NPR_SWEPT_H

#include "task.h"

/* For two sets, or one twice, that are ready to be searched. */
bool npr_needs_sweeps(const Index *first, const Index *second);

/* Decides which sides of the task search, and makes room for the BVHs that they need. */
npr_status npr_plan_sweeps(Task *task, npr_set *first, npr_set *second);

/* With skins, it gives the sink a Verlet list's candidates, as pairs of rows. */
npr_status npr_traverse_sweeps(Engine *engine, const Task *task, const SinkBuffers *sink);

/* Gives the sink those of `candidates` that are pairs now. */
npr_status npr_filter_sweeps(Engine *engine, const Task *task, const SinkBuffers *candidates,
                             const SinkBuffers *sink);

/* Writes the times of the pairs or entries in `lists`, and the shifts between spheres and boxes.
 * Either may be NULL. */
npr_status npr_measure_impacts(Engine *engine, Task *task, const ListArguments *lists, void *times,
                               int32_t *shifts, uint32_t capacity);

#endif

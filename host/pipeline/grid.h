/* The hierarchical grid: a spatial hash for each class of sizes. Brute force has one cell. */
#ifndef NPR_GRID_H
#define NPR_GRID_H

#include "task.h"

void npr_lay_out_grid(Layout *layout, const Tuning *tuning, float cell_size);

/* Plan, keys, sort and gather. PROGRAM_GRID is prepared, and the plan has its space. */
void npr_build_grid(Chain *chain, const Index *index, const KernelInput *shapes);

/* Decides which levels search which, audits that, and opens the counters. */
npr_status npr_schedule_grids(Chain *chain, const Task *task, const SinkBuffers *sink);

/* The same, and then scans them. */
npr_status npr_scan_grids(Chain *chain, const Task *task, const SinkBuffers *sink);

#endif

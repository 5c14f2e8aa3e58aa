/* The launches of kernels/tree, which are the same for both profiles. */
#ifndef NPR_TREE_H
#define NPR_TREE_H

#include "profile.h"

void npr_launch_bvh(Chain *chain, const KernelProfile *profile, const DeviceInput *input);
void npr_launch_walk(Chain *chain, const Task *task);
void npr_launch_measuring(Chain *chain, const Task *task, const Details *details);

#endif

/* The launches of the kernels in kernels/rows. */
#ifndef NPR_ROWS_H
#define NPR_ROWS_H

#include "profile.h"

void npr_launch_tracking(Chain *chain, const DeviceInput *shapes, const DeviceInput *labels,
                         bool compare);
void npr_launch_padding(Chain *chain);
void npr_launch_sifting(Chain *chain, const KernelProfile *profile, const Task *task, Kept kept);
void npr_launch_details(Chain *chain, const KernelProfile *profile, const Task *task,
                        const Details *details);

#endif

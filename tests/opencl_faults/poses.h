/* The layer's disguises: devices that do not exist, whose work the driver's first device does. */
#ifndef TESTS_POSES_H
#define TESTS_POSES_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_layer.h>

/* Puts the disguises between `calls` and what it has called so far. */
void install_poses(cl_icd_dispatch *calls);

#endif

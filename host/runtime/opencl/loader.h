/* The OpenCL loader, opened at run time so that a program also starts where there is none. */
#ifndef NPR_LOADER_H
#define NPR_LOADER_H

#include "api.h"
#include "nearpairs_cl.h"

bool npr_load_opencl(OpenCL *cl);

/* Such as "CL_OUT_OF_RESOURCES". */
const char *npr_error_name(cl_int error);

#endif

#ifndef NPR_OPENCL_BACKEND_H
#define NPR_OPENCL_BACKEND_H

#include "core/engine.h"

extern const Backend npr_opencl_backend;

/* Also undoes an opening that failed part-way. */
void npr_close_opencl(Engine *engine);

#endif

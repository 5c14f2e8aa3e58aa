#ifndef NPR_OPENCL_BACKEND_H
#define NPR_OPENCL_BACKEND_H

#include "core/engine.h"

extern const Backend npr_opencl_backend;

#endif

#ifndef NPR_BACKEND_H
#define NPR_BACKEND_H

#include "runtime/runtime.h"

extern const Backend npr_opencl_backend;

#endif

/* What the stand-in for libcuda.so.1 exports. */
#ifndef TESTS_EXPORTS_H
#define TESTS_EXPORTS_H

#include "../stand_in.h"

#define EXPORTED __attribute__((visibility("default")))

#define AS_DRIVER_PROTOTYPE(name, ...) EXPORTED CUresult name(__VA_ARGS__);
DRIVER_FUNCTIONS(AS_DRIVER_PROTOTYPE)
CALLERS_FUNCTIONS(AS_DRIVER_PROTOTYPE)

EXPORTED extern StandIn stand_in;

/* For the stand-in for NVRTC, whose calls and objects count with the driver's. */
EXPORTED bool stand_in_must_fail(const char *call);
EXPORTED void stand_in_count_objects(long change);

#endif

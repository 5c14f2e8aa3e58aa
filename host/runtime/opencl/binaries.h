/* OpenCL programs to and from the cache. These calls are outside the chain, and keep no error. */
#ifndef NPR_BINARIES_H
#define NPR_BINARIES_H

#include "device.h"

/* False for pocl, which has a cache of its own, and to give a binary compiles every kernel twice.
 */
bool npr_gains_from_cache(const npr_device_info *info);

/* The built program, or NULL if the cache has none that the driver takes. */
cl_program npr_load_program(Engine *engine, CacheEntry entry, const char *options);

void npr_store_program(Engine *engine, CacheEntry entry, cl_program program);

#endif

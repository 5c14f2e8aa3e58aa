/* A device's buffers: the runtime's `allocate`, `release` and `check_buffer`. */
#ifndef NPR_BUFFERS_H
#define NPR_BUFFERS_H

#include "device.h"

npr_status npr_allocate_on_device(Engine *engine, Buffer *buffer);
void npr_release_on_device(Engine *engine, Buffer *buffer);

npr_status npr_check_buffer(Engine *engine, void *handle, Extent extent);

/* Frees the host memory that was released before the queue had this many commands. */
void npr_free_retired(Engine *engine, uint64_t commands);

#endif

/* Shapes and pairs in a device's memory. */
#ifndef NEARPAIRS_RESIDENT_H
#define NEARPAIRS_RESIDENT_H

#include "device/device_memory.h"

/* Copies the rows and ids into `*buffer`, making it if it is NULL, and points `shapes` at the copy.
 * The caller releases the buffer, also after a failure. */
bool resident_upload(const device_memory *device, npr_shapes *shapes, void **buffer, failure *why);

/* Of the `count` pairs that the search left on the device. */
bool resident_checksum(const device_memory *device, npr_search *search, uint64_t count,
                       uint64_t *checksum, failure *why);

/* Copies of the `rows` lists that the search left there. The caller frees them, also after a
 * failure. */
bool resident_lists(const device_memory *device, npr_search *search, uint64_t rows,
                    uint64_t **offsets, uint32_t **neighbours, failure *why);

#endif

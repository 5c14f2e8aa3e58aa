#ifndef NPR_DEVICE_NAMES_H
#define NPR_DEVICE_NAMES_H

#include "nearpairs.h"

/* True if `wanted`, which is as npr_context_options.device, matches the device with this index. */
bool npr_names_device(const char *wanted, uint32_t index, const npr_device_info *info);

#endif

/* The scheduler's affinity mask. */
#ifndef NPR_AFFINITY_H
#define NPR_AFFINITY_H

#include <stdint.h>

/* The number of cores on which this process may run. */
uint32_t npr_allowed_cores(void);

#endif

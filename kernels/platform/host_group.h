/* What the host runtime tells a kernel, where OpenCL has get_group_id and get_num_groups. */
#ifndef NPR_HOST_GROUP_H
#define NPR_HOST_GROUP_H

#include "dialect.h"

#ifndef IN_OPENCL

typedef struct {
    uint32_t number, count;
} HostGroup;

/* The group that this thread is running. */
extern _Thread_local HostGroup npr_group;

#endif

#endif

/* What the host runtime tells a kernel, where OpenCL has get_group_id and get_num_groups. */
#ifndef NPR_HOST_GROUP_H
#define NPR_HOST_GROUP_H

#include "dialect.h"

#if ON_HOST

#define HOST_SCRATCH_WORDS (3 * 8192)

typedef struct {
    uint32_t number, count;
    uint32_t thread;   /* Counted from zero, among those that run this launch. */
    uint32_t *scratch; /* This thread's own, if other threads run groups too. Otherwise NULL. */
} HostGroup;

/* The group that this thread is running. */
extern _Thread_local HostGroup npr_group;

#define group_number() (npr_group.number)
#define group_count() (npr_group.count)

#endif

#endif

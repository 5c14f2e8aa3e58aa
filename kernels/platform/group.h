/* Work that a group does together. In the gpu profile it is a work-group, every member must make
 * each call, and `scratch` is GROUP_SCRATCH words of local memory. Elsewhere it has one member. */
#ifndef NPR_GROUP_H
#define NPR_GROUP_H

#include "../records.h"
#include "host_group.h"
#include "lanes.h"

#define GROUP_SCRATCH 9

/* The members of all groups. */
#define worker() (group_number() * GROUP_SIZE + member())
#define workers() (group_count() * GROUP_SIZE)

#ifdef GPU_PROFILE

FUNCTION void group_fill(LOCAL uint32_t *scratch, uint32_t value)
{
    group_wait();
    if (member() < GROUP_SCRATCH) scratch[member()] = value;
    group_wait();
}

/* Replaces each of `count` values with the least that any member has. */
FUNCTION void group_min(LOCAL uint32_t *scratch, uint32_t *values, int count)
{
    group_fill(scratch, UINT32_MAX);
    for (int k = 0; k < count; k++) fetch_min(&scratch[k], values[k]);
    group_wait();
    for (int k = 0; k < count; k++) values[k] = scratch[k];
}

/* Likewise with their sums. */
FUNCTION void group_sums(LOCAL uint32_t *scratch, uint32_t *values, int count)
{
    group_fill(scratch, 0);
    for (int k = 0; k < count; k++) fetch_add(&scratch[k], values[k]);
    group_wait();
    for (int k = 0; k < count; k++) values[k] = scratch[k];
}

FUNCTION uint32_t group_sum(LOCAL uint32_t *scratch, uint32_t value)
{
    group_sums(scratch, &value, 1);
    return value;
}

#else

#define GROUP_SIZE 1

#define PREFIX_SCRATCH GROUP_SCRATCH

#define member() 0U
#define group_wait()
#define group_wait_for_global()
#define group_prefix(scratch, value, total) ((void)(scratch), *(total) = (value), 0U)
#define group_min(scratch, values, count) ((void)(scratch))
#define group_sums(scratch, values, count) ((void)(scratch))
#define group_sum(scratch, value) ((void)(scratch), (value))

#endif

/* This group's part of [0, count). */
FUNCTION Range own_share(uint32_t count)
{
    return (Range){(uint32_t)((uint64_t)count * group_number() / group_count()),
                   (uint32_t)((uint64_t)count * (group_number() + 1) / group_count())};
}

/* This worker's part of [0, count). Each but the last is whole vectors. */
FUNCTION Range own_chunk(uint32_t count)
{
    const uint32_t length = (count / workers() / MAX_LANES + 1) * MAX_LANES;
    return (Range){min_uint(worker() * length, count), min_uint((worker() + 1) * length, count)};
}

#define FOR_MEMBERS(k, range)                                                                      \
    for (uint32_t(k) = (range).begin + member(); (k) < (range).end; (k) += GROUP_SIZE)

/* A CPU takes items in batches, one step at a time for the whole batch, so that many of them wait
 * for memory together. On a GPU, the other work-items do that. */
#ifdef GPU_PROFILE
#define BATCH 1
#else
#define BATCH 256
#endif

#define FOR_BATCHES(first, range)                                                                  \
    for (uint32_t(first) = (range).begin + member(); (first) < (range).end;                        \
         (first) += GROUP_SIZE * BATCH)

/* A constant on a GPU, so that a batch's arrays stay in registers. */
FUNCTION uint32_t batch_length(uint32_t first, Range range)
{
    return BATCH == 1 ? 1 : min_uint(BATCH, range.end - first);
}

/* Shares the positions in [begin, end) among the members, a vector at a time. */
#define FOR_GROUP_SHARE(position, begin, end)                                                      \
    for (uint32_t position = (begin) + member() * LANES; (position) < (end);                       \
         (position) += GROUP_SIZE * LANES)

#endif

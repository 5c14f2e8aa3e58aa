/* What the steps of an LBVH build share. A step is one launch, in which every worker takes its own
 * positions or nodes and waits for no other, so the same code runs on a GPU and on a CPU. */
#ifndef NPR_BUILD_H
#define NPR_BUILD_H

#include "../sinks/sink.h"
#include "../verlet/displacement.h"
#include "boxes.h"

/* Where the cost of a job varies with its number, jobs are dealt to the workers in small blocks. */
#ifdef GPU_PROFILE
#define JOBS_AT_ONCE 1
#else
#define JOBS_AT_ONCE 256
#endif
#define FOR_JOBS_OF(group, groups, job, count, step)                                               \
    for (uint32_t first_job = ((group)*GROUP_SIZE + member()) * JOBS_AT_ONCE; first_job < (count); \
         first_job += (groups)*GROUP_SIZE * JOBS_AT_ONCE)                                          \
        for (uint32_t(job) = first_job; (job) < min_uint(first_job + JOBS_AT_ONCE, count);         \
             (job) += (step))
#define FOR_OWN_JOBS(job, count, step) FOR_JOBS_OF (group_number(), group_count(), job, count, step)
#define FOR_JOBS_IN_PASS(pass, job, count, step)                                                   \
    FOR_JOBS_OF (group_in_pass(pass), group_count() * (pass).launches, job, count, step)

typedef struct {
    BvhFrame frame;
    GLOBAL Plan *plan;
    GLOBAL BvhHead *head;
    GLOBAL Item *items;
    GLOBAL uint32_t *keys; /* Those of each round, by position. */
    GLOBAL const Tag *tags;
    Sorted sorted;
    GLOBAL uint32_t *order; /* The index's rows, or on a GPU its items. */
    GLOBAL Node *nodes;
} Build;

#ifdef GPU_PROFILE
#define ORDER_WORDS 2
#else
#define ORDER_WORDS 1
#endif

FUNCTION GLOBAL uint32_t *row_slot(const Build *build, size_t position)
{
    return build->order + ORDER_WORDS * position + (ORDER_WORDS - 1);
}

FUNCTION GLOBAL uint32_t *keys_of_round(const Build *build, uint32_t round)
{
    return build->keys + (size_t)round * build->frame.count;
}

/* The first position in `range` whose key is above `key`, or its end. Keys are `stride` apart. */
FUNCTION uint32_t first_above(GLOBAL const uint32_t *keys, size_t stride, Range range, uint32_t key)
{
    uint32_t first = range.begin;
    for (uint32_t left = range.end - range.begin; left; left /= 2)
        first += keys[stride * (first + left / 2)] <= key ? left - left / 2 : 0;
    return first;
}

/* The same by galloping search, which is faster where the answer is near the beginning. */
FUNCTION uint32_t next_above(GLOBAL const uint32_t *keys, size_t stride, Range range, uint32_t key)
{
    uint32_t length = 1;
    while (length < range.end - range.begin && keys[stride * (range.begin + length)] <= key)
        length *= 2;
    range.end = min_uint(range.begin + length, range.end);
    return first_above(keys, stride, range, key);
}

/* Every bit from the highest that is set downwards. */
FUNCTION uint32_t smeared(uint32_t bits)
{
    UNROLLED for (uint32_t shift = 1; shift < 32; shift *= 2) bits |= bits >> shift;
    return bits;
}

FUNCTION uint32_t bits_in(uint32_t value)
{
    return count_bits(smeared(value));
}

/* The rows of the items from `position`. Lanes past `end` repeat the last. */
FUNCTION Uints rows_from(const Build *build, uint32_t position, uint32_t end)
{
    Uints rows = splat_uint(0);
    UNROLLED for (uint32_t k = 0; k < LANES; k++) LANE(rows, k) =
        build->items[min_uint(position + k, end - 1)].row;
    return rows;
}

#endif

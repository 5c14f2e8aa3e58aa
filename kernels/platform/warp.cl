/* What the sort needs from a warp: 32 consecutive work-items. The baseline builds it from local
 * memory and barriers, so every work-item of the group must make each call. With WARP_PTX, NVIDIA's
 * own warp instructions do the same. */
#ifndef NPR_WARP_CL
#define NPR_WARP_CL

#include "kernel.h"

#define WARP 32
#define WARPS (GROUP_SIZE / WARP)

#if WARP_PTX

#define UNROLL_ON_WARPS UNROLLED

#ifdef IN_CUDA

#define warp_wait() __syncwarp()
#define warp_ballot(bit) __ballot_sync(UINT32_MAX, (bit) != 0)
#define warp_shuffle_up(value, step) __shfl_up_sync(UINT32_MAX, value, step)

#else

FUNCTION void warp_wait(void)
{
    __asm__ __volatile__("bar.warp.sync 0xffffffff;" ::: "memory");
}

FUNCTION uint warp_ballot(uint bit)
{
    uint lanes;
    __asm__ __volatile__(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
        : "=r"(lanes)
        : "r"(bit));
    return lanes;
}

FUNCTION uint warp_shuffle_up(uint value, uint step)
{
    uint earlier;
    __asm__ __volatile__("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                         : "=r"(earlier)
                         : "r"(value), "r"(step));
    return earlier;
}

#endif

FUNCTION uint warp_peers(LOCAL uint *masks, uint digit, uint digits)
{
    uint peers = UINT32_MAX;
    UNROLLED for (uint bit = 1; bit < GROUP_SIZE; bit *= 2)
    {
        if (bit < digits) peers &= warp_ballot(digit & bit) ^ (digit & bit ? 0 : UINT32_MAX);
    }
    return peers;
}

FUNCTION uint warp_sum_through(LOCAL uint *values, uint value)
{
    UNROLLED for (uint step = 1; step < WARP; step *= 2)
    {
        const uint earlier = warp_shuffle_up(value, step);
        if (member() % WARP >= step) value += earlier;
    }
    return value;
}

#else

#define warp_wait group_wait
#define UNROLL_ON_WARPS /* CPU compilers take minutes over many copies of a barrier. */

/* The lanes of this warp that have the same digit. `masks` is a zero for each digit, and the caller
 * clears the one that this sets. */
FUNCTION uint warp_peers(LOCAL uint *masks, uint digit, uint digits)
{
    fetch_or(&masks[digit], 1U << member() % WARP);
    warp_wait();
    return masks[digit];
}

/* The sum of this warp's values, up to and including this lane's. `values` is GROUP_SIZE words. */
FUNCTION uint warp_sum_through(LOCAL uint *values, uint value)
{
    values[member()] = value;
    warp_wait();
    for (uint k = member() / WARP * WARP; k < member(); k++) value += values[k];
    return value;
}

#endif

#define PREFIX_SCRATCH (GROUP_SIZE + WARPS)

/* The sum of the earlier members' values. `total` gets the sum of all. */
FUNCTION uint group_prefix(LOCAL uint *scratch, uint value, uint *total)
{
    group_wait();
    uint through = warp_sum_through(scratch + WARPS, value);
    if (member() % WARP == WARP - 1) scratch[member() / WARP] = through;
    group_wait();
    uint before = through - value;
    *total = 0;
    UNROLLED for (uint warp = 0; warp < WARPS; warp++)
    {
        before += warp < member() / WARP ? scratch[warp] : 0;
        *total += scratch[warp];
    }
    return before;
}

#endif

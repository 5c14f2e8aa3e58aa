/* The middle of a radix pass in which each worker walks one chunk of the items.
 *
 * `counts` holds a row of `digits` counters for each chunk. */
#ifndef NPR_DIGITS_H
#define NPR_DIGITS_H

#include "../records.h"

/* One of `chunks` nearly equal parts of [0, count). Each but the last is whole vectors. */
FUNCTION Range chunk_of(uint32_t count, uint32_t chunk, uint32_t chunks)
{
    uint32_t length = (count / chunks / MAX_LANES + 1) * MAX_LANES;
    return (Range){min_uint(chunk * length, count), min_uint((chunk + 1) * length, count)};
}

#ifdef IN_OPENCL
FUNCTION Range own_chunk(uint count)
{
    return chunk_of(count, get_global_id(0), get_global_size(0));
}
#endif

/* Turns the counts into the slots at which each chunk's items of each digit begin. */
FUNCTION void counts_to_slots(GLOBAL uint32_t *counts, uint32_t digits, uint32_t chunks)
{
    uint32_t slot = 0;
    for (uint32_t digit = 0; digit < digits; digit++) {
        for (size_t k = digit; k < (size_t)chunks * digits; k += digits) {
            uint32_t count = counts[k];
            counts[k] = slot;
            slot += count;
        }
    }
}

#endif

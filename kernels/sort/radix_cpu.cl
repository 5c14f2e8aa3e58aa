/* One stable radix pass over two-word items, in which each worker takes one chunk of them.
 *
 * `counts` has a row for each chunk, with a counter for each value of the digit. */
#include "../platform/kernel.h"
#include "../sinks/stop.h"

#define ITEMS_PER_CHECK (1U << 20) /* Between two looks at whether the search is cancelled. */
#define VALUES_AT_ONCE 256

FUNCTION uint32_t digit_of_item(GLOBAL const uint32_t *items, size_t k, Digit digit)
{
    return items[2 * k + digit.word] >> digit.shift & (digit.values - 1);
}

KERNEL(count_chunks, SORT)
{
    const uint32_t count = items_to_sort(counters, room);
    const Range chunk = own_chunk(count);
    GLOBAL uint32_t *own = counts + (size_t)worker() * digit.values;
    for (uint32_t value = 0; count && value < digit.values; value++) own[value] = 0;
    for (size_t k = chunk.begin; k < chunk.end; k++) own[digit_of_item(from, k, digit)]++;
}

/* Turns some columns of the counts into the slots at which each chunk's items of each value begin.
 * `slot` is where the first column's begin, and the result is where the last one's end. */
FUNCTION uint32_t place_columns(GLOBAL uint32_t *counts, size_t row_length, uint32_t columns,
                                uint32_t chunks, uint32_t slot)
{
    uint32_t next[VALUES_AT_ONCE] = {0};
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        for (uint32_t k = 0; k < columns; k++) next[k] += counts[chunk * row_length + k];
    }
    for (uint32_t k = 0; k < columns; k++) {
        slot += next[k];
        next[k] = slot - next[k];
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        for (uint32_t k = 0; k < columns; k++) {
            const uint32_t count = counts[chunk * row_length + k];
            counts[chunk * row_length + k] = next[k];
            next[k] += count;
        }
    }
    return slot;
}

/* One worker runs this, so it can also end a search that is cancelled: later launches then find
 * nothing to do. */
KERNEL(place_chunks, SORT)
{
    if (cancels && *cancels > cancels_before) stop_scan(counters);
    if (!items_to_sort(counters, room)) return;
    for (uint32_t first = 0, slot = 0; first < digit.values; first += VALUES_AT_ONCE) {
        const uint32_t columns = min_uint(digit.values - first, VALUES_AT_ONCE);
        slot = place_columns(counts + first, digit.values, columns, chunks, slot);
    }
}

OUTLINED void scatter_items(GLOBAL const uint32_t *from, Range items, Digit digit,
                            GLOBAL uint32_t *slots, GLOBAL uint32_t *to)
{
    for (size_t k = items.begin; k < items.end; k++) {
        GLOBAL uint32_t *item = to + 2 * (size_t)slots[digit_of_item(from, k, digit)]++;
        PREFETCH_FOR_WRITING(item + 16);
        item[0] = from[2 * k];
        item[1] = from[2 * k + 1];
    }
}

KERNEL(scatter_chunks, SORT)
{
    const Range chunk = own_chunk(items_to_sort(counters, room));
    for (uint32_t first = chunk.begin; first < chunk.end; first += ITEMS_PER_CHECK) {
        if (cancels && *cancels > cancels_before) return;
        const Range items = {first, min_uint(first + ITEMS_PER_CHECK, chunk.end)};
        scatter_items(from, items, digit, counts + (size_t)worker() * digit.values, to);
    }
}

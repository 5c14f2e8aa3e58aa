#include "list_checksum.h"

bool lists_checksum(const npr_result *result, uint64_t rows, bool are_mirrored, uint64_t *checksum,
                    failure *why)
{
    if (result->offsets[rows] != (are_mirrored ? 2 : 1) * result->count)
        return FAIL_WITH(why, STATUS_DIFFERENT,
                         "the lists' length differs from the count of pairs");
    uint64_t mirror = 0;
    uint64_t own_images = 0; /* They come in opposite twos, so every other one is a mirror. */
    *checksum = 0;
    for (uint32_t row = 0; row < rows; row++)
        for (uint64_t k = result->offsets[row]; k < result->offsets[row + 1]; k++) {
            uint32_t other = result->neighbours[k];
            if (are_mirrored && (other == row ? own_images++ % 2 : other < row))
                mirror += npr_checksum(&(npr_pair){other, row}, 1);
            else
                *checksum += npr_checksum(&(npr_pair){row, other}, 1);
        }
    return !are_mirrored || mirror == *checksum ||
           FAIL_WITH(why, STATUS_DIFFERENT, "the full lists do not hold each pair both ways round");
}

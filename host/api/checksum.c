#include "nearpairs.h"

uint64_t npr_checksum(const npr_pair *pairs, uint64_t count)
{
    uint64_t sum = 0;
    for (uint64_t k = 0; k < count; k++) {
        uint64_t bits = (uint64_t)pairs[k].i << 32 | pairs[k].j;
        bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
        bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
        sum += bits ^ bits >> 31;
    }
    return sum;
}

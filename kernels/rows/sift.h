/* Sift: in place of the scan, the rule tests the candidates that a scan of padded shapes left.
 *
 * In:  the candidates and their tally, and the current shapes.
 * Out: the pairs and the tally, as from a scan. */
#ifndef NPR_SIFT_H
#define NPR_SIFT_H

#include "../shared/accept.h"
#include "by_row.h"

#ifdef GPU_PROFILE
#define SIFT_BATCH 1
#else
#define SIFT_BATCH 1024
#endif

/* Run by one work-item. */
FUNCTION void open_sifting(GLOBAL const Plan *first, GLOBAL const Plan *second,
                           GLOBAL const Tally *scanned, GLOBAL Tally *tally)
{
    *tally = *scanned;
    tally->candidates = scanned->pairs;
    tally->pairs = (WideCount){0, 0};
    tally->written = 0;
    tally->is_outgrown[0] = first->is_outgrown;
    tally->is_outgrown[1] = second->is_outgrown;
    tally->lacks_room = first->lacks_room | second->lacks_room;
    if (first->is_outgrown | second->is_outgrown | tally->lacks_room)
        tally->status = STATUS_CAPACITY;
    tally->sifted = complete_pairs(scanned) * (tally->status == STATUS_OK);
}

/* Keeps the pairs among `length` candidates, and returns how many they are. */
FUNCTION uint32_t sift_batch(Partners partners, Pass pass, GLOBAL const Pair *candidates,
                             uint32_t length, uint32_t left, Pair *kept)
{
    uint32_t count = 0;
    for (uint32_t k = 0; k < length; k++) {
        if (SIFT_BATCH > 1)
            prefetch_partners(partners, candidates[min_uint(k + LOOKAHEAD, left - 1)]);
        const Pair pair = kept[SIFT_BATCH > 1 ? count : 0] = candidates[k];
        const Shapes a = shape_at(partners.first, pair.i);
        const Shapes b = shape_at(partners.second, pair.j);
        count += overlap(partners.space, &a, &b) & pass_wants(pass, pair.i, pair.j);
    }
    return count;
}

/* The group makes one reservation a round. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void sift_candidates(LOCAL uint32_t *scratch, Partners partners,
                              GLOBAL const Pair *candidates, Output output)
{
    const Range share = own_share(output.tally->sifted);
    uint32_t found = 0;
    for (uint32_t round = share.begin; round < share.end; round += GROUP_SIZE * SIFT_BATCH) {
        const uint32_t first = min_uint(round + member() * SIFT_BATCH, share.end);
        const uint32_t left = share.end - first;
        Pair kept[SIFT_BATCH];
        const uint32_t count = sift_batch(partners, output.pass, candidates + first,
                                          min_uint(left, SIFT_BATCH), left, kept);
        uint32_t in_round = 0;
        uint32_t slot = group_prefix(scratch, count, &in_round);
        slot += group_sum(scratch, member() == 0 ? reserve_pairs(output, in_round) : 0);
        for (uint32_t k = 0; k < min_uint(count, SIFT_BATCH) && slot + k < output.pass.capacity;
             k++)
            ((GLOBAL Pair *)output.pairs)[slot + k] = kept[k];
        found += in_round;
    }
    if (member() == 0) add_wide(&output.tally->pairs, found);
}

#endif

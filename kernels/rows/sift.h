/* Sift: in place of the scan, the rule tests the candidates that a scan of padded shapes left.
 *
 * In:  the candidates and their tally, and the current shapes.
 * Out: the pairs and the tally, as from a scan. */
#ifndef NPR_SIFT_H
#define NPR_SIFT_H

#include "../shared/accept.h"
#include "by_row.h"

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

FUNCTION void test_batch(Partners partners, GLOBAL const Pair *candidates, size_t first,
                         uint32_t length, Range share, uint32_t *passed)
{
    for (size_t k = 0; k < length; k++) {
        prefetch_partners(partners, pair_ahead(candidates, first + k, share, LOOKAHEAD));
        const Shapes a = shape_at(partners.first, candidates[first + k].i);
        const Shapes b = shape_at(partners.second, candidates[first + k].j);
        passed[k] = overlap(partners.space, &a, &b);
    }
}

/* Keeps the pairs among a batch of candidates, and returns how many they are. */
FUNCTION uint32_t sift_batch(Partners partners, Pass pass, GLOBAL const Pair *candidates,
                             size_t first, Range share, Pair *kept)
{
    const uint32_t length = batch_length((uint32_t)first, share);
    uint32_t passed[BATCH];
    if (partners.space) /* The plain space has a copy of the loop to itself. */
        test_batch(partners, candidates, first, length, share, passed);
    else
        test_batch((Partners){0, partners.first, partners.second}, candidates, first, length, share,
                   passed);
    for (size_t k = 0; pass.partial && k < length; k++)
        passed[k] &= pass_wants(pass, candidates[first + k].i, candidates[first + k].j);
    size_t count = 0;
    for (size_t k = 0; k < length; k++) {
        kept[BATCH > 1 ? count : 0] = candidates[first + k];
        count += passed[k];
    }
    return (uint32_t)count;
}

/* The group makes one reservation a round. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void sift_candidates(LOCAL uint32_t *scratch, Partners partners,
                              GLOBAL const Pair *candidates, Output output)
{
    const Range share = own_share(output.tally->sifted);
    uint32_t found = 0;
    for (uint32_t round = share.begin; round < share.end; round += GROUP_SIZE * BATCH) {
        const uint32_t first = round + member();
        Pair kept[BATCH];
        const uint32_t count =
            first < share.end ? sift_batch(partners, output.pass, candidates, first, share, kept)
                              : 0;
        uint32_t in_round = 0;
        size_t slot = group_prefix(scratch, count, &in_round);
        slot += group_sum(scratch, member() == 0 ? reserve_pairs(output, in_round) : 0);
        const size_t room = slot < output.pass.capacity ? output.pass.capacity - slot : 0;
        const size_t stored = min_uint(min_uint(count, BATCH), (uint32_t)room);
        for (size_t k = 0; k < stored; k++) ((GLOBAL Pair *)output.pairs)[slot + k] = kept[k];
        found += in_round;
    }
    if (member() == 0) add_wide(&output.tally->pairs, found);
}

#endif

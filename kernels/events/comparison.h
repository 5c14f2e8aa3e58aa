/* A frame's comparison with the one before it takes five steps: open, trace, match, count and list.
 * Each is a launch, in which every group takes one share of the entities or the pairs.
 *
 * In:  this frame's pairs and ids, and the previous frame's ledger.
 * Out: each pair's previous slot, the two lists of contacts, and this frame's ledger. */
#ifndef NPR_COMPARISON_H
#define NPR_COMPARISON_H

#include "../shared/emit.h"
#include "ledger.h"

typedef struct {
    Ledger now, then;
    GLOBAL Tally *tally;
} Comparison;

/* The first step records the count of pairs for the others. A frame that is not whole has none. */
FUNCTION Comparison comparison_of(GLOBAL uint32_t *now, const LedgerLayout *now_layout,
                                  GLOBAL uint32_t *then, const LedgerLayout *then_layout,
                                  GLOBAL Tally *tally, bool is_first_step)
{
    uint32_t count = is_first_step ? complete_pairs(tally) : ((GLOBAL LedgerHead *)now)->pair_count;
    uint32_t former_count = then ? ((GLOBAL LedgerHead *)then)->pair_count : 0;
    return (Comparison){ledger_at(now, now_layout, count),
                        ledger_at(then, then_layout, former_count), tally};
}

#endif

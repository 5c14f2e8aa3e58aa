/* Filtering a Verlet list on a GPU: in place of a traversal, a work-item tests each candidate.
 *
 * In:  the candidates, as positions, and each index with its current shapes.
 * Out: the pairs and their counts. The group makes one reservation a round. */
#include "../grid/index_view.h"
#include "../platform/warp.cl"
#include "../sinks/accept.h"
#include "../sinks/sink.h"

KERNEL(filter_pairs, SEARCH)
{
    const Sink sink = SINK_FROM_PARAMETERS;
    const IndexView first = INDEX_FROM_PARAMETERS(own);
    const IndexView second = INDEX_FROM_PARAMETERS(other);
    SHARED uint scratch[PREFIX_SCRATCH];
    const Range part = own_share(counters->candidates_tested);
    uint found = 0;
    for (uint round = part.begin; round < part.end; round += GROUP_SIZE) {
        const uint2 positions =
            ((GLOBAL const uint2 *)candidates)[min_uint(round + member(), part.end - 1)];
        const Shapes a = read_sorted(first.sorted, positions.x);
        const Shapes b = read_sorted(second.sorted, positions.y);
        uint2 pair = make_uint2(rows_at(first, positions.x), rows_at(second, positions.y));
        if (other_is_i(pass, pair.x, pair.y)) pair = make_uint2(pair.y, pair.x);
        const bool is_kept = round + member() < part.end && pass_wants(pass, pair.x, pair.y) &&
                             overlap(space_of(first.plan), &a, &b);
        uint in_round;
        uint slot = group_prefix(scratch, is_kept, &in_round);
        slot += group_sum(scratch, member() == 0 ? reserve_pairs(sink, in_round) : 0);
        if (is_kept && slot < capacity) put_pair(sink, slot, pair.x, pair.y);
        found += in_round;
    }
    if (member() > 0) return;
    add_wide(&counters->pairs, found);
    add_wide(&counters->tests, part.end - part.begin);
}

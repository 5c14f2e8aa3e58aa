/* Filtering a Verlet list on a CPU: in place of a traversal, tests again the runs that hit with
 * their skins. A run is as cheap to test as one pair, and far fewer are kept.
 *
 * In:  the kept runs, and the current shapes in the index's order.
 * Out: the pairs of a share of the runs, in the sink, and their counts. */
#ifndef NPR_FILTER_CPU_H
#define NPR_FILTER_CPU_H

#include "../grid/runs_cpu.h"

/* Queues those of `count` kept runs that are this side's, with their masks in `masks`. */
FUNCTION uint32_t load_runs(Scanner *scanner, GLOBAL const uint32_t *kept, size_t room,
                            uint32_t count, Mask *masks)
{
    const uint32_t side = scanner->hits.sink.pass.side;
    uint32_t loaded = 0;
    for (uint32_t k = 0; k < count; k += LANES) {
        UNROLLED for (size_t plane = 0; plane < RUN_WORDS; plane++)
            PREFETCH_IF_ALONE(kept, 4 * (plane * room + k + RUN_ROOM));
        const Uints begin = load_uints(kept + room + k);
        const Uints word = load_uints(kept + 2 * room + k);
        const Uints mask = word & ALL_LANES;
        const Uints length = (float_codes(to_reals(mask)) >> 23) - 126; /* Up to the highest bit. */
        const Mask wanted =
            first_lanes(count - k) & at_most_uint(word ^ side << SIDE_SHIFT, splat_uint(ALL_LANES));
        pack(masks + loaded, wanted, mask);
        loaded =
            keep_runs(&scanner->runs, loaded, wanted, load_uints(kept + k), begin, begin + length);
    }
    return loaded;
}

/* `room` is the capacity with which the runs were kept. */
OUTLINED void filter_share(IndexView own, IndexView other, GLOBAL const uint32_t *kept,
                           uint32_t room, Range share, Sink sink)
{
    Scanner scanner;
    open_scanner(&scanner, own, other, sink);
    for (uint32_t first = share.begin; first < share.end; first += RUN_ROOM) {
        if (must_stop(&scanner.hits)) break;
        Mask masks[RUN_SLOTS];
        const uint32_t count =
            load_runs(&scanner, kept + first, room, min_uint(share.end - first, RUN_ROOM), masks);
        scanner.tests += candidates_in(&scanner.runs, count);
        step_runs(&scanner, count, masks);
    }
    finish_runs(&scanner);
    close_hits(&scanner.hits, scanner.tests);
}

#endif

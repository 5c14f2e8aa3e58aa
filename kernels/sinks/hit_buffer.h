/* A worker's hits collect in a small buffer, are filtered, and go to the sink in blocks. */
#ifndef NPR_HIT_BUFFER_H
#define NPR_HIT_BUFFER_H

#include "accept.h"
#include "slots.h"
#include "stop.h"

#ifdef GPU_PROFILE
#define HIT_ROOM 16
#else
#define HIT_ROOM 1024
#endif

/* A worker adds its pairs to the counters when it has this many, to check `max_pairs`. */
#define UNCOUNTED_PAIRS (64 * HIT_ROOM)

#define SIDE_SHIFT MAX_LANES /* A candidate has its side above its mask. */

typedef struct {
    Sink sink;
    Staging staging;
    Filter filter;
    bool same_level;
    bool is_stopped;
    uint64_t pairs;                   /* That are not yet in the counters. */
    GLOBAL const uint32_t *next_pair; /* Where the next pairs are likely to go. */
    size_t count;
    uint32_t own[HIT_ROOM + LANES]; /* Both are rows. */
    uint32_t other[HIT_ROOM + LANES];
} PendingHits;

FUNCTION void open_hits(PendingHits *hits, Sink sink, Filter filter)
{
    hits->sink = sink;
    hits->staging = open_staging();
    hits->filter = filter;
    hits->same_level = hits->is_stopped = false;
    hits->pairs = hits->count = 0;
    hits->next_pair = sink.pairs;
}

/* True if the worker is to leave the rest of its work undone. On a CPU it costs a few loads. */
FUNCTION bool must_stop(PendingHits *hits)
{
    bool stops = is_cancelled(hits->sink);
    if (hits->pairs >= UNCOUNTED_PAIRS) {
        stops |= passes_max_pairs(hits->sink, hits->pairs);
        hits->pairs = 0;
    }
    if (stops) {
        stop_scan(hits->sink.counters);
        hits->is_stopped = true;
    }
    return hits->is_stopped;
}

FUNCTION uint32_t keep_accepted_hits(PendingHits *hits, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t own = hits->own[kept] = hits->own[k];
        uint32_t other = hits->other[kept] = hits->other[k];
        kept += accept_ignoring_keys(hits->filter, own, other, hits->same_level);
    }
    return kept;
}

/* A loop of its own, so that a GPU does not need the registers of both at once. */
FUNCTION uint32_t drop_excluded_hits(PendingHits *hits, uint32_t count)
{
    if (!may_exclude(hits->filter.own_exclusions, hits->filter.other_exclusions)) return count;
    uint32_t kept = 0;
    NOT_UNROLLED for (uint32_t k = 0; k < count; k++)
    {
        uint32_t own = hits->own[kept] = hits->own[k];
        uint32_t other = hits->other[kept] = hits->other[k];
        kept += !is_excluded(hits->filter, own, other);
    }
    return kept;
}

OUTLINED void emit_hits(PendingHits *hits, uint32_t count)
{
    count = drop_excluded_hits(hits, count);
    if (!accepts_all(hits->filter)) count = keep_accepted_hits(hits, count);
    hits->pairs += count;
    if (hits->sink.kind == SINK_COUNT) return;
    const HitSlots slots = take_slots(&hits->staging, &hits->sink, count);
    const size_t stored = slots.count;
    GLOBAL uint32_t *restrict pairs = slots.words;
    hits->next_pair = pairs + 2 * stored;
    const uint32_t side = hits->sink.pass.side;
    const uint32_t *first = side == SIDE_SECOND ? hits->other : hits->own;
    const uint32_t *second = side == SIDE_SECOND ? hits->own : hits->other;
    const uint32_t may_swap = side == SIDE_WITHIN ? UINT32_MAX : 0;
    for (size_t k = 0; k < stored; k++) { /* As other_is_i, but never with a branch. */
        const uint32_t swap = (min_uint(first[k], second[k]) ^ first[k]) & may_swap;
        pairs[2 * k] = first[k] ^ swap;
        pairs[2 * k + 1] = second[k] ^ swap;
    }
}

/* Adds the lanes in `mask` to the first `count` hits, and returns the new count. */
FUNCTION size_t add_hits(PendingHits *hits, size_t count, uint32_t own, Mask mask, Uints others)
{
    PREFETCH_IF_ALONE(hits->next_pair, sizeof(uint32_t[2]) * count);
    PRIVATE_LANES(hits->own + count) = splat_uint(own);
    pack(hits->other + count, mask, others);
    count += count_bits(mask);
    if (count < HIT_ROOM) return count;
    emit_hits(hits, (uint32_t)count);
    return 0;
}

FUNCTION void add_hit(PendingHits *hits, uint32_t own, uint32_t other)
{
    hits->own[hits->count] = own;
    hits->other[hits->count] = other;
    if (++hits->count < HIT_ROOM) return;
    emit_hits(hits, HIT_ROOM);
    hits->count = 0;
}

/* A CPU's candidate is a run that hit: its owner, where it begins, and its lanes with its side. */
FUNCTION void put_run(HitSlots slots, size_t k, uint32_t side, uint32_t owner, uint32_t begin,
                      Mask lanes)
{
    slots.words[k] = owner;
    slots.words[slots.plane_length + k] = begin;
    slots.words[2 * slots.plane_length + k] = lanes | side << SIDE_SHIFT;
}

/* Adds to a Verlet list the lanes in `mask` of the vector at `position`, whose rows are `rows`. A
 * GPU stores pairs of positions, which have passed the filters. */
FUNCTION void add_candidates(PendingHits *hits, uint32_t owner, uint32_t owners_row,
                             uint32_t position, Uints rows, Mask mask)
{
#ifdef GPU_PROFILE
    if (!accept_hit(hits->filter, owners_row, rows, false)) return;
    const uint32_t slot = reserve_pairs(hits->sink, 1);
    if (slot < hits->sink.capacity) put_pair(hits->sink, slot, owner, position);
#else
    (void)owners_row, (void)rows;
    const HitSlots slots = take_slots(&hits->staging, &hits->sink, 1);
    if (slots.count) put_run(slots, 0, hits->sink.pass.side, owner, position, mask);
#endif
    hits->pairs++;
}

/* Hands the sink all that the worker still holds, and its counts. */
FUNCTION void close_hits(PendingHits *hits, uint64_t tests)
{
    if (hits->count) emit_hits(hits, (uint32_t)hits->count);
    flush_staging(&hits->staging, &hits->sink);
    if (hits->pairs) add_wide(&hits->sink.counters->pairs, hits->pairs);
    if (tests) add_wide(&hits->sink.counters->tests, tests);
}

#endif

/* Where the scan keeps its hits until the group writes them out as pairs, with one reservation.
 *
 * A work-item tests up to 32 candidates at a time, and stores them as one mask in a column of local
 * memory that is its own. So a hit costs no atomic and no branch. */
#include "../grid/index_view.h"
#include "../platform/warp.cl"
#include "accept.h"
#include "stop.h"

#define MASK_BITS 32
#define MASK_SLOTS (DIMS == 3 ? 9 : 6) /* A stencil usually has 3 x 3 lines of cells, or 3. */

typedef struct {
    IndexView own, other;
    Sink sink;
} Scan;

/* Bit k of `mask` stands for the position first + (k << step_bits). */
typedef struct {
    uint first, step_bits, mask;
} Hits;

typedef struct {
    uint2 masks[MASK_SLOTS][GROUP_SIZE]; /* `first` and `mask`. */
    uchar step_bits[MASK_SLOTS][GROUP_SIZE];
    uint2 staged[HIT_SLOTS];
    uint scratch[PREFIX_SCRATCH];
    uint first_slot;
} HitBuffer;

/* One work-item's part of the buffer. */
typedef struct {
    LOCAL HitBuffer *buffer;
    bool has_steps; /* Otherwise every `step_bits` is zero. */
    bool is_closed; /* The output is full, so hits are only counted. */
    uint owner;     /* Whose hits they are: a row, or for a Verlet list a position. */
    uint masks, count;
    Hits top; /* What is left of the mask that is being taken out. */
} HitStack;

FUNCTION uint highest_bit(uint bits)
{
    return 31 - leading_zeros(bits);
}

/* Removes one hit, and returns its position. There must be one. */
FUNCTION uint pop_hit(HitStack *stack)
{
    if (!stack->top.mask) {
        const uint2 stored = stack->buffer->masks[--stack->masks][member()];
        const uint step_bits =
            stack->has_steps ? stack->buffer->step_bits[stack->masks][member()] : 0;
        stack->top = (Hits){stored.x, step_bits, stored.y};
    }
    const uint bit = highest_bit(stack->top.mask);
    stack->top.mask ^= 1U << bit;
    stack->count--;
    return stack->top.first + (bit << stack->top.step_bits);
}

FUNCTION bool makes_lists(Sink sink)
{
    return sink.kind == SINK_LIST_LENGTHS || sink.kind == SINK_LISTS;
}

/* The first of `count` slots in a row's list. */
FUNCTION uint reserve_entries(Sink sink, uint row, uint count)
{
    return fetch_add(&sink.list_totals[MAX_SHARES + row], count);
}

/* An entry of a list has no use for its owner, and its slot is sure to be there. */
FUNCTION void write_hit(Scan scan, uint slot, uint owner, uint position)
{
    if (scan.sink.kind == SINK_LISTS) {
        scan.sink.pairs[slot] = rows_at(scan.other, position);
    } else if (slot < scan.sink.capacity) {
        const bool by_position = scan.sink.kind == SINK_CANDIDATES;
        put_pair(scan.sink, slot, owner, by_position ? position : rows_at(scan.other, position));
    }
}

/* A work-item whose column is full empties it by itself. */
FUNCTION void push_hits(HitStack *stack, Scan scan, Hits hits)
{
    if (stack->masks == MASK_SLOTS) {
        const bool lists = scan.sink.kind == SINK_LISTS;
        uint slot = lists ? reserve_entries(scan.sink, stack->owner, stack->count)
                          : reserve_pairs(scan.sink, stack->count);
        stack->is_closed = !lists && slot == scan.sink.capacity;
        while (stack->count) write_hit(scan, slot++, stack->owner, pop_hit(stack));
    }
    if (stack->has_steps) stack->buffer->step_bits[stack->masks][member()] = hits.step_bits;
    stack->buffer->masks[stack->masks++][member()] = make_uint2(hits.first, hits.mask);
    stack->count += count_bits(hits.mask);
}

/* Empties every member's stack. Hits pass through `staged`, so that the writes coalesce. There, a
 * pair has its owner beside its position, and an entry of a list has its slot. */
FUNCTION void write_hits(HitStack *stack, Scan scan)
{
    LOCAL HitBuffer *buffer = stack->buffer;
    const bool lists = scan.sink.kind == SINK_LISTS;
    uint label = lists && stack->count ? reserve_entries(scan.sink, stack->owner, stack->count)
                                       : stack->owner;
    uint total;
    uint rank = group_prefix(buffer->scratch, stack->count, &total);
    if (member() == 0 && total) buffer->first_slot = lists ? 0 : reserve_pairs(scan.sink, total);
    for (uint done = 0; done < total; done += HIT_SLOTS) {
        if (done) group_wait();
        for (; stack->count && rank < done + HIT_SLOTS; rank++, label += lists)
            buffer->staged[rank - done] = make_uint2(label, pop_hit(stack));
        group_wait();
        FOR_GROUP_SHARE (k, 0, min_uint(total - done, HIT_SLOTS)) {
            const uint2 hit = buffer->staged[k];
            write_hit(scan, lists ? hit.x : buffer->first_slot + done + k, hit.x, hit.y);
        }
    }
}

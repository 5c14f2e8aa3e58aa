/* Counting and listing the contacts that began and ended, in the order of their pairs. */
#ifndef NPR_CONTACT_EVENTS_H
#define NPR_CONTACT_EVENTS_H

#include "comparison.h"

/* Also settles the frame's status, for the caller and for the next frame. */
FUNCTION void count_ended(LOCAL uint32_t *scratch, const Comparison *c)
{
    const Range share = own_share(c->then.pair_count);
    GLOBAL const uint8_t *survivors = c->then.survivors;
    uint32_t ended = 0;
    FOR_MEMBERS (k, share) ended += !survivors[k];
    ended = group_sum(scratch, ended);
    if (member() == 0) c->now.head->ended[group_number()] = ended;
    if (member() > 0 || group_number() > 0) return;
    if (c->then.head && !c->then.head->is_whole && c->counters->status == STATUS_OK)
        c->counters->status = STATUS_CAPACITY;
    if (c->counters->repeated_ids[0] != NO_ROW || c->counters->repeated_ids[1] != NO_ROW)
        c->counters->status = STATUS_ENTITY;
    c->now.head->is_whole = c->counters->status == STATUS_OK;
}

FUNCTION Contact contact_of(const PairCache *cache, uint32_t slot)
{
    uint64_t a = id_of_row(cache->first, cache->pairs[slot].i);
    uint64_t b = id_of_row(cache->second, cache->pairs[slot].j);
    bool swapped = !cache->has_two_sets && b < a;
    return (Contact){swapped ? b : a, swapped ? a : b};
}

/* Lists the slots in `range` of this frame's pairs that have no previous slot or, if
 * `previous_slots` is NULL, of the previous frame's that did not survive. Returns how many they
 * are. */
FUNCTION uint32_t changed_slots(const PairCache *cache, GLOBAL const uint32_t *previous_slots,
                                Range range, uint32_t *slots)
{
    GLOBAL const uint8_t *survivors = cache->survivors;
    uint32_t count = 0;
    for (uint32_t slot = range.begin; previous_slots && slot < range.end; slot++) {
        slots[count] = slot;
        count += previous_slots[slot] == NO_SLOT;
    }
    for (uint32_t slot = range.begin; !previous_slots && slot < range.end; slot++) {
        slots[count] = slot;
        count += !survivors[slot];
    }
    return count;
}

/* Lists the contacts of those pairs, in order. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void list_contacts(LOCAL uint32_t *scratch, const Comparison *c, const PairCache *cache,
                            GLOBAL const uint32_t *previous_slots, GLOBAL const uint32_t *counts,
                            GLOBAL Contact *contacts, GLOBAL uint32_t *total)
{
    const Range earlier = {0, group_number()};
    const Range share = own_share(c->now.head->is_whole ? cache->pair_count : 0);
    uint32_t listed = 0;
    FOR_MEMBERS (k, earlier) listed += counts[k];
    listed = group_sum(scratch, listed);
    for (uint32_t first = share.begin; first < share.end; first += GROUP_SIZE * BATCH) {
        uint32_t slots[BATCH];
        const uint32_t own = min_uint(first + member(), share.end);
        const uint32_t count = changed_slots(cache, previous_slots,
                                             (Range){own, min_uint(own + BATCH, share.end)}, slots);
        uint32_t in_round = 0;
        const uint32_t place = listed + group_prefix(scratch, count, &in_round);
        for (uint32_t k = 0; k < count; k++) contacts[place + k] = contact_of(cache, slots[k]);
        listed += in_round;
    }
    if (member() == 0 && group_number() + 1 == group_count() && c->now.head->is_whole)
        *total = listed;
}

FUNCTION void list_events(LOCAL uint32_t *scratch, const Comparison *c,
                          GLOBAL const uint32_t *previous_slots, GLOBAL Contact *began,
                          GLOBAL Contact *ended)
{
    GLOBAL CacheHead *head = c->now.head;
    list_contacts(scratch, c, &c->now, previous_slots, head->began, began, &c->counters->began);
    list_contacts(scratch, c, &c->then, 0, head->ended, ended, &c->counters->ended);
}

#endif

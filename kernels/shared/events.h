/* Events: which pairs began and ended since the previous frame. Each step is a launch, in which
 * every group takes one share of the entities or the pairs.
 *
 * In:  this frame's pairs and ids, and the previous frame's ledger.
 * Out: each pair's previous slot, the two lists of contacts, and this frame's ledger. */
#ifndef NPR_EVENTS_H
#define NPR_EVENTS_H

#include "emit.h"
#include "group.h"
#include "ledger.h"

/* A CPU asks for a batch's places in the tables before it needs any of them. */
#define BATCH (GROUP_SIZE > 1 ? 1 : 64)

#define FOR_MEMBERS(k, range)                                                                      \
    for (uint32_t(k) = (range).begin + member(); (k) < (range).end; (k) += GROUP_SIZE)
#define FOR_BATCHES(first, range)                                                                  \
    for (uint32_t(first) = (range).begin + member(); (first) < (range).end;                        \
         (first) += GROUP_SIZE * BATCH)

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

FUNCTION Range own_share(uint32_t count)
{
    return (Range){(uint32_t)((uint64_t)count * group_number() / group_count()),
                   (uint32_t)((uint64_t)count * (group_number() + 1) / group_count())};
}

FUNCTION void clear_table(Table table)
{
    Range share = own_share(table.size);
    FOR_MEMBERS (k, share) table.entries[k] = EMPTY;
}

FUNCTION void open_ledger(const Comparison *c)
{
    clear_table(c->now.table);
    clear_table(c->now.first.table);
    if (c->now.has_two_sets) clear_table(c->now.second.table);
    const Range share = own_share(c->then.pair_count);
    GLOBAL uint8_t *survivors = c->then.survivors;
    FOR_MEMBERS (k, share) survivors[k] = 0;
    if (group_number() == 0 && member() == 0) c->now.head->pair_count = c->now.pair_count;
}

/* Records one set's ids, and lowers `repeated` to a row that has another's. */
FUNCTION void record_ids(Roster now, GLOBAL const uint64_t *ids, GLOBAL uint32_t *repeated)
{
    const Range share = own_share(ids ? now.count : 0);
    FOR_BATCHES (first, share) {
        const uint32_t length = min_uint(BATCH, share.end - first);
        Probe probes[BATCH];
        for (uint32_t k = 0; k < length; k++) {
            now.ids[first + k] = ids[first + k];
            probes[k] = probe_for_id(now.table, ids[first + k]);
        }
        for (uint32_t k = 0; k < length; k++) {
            uint32_t repeat = insert_id(now.table, probes[k], ids, first + k);
            if (repeat != NO_ROW) shared_min(repeated, repeat);
        }
    }
}

/* Finds the row that each entity had before. `ids` may be NULL. */
FUNCTION void trace_rows(Roster now, Roster then, GLOBAL const uint64_t *ids)
{
    const Range share = own_share(now.count);
    FOR_BATCHES (first, share) {
        uint32_t moved[BATCH];
        Probe probes[BATCH];
        uint32_t count = 0;
        for (uint32_t row = first; row < min_uint(first + BATCH, share.end); row++) {
            const uint64_t id = ids ? ids[row] : row;
            if (!then.table.size) {
                now.former_rows[row] = id < then.count ? (uint32_t)id : NO_ROW;
            } else if (row < then.count && then.ids[row] == id) {
                now.former_rows[row] = row;
            } else {
                moved[count] = row;
                probes[count++] = probe_for_id(then.table, id);
            }
        }
        for (uint32_t k = 0; k < count; k++) {
            now.former_rows[moved[k]] =
                find_id(then.table, probes[k], then.ids, ids ? ids[moved[k]] : moved[k]);
        }
    }
}

FUNCTION void trace_sets(const Comparison *c, GLOBAL const uint64_t *first_ids,
                         GLOBAL const uint64_t *second_ids)
{
    record_ids(c->now.first, first_ids, &c->tally->repeated_ids[0]);
    trace_rows(c->now.first, c->then.first, first_ids);
    if (!c->now.has_two_sets) return;
    record_ids(c->now.second, second_ids, &c->tally->repeated_ids[1]);
    trace_rows(c->now.second, c->then.second, second_ids);
}

/* A pair in the previous frame's rows. `j` is NO_ROW if either entity is new. */
FUNCTION Rows former_pair(const Ledger *now, Rows pair)
{
    uint32_t i = now->first.former_rows[pair.i];
    uint32_t j = now->second.former_rows[pair.j];
    if (now->has_two_sets) return (Rows){i, i == NO_ROW ? NO_ROW : j};
    return (Rows){min_uint(i, j), max_uint(i, j)};
}

/* Records the pairs, finds each one's previous slot, and counts those that have none. */
FUNCTION void match_pairs(LOCAL uint32_t *scratch, const Comparison *c, GLOBAL const Rows *pairs,
                          GLOBAL uint32_t *previous_slots)
{
    const Ledger now = c->now;
    const Ledger then = c->then;
    const Range share = own_share(c->now.pair_count);
    uint32_t began = 0;
    FOR_BATCHES (first, share) {
        const uint32_t length = min_uint(BATCH, share.end - first);
        Rows former[BATCH];
        Probe inserting[BATCH];
        Probe finding[BATCH];
        for (uint32_t k = 0; k < length; k++) former[k] = former_pair(&now, pairs[first + k]);
        for (uint32_t k = 0; k < length; k++) {
            now.pairs[first + k] = pairs[first + k];
            inserting[k] = probe_for_pair(&now, pairs[first + k]);
            if (former[k].j != NO_ROW) finding[k] = probe_for_pair(&then, former[k]);
        }
        for (uint32_t k = 0; k < length; k++) insert_pair(now.table, inserting[k], first + k);
        for (uint32_t k = 0; k < length; k++) {
            uint32_t slot = former[k].j == NO_ROW
                                ? NO_SLOT
                                : find_pair(then.table, finding[k], then.pairs, former[k]);
            previous_slots[first + k] = slot;
            began += slot == NO_SLOT;
            if (slot != NO_SLOT) then.survivors[slot] = 1;
        }
    }
    began = group_sum(scratch, began);
    if (member() == 0) c->now.head->began[group_number()] = began;
}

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
    if (c->then.head && !c->then.head->is_whole && c->tally->status == STATUS_OK)
        c->tally->status = STATUS_CAPACITY;
    if (c->tally->repeated_ids[0] != NO_ROW || c->tally->repeated_ids[1] != NO_ROW)
        c->tally->status = STATUS_ENTITY;
    c->now.head->is_whole = c->tally->status == STATUS_OK;
}

FUNCTION Contact contact_of(const Ledger *ledger, uint32_t slot)
{
    uint64_t a = id_of(&ledger->first, ledger->pairs[slot].i);
    uint64_t b = id_of(&ledger->second, ledger->pairs[slot].j);
    bool swapped = !ledger->has_two_sets && b < a;
    return (Contact){swapped ? b : a, swapped ? a : b};
}

/* Lists, in order, this frame's pairs that have no previous slot or, if `previous_slots` is NULL,
 * the previous frame's that did not survive. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void list_contacts(LOCAL uint32_t *scratch, const Comparison *c, const Ledger *ledger,
                            GLOBAL const uint32_t *previous_slots, GLOBAL const uint32_t *counts,
                            GLOBAL Contact *contacts, GLOBAL uint32_t *total)
{
    const Range earlier = {0, group_number()};
    const Range share = own_share(c->now.head->is_whole ? ledger->pair_count : 0);
    uint32_t listed = 0;
    FOR_MEMBERS (k, earlier) listed += counts[k];
    listed = group_sum(scratch, listed);
    for (uint32_t first = share.begin; first < share.end; first += GROUP_SIZE) {
        uint32_t slot = first + member();
        bool wanted = slot < share.end &&
                      (previous_slots ? previous_slots[slot] == NO_SLOT : !ledger->survivors[slot]);
        uint32_t in_round = 0;
        uint32_t place = listed + group_prefix(scratch, wanted, &in_round);
        if (wanted) contacts[place] = contact_of(ledger, slot);
        listed += in_round;
    }
    if (group_number() + 1 == group_count() && member() == 0 && c->now.head->is_whole)
        *total = listed;
}

FUNCTION void list_events(LOCAL uint32_t *scratch, const Comparison *c,
                          GLOBAL const uint32_t *previous_slots, GLOBAL Contact *began,
                          GLOBAL Contact *ended)
{
    GLOBAL LedgerHead *head = c->now.head;
    list_contacts(scratch, c, &c->now, previous_slots, head->began, began, &c->tally->began);
    list_contacts(scratch, c, &c->then, 0, head->ended, ended, &c->tally->ended);
}

#endif

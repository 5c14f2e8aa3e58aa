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
    uint32_t share, shares;
} Comparison;

/* The first step sets `now.pair_count` for the others. A frame that is not whole has no pairs. */
FUNCTION Comparison comparison_of(Ledger now, Ledger then, GLOBAL Tally *tally, uint32_t share,
                                  uint32_t shares, bool is_first_step)
{
    now.pair_count = is_first_step ? complete_pairs(tally) : head_of(now)->pair_count;
    then.pair_count = then.words ? head_of(then)->pair_count : 0;
    return (Comparison){now, then, tally, share, shares};
}

FUNCTION Range own_share(const Comparison *c, uint32_t count)
{
    return (Range){(uint32_t)((uint64_t)count * c->share / c->shares),
                   (uint32_t)((uint64_t)count * (c->share + 1) / c->shares)};
}

FUNCTION GLOBAL uint8_t *survivors_of(Ledger ledger)
{
    return (GLOBAL uint8_t *)(ledger.words + ledger.layout.survivors);
}

FUNCTION void clear_table(const Comparison *c, Table table)
{
    Range share = own_share(c, table.size);
    FOR_MEMBERS (k, share) table.entries[k] = EMPTY;
}

FUNCTION void open_ledger(const Comparison *c)
{
    clear_table(c, pair_table(c->now).table);
    clear_table(c, id_table(c->now, 0));
    clear_table(c, id_table(c->now, 1));
    Range share = own_share(c, c->then.pair_count);
    GLOBAL uint8_t *survivors = survivors_of(c->then);
    FOR_MEMBERS (k, share) survivors[k] = 0;
    if (c->share == 0 && member() == 0) head_of(c->now)->pair_count = c->now.pair_count;
}

/* Records one set's ids, which may be NULL, and the row that each entity had before. */
FUNCTION void trace_rows(const Comparison *c, uint32_t set, GLOBAL const uint64_t *ids)
{
    const Table now = id_table(c->now, set);
    const Table then = id_table(c->then, set);
    const uint32_t former_count = c->then.layout.counts[set];
    const Range share = own_share(c, c->now.layout.counts[set]);
    GLOBAL uint32_t *former_rows = c->now.words + c->now.layout.former_rows[set];
    FOR_BATCHES (first, share) {
        const uint32_t length = min_uint(BATCH, share.end - first);
        Probe inserting[BATCH];
        Probe finding[BATCH];
        bool has_moved[BATCH];
        for (uint32_t k = 0, row = first; k < length; k++, row++) {
            uint64_t id = ids ? ids[row] : row;
            if (ids) ids_of(c->now, set)[row] = id;
            if (ids) inserting[k] = probe_for_id(now, id);
            has_moved[k] = then.size && (row >= former_count || ids_of(c->then, set)[row] != id);
            if (has_moved[k]) finding[k] = probe_for_id(then, id);
            former_rows[row] = then.size ? row : id < former_count ? (uint32_t)id : NO_ROW;
        }
        for (uint32_t k = 0, row = first; k < length; k++, row++) {
            uint32_t repeat = ids ? insert_id(now, inserting[k], ids, row) : NO_ROW;
            if (repeat != NO_ROW) shared_min(&c->tally->repeated_ids[set], repeat);
            if (!has_moved[k]) continue;
            former_rows[row] =
                find_id(then, finding[k], ids_of(c->then, set), ids ? ids[row] : row);
        }
    }
}

/* A pair in the previous frame's rows. `j` is NO_ROW if either entity is new. */
FUNCTION Rows former_pair(Ledger now, Rows pair)
{
    uint32_t i = now.words[now.layout.former_rows[0] + pair.i];
    uint32_t j = now.words[now.layout.former_rows[1] + pair.j];
    if (now.layout.set_count == 2) return (Rows){i, i == NO_ROW ? NO_ROW : j};
    return (Rows){min_uint(i, j), max_uint(i, j)};
}

/* Records the pairs, finds each one's previous slot, and counts those that have none. */
FUNCTION void match_pairs(LOCAL uint32_t *scratch, const Comparison *c, GLOBAL const Rows *pairs,
                          GLOBAL uint32_t *previous_slots)
{
    const PairTable now = pair_table(c->now);
    const PairTable then = pair_table(c->then);
    const Range share = own_share(c, c->now.pair_count);
    uint32_t began = 0;
    FOR_BATCHES (first, share) {
        const uint32_t length = min_uint(BATCH, share.end - first);
        Rows former[BATCH];
        Probe inserting[BATCH];
        Probe finding[BATCH];
        for (uint32_t k = 0; k < length; k++) former[k] = former_pair(c->now, pairs[first + k]);
        for (uint32_t k = 0; k < length; k++) {
            pairs_of(c->now)[first + k] = pairs[first + k];
            inserting[k] = probe_for_pair(now, pairs[first + k]);
            if (former[k].j != NO_ROW) finding[k] = probe_for_pair(then, former[k]);
        }
        for (uint32_t k = 0; k < length; k++) insert_pair(now.table, inserting[k], first + k);
        for (uint32_t k = 0; k < length; k++) {
            uint32_t slot = former[k].j == NO_ROW
                                ? NO_SLOT
                                : find_pair(then.table, finding[k], pairs_of(c->then), former[k]);
            previous_slots[first + k] = slot;
            began += slot == NO_SLOT;
            if (slot != NO_SLOT) survivors_of(c->then)[slot] = 1;
        }
    }
    began = group_sum(scratch, began);
    if (member() == 0) head_of(c->now)->began[c->share] = began;
}

/* Also settles the frame's status, for the caller and for the next frame. */
FUNCTION void count_ended(LOCAL uint32_t *scratch, const Comparison *c)
{
    const Range share = own_share(c, c->then.pair_count);
    GLOBAL const uint8_t *survivors = survivors_of(c->then);
    uint32_t ended = 0;
    FOR_MEMBERS (k, share) ended += !survivors[k];
    ended = group_sum(scratch, ended);
    if (member() == 0) head_of(c->now)->ended[c->share] = ended;
    if (member() > 0 || c->share > 0) return;
    if (c->then.words && !head_of(c->then)->is_whole && c->tally->status == STATUS_OK)
        c->tally->status = STATUS_CAPACITY;
    if (c->tally->repeated_ids[0] != NO_ROW || c->tally->repeated_ids[1] != NO_ROW)
        c->tally->status = STATUS_ENTITY;
    head_of(c->now)->is_whole = c->tally->status == STATUS_OK;
}

FUNCTION Contact contact_of(Ledger ledger, uint32_t slot)
{
    Rows pair = pairs_of(ledger)[slot];
    uint64_t a = id_of(ledger, 0, pair.i);
    uint64_t b = ledger.layout.set_count == 2 ? id_of(ledger, 1, pair.j) : id_of(ledger, 0, pair.j);
    bool swapped = ledger.layout.set_count == 1 && b < a;
    return (Contact){swapped ? b : a, swapped ? a : b};
}

/* Lists, in order, this frame's pairs that have no previous slot or, if `previous_slots` is NULL,
 * the previous frame's that did not survive. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void list_contacts(LOCAL uint32_t *scratch, const Comparison *c, Ledger ledger,
                            GLOBAL const uint32_t *previous_slots, GLOBAL const uint32_t *counts,
                            GLOBAL Contact *contacts, GLOBAL uint32_t *total)
{
    const Range earlier = {0, c->share};
    const Range share = own_share(c, head_of(c->now)->is_whole ? ledger.pair_count : 0);
    uint32_t listed = 0;
    FOR_MEMBERS (k, earlier) listed += counts[k];
    listed = group_sum(scratch, listed);
    for (uint32_t first = share.begin; first < share.end; first += GROUP_SIZE) {
        uint32_t slot = first + member();
        bool wanted = slot < share.end && (previous_slots ? previous_slots[slot] == NO_SLOT
                                                          : !survivors_of(ledger)[slot]);
        uint32_t in_round = 0;
        uint32_t place = listed + group_prefix(scratch, wanted, &in_round);
        if (wanted) contacts[place] = contact_of(ledger, slot);
        listed += in_round;
    }
    if (c->share + 1 == c->shares && member() == 0 && head_of(c->now)->is_whole) *total = listed;
}

FUNCTION void list_events(LOCAL uint32_t *scratch, const Comparison *c,
                          GLOBAL const uint32_t *previous_slots, GLOBAL Contact *began,
                          GLOBAL Contact *ended)
{
    GLOBAL LedgerHead *head = head_of(c->now);
    list_contacts(scratch, c, c->now, previous_slots, head->began, began, &c->tally->began);
    list_contacts(scratch, c, c->then, 0, head->ended, ended, &c->tally->ended);
}

#endif

/* A history's ledgers, and whose turn it is to write one. */
#ifndef NPR_HISTORY_H
#define NPR_HISTORY_H

#include "engine.h"

#define MAX_TURNS 2
#define LEDGERS (MAX_TURNS + 1)

/* A ledger, as the host knows it. */
typedef struct {
    Buffer buffer;
    LedgerLayout layout;
    uint64_t edition; /* Differs for every attempt that has written a ledger of this history. */
} Book;

/* An unfinished search's place in a history. */
typedef struct {
    npr_history *history;
    struct Delivery *delivery;
    Book *book;
    uint64_t compared_edition;
} Turn;

struct npr_history {
    npr_context *context;
    npr_history *next;
    Book books[LEDGERS];
    Book *latest;           /* Of the last frame that succeeded, or NULL. */
    Turn *turns[MAX_TURNS]; /* The oldest first, then NULL. */
    uint64_t editions;
    uint64_t most_bytes; /* That a ledger has had. */
};

/* Refuses a third turn, and a task that the previous frame cannot be compared with. */
npr_status npr_check_turn(Engine *engine, const npr_history *history, bool has_two_sets);

void npr_begin_turn(npr_history *history, Turn *turn, struct Delivery *delivery);

/* The unfinished delivery that comes before this turn's, or NULL. */
struct Delivery *npr_earlier_delivery(const Turn *turn);

/* The most pairs that the previous frame can have. */
uint64_t npr_former_pairs(const Turn *turn);

/* Readies the turn's ledger for an attempt, and sets both ledgers in `events`. */
npr_status npr_open_ledger(Engine *engine, Turn *turn, const Task *task, Events *events);

/* False if the last attempt compared with a frame that has since failed or been scanned again. */
bool npr_turn_is_current(const Turn *turn);

void npr_end_turn(Turn *turn, bool succeeded, uint64_t pairs);

#endif

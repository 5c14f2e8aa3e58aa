/* A frame is compared with the one before it even while that is unfinished, so that the device
 * never waits for the host. If that one then changes, the later one is compared again. */
#include "history.h"

#include "memory.h"
#include "numbers.h"
#include "objects.h"

#include <inttypes.h>

#define WORD sizeof(uint32_t)

npr_status npr_history_create(npr_context *context, npr_history **history)
{
    if (history) *history = NULL;
    TRY(check_context(context));
    if (!history)
        return FAIL(&context->engine, NPR_ERROR_ARGUMENT, "there is no place for the new history");
    npr_history *made = npr_allocate(&context->engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_history){.context = context, .next = context->histories};
    *history = context->histories = made;
    return NPR_OK;
}

void npr_history_destroy(npr_history *history)
{
    if (!history) return;
    Engine *engine = &history->context->engine;
    while (history->turns[0]) npr_settle(engine, history->turns[0]->delivery);
    npr_history **link = &history->context->histories;
    while (*link != history) link = &(*link)->next;
    *link = history->next;
    for (int k = 0; k < LEDGERS; k++) npr_buffer_release(engine, &history->books[k].buffer);
    engine->backend->drain(engine);
    npr_release(engine, history, sizeof *history);
}

npr_status npr_check_turn(Engine *engine, const npr_history *history, bool has_two_sets)
{
    if (history->turns[MAX_TURNS - 1]) {
        return FAIL(engine, NPR_ERROR_BUSY,
                    "two unfinished searches use the history: wait for the first");
    }
    const Book *last = history->turns[0] ? history->turns[0]->book : history->latest;
    if (!last || (last->layout.set_count == 2) == has_two_sets) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the history has pairs %s, and this search is %s: give each its own",
                has_two_sets ? "within one set" : "between two sets",
                has_two_sets ? "between two" : "within one");
}

void npr_begin_turn(npr_history *history, Turn *turn, Delivery *delivery)
{
    const Turn *earlier = history->turns[0];
    Book *book = history->books;
    while (book == history->latest || (earlier && book == earlier->book)) book++;
    *turn = (Turn){history, delivery, book, 0};
    history->turns[earlier != NULL] = turn;
}

Delivery *npr_earlier_delivery(const Turn *turn)
{
    const Turn *oldest = turn->history->turns[0];
    return oldest == turn ? NULL : oldest->delivery;
}

static const Book *former_book(const Turn *turn)
{
    static const Book nothing;
    const npr_history *history = turn->history;
    if (history->turns[0] != turn) return history->turns[0]->book;
    return history->latest ? history->latest : &nothing;
}

uint64_t npr_former_pairs(const Turn *turn)
{
    return former_book(turn)->layout.capacity;
}

/* Every array begins at a multiple of 8 bytes. */
static uint64_t take(uint64_t *used, uint64_t words)
{
    uint64_t offset = *used;
    *used += round_up(words, 2);
    return offset;
}

static LedgerLayout lay_out_ledger(const Task *task, uint64_t *bytes)
{
    const uint64_t capacity = task->pass.capacity;
    LedgerLayout layout = {.set_count = 1 + has_two_sets(task), .capacity = task->pass.capacity};
    uint64_t used = sizeof(LedgerHead) / WORD;
    for (uint32_t set = 0; set < layout.set_count; set++) {
        uint64_t count = layout.counts[set] = count_of(task->sets[set]);
        uint64_t ids = task->sets[set]->layout.bytes[ARRAY_IDS] ? count : 0;
        layout.has_ids[set] = ids > 0;
        layout.ids[set] = take(&used, 2 * ids);
        layout.id_tables[set] = take(&used, 2 * ids + NEARBY_PROBES);
        layout.rows[set] = take(&used, count);
        layout.positions[set] = take(&used, 2 * count);
    }
    layout.pairs = take(&used, 2 * capacity);
    layout.pair_table = take(&used, 2 * capacity + PAIR_HOMES + NEARBY_PROBES);
    layout.survivors = take(&used, divide_up(capacity, WORD));
    *bytes = used * WORD;
    return layout;
}

/* Ledgers take turns, so each grows to the size of the largest as soon as it is free. */
static npr_status reserve_book(Engine *engine, npr_history *history, Book *book, uint64_t bytes)
{
    if (bytes > history->most_bytes)
        history->most_bytes = bytes + (history->most_bytes ? bytes / 8 : 0);
    Bytes held = {{[MEMORY_WORKING] = book->buffer.bytes}};
    uint64_t room = smaller(npr_memory_left(engine, held, 0), npr_largest_buffer(engine));
    if (bytes > room) {
        return FAIL(engine, NPR_ERROR_MEMORY,
                    "the history needs a buffer of %" PRIu64 " bytes, and %s leaves %" PRIu64,
                    bytes, npr_memory_bound(engine), room);
    }
    uint64_t wanted = history->most_bytes <= room / 4 ? history->most_bytes : bytes;
    if (wanted <= book->buffer.bytes) return NPR_OK;
    return npr_buffer_resize(engine, &book->buffer, wanted, MEMORY_WORKING);
}

npr_status npr_open_ledger(Engine *engine, Turn *turn, const Task *task, Events *events)
{
    const Book *former = former_book(turn);
    Book *book = turn->book;
    uint64_t bytes = 0;
    book->layout = lay_out_ledger(task, &bytes);
    book->edition = ++turn->history->editions;
    turn->compared_edition = former->edition;
    TRY(reserve_book(engine, turn->history, book, bytes));
    events->now = (LedgerBuffer){&book->buffer, book->layout};
    events->then = (LedgerBuffer){&former->buffer, former->layout};
    return NPR_OK;
}

bool npr_turn_is_current(const Turn *turn)
{
    return turn->compared_edition == former_book(turn)->edition;
}

void npr_end_turn(Turn *turn, bool succeeded, uint64_t pairs)
{
    npr_history *history = turn->history;
    if (succeeded) {
        history->latest = turn->book;
        turn->book->layout.capacity = (uint32_t)pairs;
    }
    if (history->turns[0] == turn) history->turns[0] = history->turns[1];
    history->turns[1] = NULL;
}

/* The C path's comparison with a history: the steps of kernels/events.cl, with one share. */
#include "events.h"

#include "shared/events.h"

static Ledger ledger_in(LedgerBuffer ledger)
{
    return (Ledger){ledger.buffer->host, ledger.layout, 0};
}

void npr_compare_on_cpu(const Task *task, const Events *events)
{
    const Comparison comparison = comparison_of(ledger_in(events->now), ledger_in(events->then),
                                                task->tally->host, 0, 1, true);
    open_ledger(&comparison);
    for (uint32_t set = 0; set < events->now.layout.set_count; set++)
        trace_rows(&comparison, set, array_in_use(task->sets[set], ARRAY_IDS)->host);
    match_pairs(NULL, &comparison, task->pairs.host, events->previous_slots->host);
    count_ended(NULL, &comparison);
    list_events(NULL, &comparison, events->previous_slots->host, events->began->host,
                events->ended->host);
}

/* The C path's comparison with a history: the steps of kernels/events.cl, with one share. */
#include "events.h"

#include "shared/events.h"

void npr_compare_on_cpu(const Task *task, const Events *events)
{
    const Comparison comparison =
        comparison_of(events->now.buffer->host, &events->now.layout, events->then.buffer->host,
                      &events->then.layout, task->tally->host, true);
    open_ledger(&comparison);
    trace_sets(&comparison, array_in_use(task->sets[0], ARRAY_IDS)->host,
               array_in_use(task->sets[1], ARRAY_IDS)->host);
    match_pairs(NULL, &comparison, task->pairs.host, events->previous_slots->host);
    count_ended(NULL, &comparison);
    list_events(NULL, &comparison, events->previous_slots->host, events->began->host,
                events->ended->host);
}

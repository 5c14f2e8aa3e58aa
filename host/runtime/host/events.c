/* The C path's comparison with a history: the steps of kernels/events, with one share. */
#include "events.h"

#include "contacts/id_maps.h"
#include "contacts/contact_events.h"
#include "contacts/matching.h"

static Entities entities_of(const Index *index)
{
    return (Entities){index->arrays[ARRAY_ITEMS].host, array_in_use(index, ARRAY_IDS)->host};
}

void npr_compare_on_cpu(const Task *task, const Events *events)
{
    const Comparison comparison =
        comparison_of(events->now.buffer->host, &events->now.layout, events->then.buffer->host,
                      &events->then.layout, task->counters->host, true);
    open_cache(&comparison, entities_of(task->sets[0]), entities_of(task->sets[1]));
    trace_sets(&comparison);
    match_pairs(NULL, &comparison, task->pairs.host, events->previous_slots->host);
    count_ended(NULL, &comparison);
    list_events(NULL, &comparison, events->previous_slots->host, events->began->host,
                events->ended->host);
}

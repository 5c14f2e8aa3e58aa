/* The launches of the kernels that both profiles have. */
#include "profile.h"

#include "base/numbers.h"

uint32_t npr_groups_sharing(const Chain *chain, uint64_t count)
{
    const Tuning *tuning = chain->tuning;
    if (tuning->profile != PROFILE_GPU) return tuning->chunks;
    return (uint32_t)smaller(count / tuning->group_size + 1, MAX_SHARES);
}

void npr_launch_labels(Chain *chain, const DeviceInput *labels)
{
    const Buffer *tags = array_in_use(chain->index, ARRAY_TAGS);
    const Buffer *ids = array_in_use(chain->index, ARRAY_IDS);
    if (!tags->bytes && !ids->bytes) return;
    const uint32_t count = count_of(chain->index);
    const uint32_t groups = npr_groups_sharing(chain, count);
    const uint32_t share = (uint32_t)divide_up(count, groups);
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, LABEL_ENTITIES, groups, INPUT(labels), VALUE(count), VALUE(share), BUFFER(tags),
           BUFFER(ids));
}

void npr_launch_space(Chain *chain)
{
    chain->stage = NPR_STAGE_PLAN;
    if (chain->variant & VARIANT_IN_SPACE || chain->index->layout.margin > 0)
        LAUNCH(chain, OPEN_PLAN, 1, VALUE(chain->index->layout.space), ARRAY(chain, PLAN));
}

void npr_launch_following(Chain *chain, const DeviceInput *shapes)
{
    const uint32_t count = count_of(chain->index);
    const uint32_t groups = npr_groups_sharing(chain, count);
    const uint32_t share = (uint32_t)round_up(divide_up(count, groups), MAX_LANES);
    chain->stage = NPR_STAGE_MARGIN;
    LAUNCH(chain, FOLLOW_ENTITIES, groups, INPUT(shapes), INDEX(chain->index), VALUE(count),
           VALUE(share), ARRAY(chain, CURRENT), VALUE(chain->index->layout.margin));
}

void npr_launch_schedule(Chain *chain, const Task *task)
{
    for (uint32_t set = 0; set < 1U + has_two_sets(task); set++) {
        const uint32_t count = count_of(task->sets[set]);
        const uint32_t groups = npr_groups_sharing(chain, count);
        const uint32_t share = (uint32_t)divide_up(count, groups);
        const uint32_t side = task->pass.side + set;
        if (count == 0) continue;
        LAUNCH(chain, WEIGH_LEVELS, groups, INDEX(task->sets[set]), INDEX(task->sets[1 - set]),
               VALUE(side), VALUE(share));
    }
    LAUNCH(chain, SCHEDULE_LEVELS, 1, INDEX(task->sets[0]), INDEX(task->sets[1]), VALUE(task->pass),
           BUFFER(task->counters));
}

PairSort npr_launch_passes(Chain *chain, const KernelProfile *profile, PairSort sort, Range passes)
{
    for (uint32_t pass = passes.begin; pass < passes.end; pass++) {
        const Buffer *from = sort.pairs;
        profile->sort_pass(chain, sort, pair_digit(sort.each_word, pass));
        sort.pairs = sort.spare;
        sort.spare = from;
    }
    return sort;
}

/* The arguments of COMPARISON_PARAMETERS, in kernels/events/kernels.cl. */
#define COMPARISON(task, events)                                                                   \
    BUFFER((events)->now.buffer), VALUE((events)->now.layout), BUFFER((events)->then.buffer),      \
        VALUE((events)->then.layout), BUFFER((task)->counters)
#define ENTITIES(index) BUFFER(&(index)->arrays[ARRAY_ITEMS]), BUFFER(array_in_use(index, ARRAY_IDS))

void npr_launch_events(Chain *chain, const Task *task, const Events *events)
{
    const uint32_t groups =
        npr_groups_sharing(chain, larger(task->pass.capacity,
                                         larger(count_of(task->sets[0]), count_of(task->sets[1]))));
    LAUNCH(chain, OPEN_EVENTS, groups, COMPARISON(task, events), ENTITIES(task->sets[0]),
           ENTITIES(task->sets[1]));
    LAUNCH(chain, TRACE_ENTITIES, groups, COMPARISON(task, events));
    LAUNCH(chain, MATCH_CONTACTS, groups, COMPARISON(task, events), BUFFER(&task->pairs),
           BUFFER(events->previous_slots));
    LAUNCH(chain, COUNT_EVENTS, groups, COMPARISON(task, events));
    LAUNCH(chain, WRITE_EVENTS, groups, COMPARISON(task, events), BUFFER(events->previous_slots),
           BUFFER(events->began), BUFFER(events->ended));
}

#include "fallback.h"

#include "index.h"
#include "runtime/memory.h"
#include "set.h"

#include <math.h>

#define BVH_UPDATES 8 /* Updates for which a BVH is built in advance, after a wasteful scan. */
#define PLENTY 16     /* Memory is plentiful if this many times a set's own is left. */

/* A CPU does least work with the larger set in the BVH. A GPU needs that one's many work-items. */
static npr_set *set_for_bvh(const Task *task, npr_set *first, npr_set *second)
{
    if (task->pass.is_directed) return second->options.method == NPR_METHOD_AUTO ? second : NULL;
    const bool first_may = first->options.method == NPR_METHOD_AUTO;
    if (second->options.method != NPR_METHOD_AUTO) return first_may ? first : NULL;
    const bool first_is_larger = count_of(&first->index) > count_of(&second->index);
    const bool on_gpu = first->engine->tuning.profile == PROFILE_GPU;
    return first_may && first_is_larger != on_gpu ? first : second;
}

static uint64_t bytes_of(const Index *index)
{
    npr_result sizes = {0};
    npr_report_index(index, &sizes);
    return sizes.set_bytes;
}

npr_status npr_prepare_fallback(Task *task)
{
    Fallback *fallback = &task->fallback;
    npr_set *set = fallback->set;
    Index *bvh = fallback_bvh_of(set);
    const uint64_t held = bytes_of(bvh);
    const npr_status status = npr_ready_fallback_bvh(set);
    if (status == NPR_ERROR_MEMORY && bytes_of(bvh)) npr_release_index(set->engine, bvh);
    fallback->added_bytes = bytes_of(bvh) - held;
    fallback->index = &set->index;
    fallback->bvh = status == NPR_OK ? bvh : NULL;
    if (task->traversal == TRAVERSE_GRIDS)
        task->pass.if_wasteful = status == NPR_OK ? HAND_OVER : GO_ON;
    return status == NPR_ERROR_MEMORY ? NPR_OK : status;
}

static npr_status prepare_at_submit(Task *task, npr_set *set)
{
    task->fallback.set = set;
    TRY(npr_prepare_fallback(task));
    task->fallback.added_bytes = 0; /* The submit has yet to count the set's memory. */
    return NPR_OK;
}

/* A sweep's axis suits its own entities, and may part none of another set's from them. */
static npr_status replace_sweep(Task *task, npr_set *walked)
{
    const bool replaces = has_two_sets(task) && walked->index.layout.method == NPR_METHOD_SWEEP &&
                          walked->options.method == NPR_METHOD_AUTO && walked->options.margin == 0;
    return replaces ? prepare_at_submit(task, walked) : NPR_OK;
}

/* Nothing is known of boxes that come in a device's buffer before their first scan. If that cannot
 * give up, a BVH is worth having ready, unless memory is scarce. */
static bool is_unknown(const npr_set *set)
{
    const Engine *engine = set->engine;
    const Layout *layout = &set->index.layout;
    return !set->was_audited && is_boxes(layout->variant) && !layout->bytes[ARRAY_INPUT] &&
           npr_memory_left(engine, (Bytes){{0}}, 0) / PLENTY > bytes_of(&set->index);
}

npr_status npr_plan_fallback(Task *task, npr_set *first, npr_set *second, bool may_give_up)
{
    const double count = count_of(&first->index);
    const double others = has_two_sets(task) ? count_of(&second->index) : 0;
    const double possible_pairs = count * (has_two_sets(task) ? others : count / 2);
    if (possible_pairs <= BEARABLE_TESTS_EACH * (count + others)) return NPR_OK;
    if (task->traversal == TRAVERSE_BVH)
        return replace_sweep(task, task->querying ? first : second);
    npr_set *set = task->fallback.set = set_for_bvh(task, first, second);
    if (!set) return NPR_OK;
    task->pass.audit_spacing = (uint32_t)(2 * sqrt(count + others));
    /* A Verlet list names positions in the set's own index, so the next update changes that. */
    if (set->options.margin > 0) return NPR_OK;
    task->pass.if_wasteful = may_give_up ? GIVE_UP : GO_ON;
    const bool is_in_doubt =
        set->bvh_updates_left || (!may_give_up && (is_unknown(first) || is_unknown(second)));
    task->fallback.audited[0] = first;
    task->fallback.audited[1] = second;
    return is_in_doubt ? prepare_at_submit(task, set) : NPR_OK;
}

bool npr_note_audit(const Task *task, const Counters *counters)
{
    npr_set *const *audited = task->fallback.audited;
    if (audited[0]) audited[0]->was_audited = audited[1]->was_audited = true;
    if (!counters->is_wasteful || !task->fallback.set) return false;
    task->fallback.set->bvh_updates_left = BVH_UPDATES;
    return task->pass.if_wasteful == GIVE_UP;
}

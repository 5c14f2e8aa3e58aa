#include "result.h"

#include "base/lattice.h"
#include "history.h"
#include "index.h"
#include "queries/packing_parameters.h"

#include <inttypes.h>

_Static_assert(STATUS_OK == NPR_OK && STATUS_ENTITY == NPR_ERROR_ENTITY &&
                   STATUS_CAPACITY == NPR_ERROR_CAPACITY && NO_SLOT == NPR_NO_SLOT,
               "kernels report the API's own values");

static npr_invalid_reason reason_for(uint32_t fault, const Index *index)
{
    if ((fault & 3) == FAULT_NAN) return NPR_INVALID_NAN;
    if ((fault & 3) == FAULT_CENTRE) return NPR_INVALID_CENTRE;
    if ((fault & 3) == FAULT_LABEL)
        return has_displacements(index) ? NPR_INVALID_DISPLACEMENT : NPR_INVALID_LABEL;
    return is_boxes(index->layout.variant) ? NPR_INVALID_BOX : NPR_INVALID_RADIUS;
}

static void name_entity(npr_result *result, int set, uint32_t row, npr_invalid_reason reason)
{
    result->invalid_is_against = set;
    result->invalid_index = row;
    result->invalid_reason = reason;
}

/* Names an entity that fails the frame, or else the first that was skipped. */
static void name_invalid_entity(const Task *task, const Counters *counters, npr_result *result)
{
    bool fails = false;
    for (int set = 0; set < 2 && !fails; set++) {
        uint32_t fault = counters->faults[set];
        fails = fault != NO_FAULT && !task->pass.skip_invalid[set];
        if (fails || (fault != NO_FAULT && !result->invalid_reason))
            name_entity(result, set, fault >> 2, reason_for(fault, task->sets[set]));
    }
    for (int set = 0; set < 2 && !fails; set++) {
        fails = counters->overreach[set].row != NO_ROW;
        if (fails) name_entity(result, set, counters->overreach[set].row, NPR_INVALID_REACH);
    }
    for (int set = 0; set < 2 && !fails; set++) {
        fails = counters->repeated_ids[set] != NO_ROW;
        if (fails) name_entity(result, set, counters->repeated_ids[set], NPR_INVALID_ID);
    }
}

/* Of the widths that are too small, it names the least. */
static npr_status refuse_reach(Engine *engine, const Layout *layout, const Overreach *overreach,
                               const char *of_set)
{
    if (layout->has_ghosts) {
        return FAIL(
            engine, NPR_ERROR_ENTITY, "entity %" PRIu32 "%s %s", overreach->row, of_set,
            layout->all_images
                ? "has more than 2^20 images of the periodic cell in reach, which is the limit"
                : "reaches half of its periodic cell's width, which needs NPR_IMAGES_ALL");
    }
    double width = INFINITY;
    float reach = 0;
    int edge = 0;
    for (int k = 0; k < 3; k++) {
        double own_width = npr_width_of(&layout->space, layout->variant, k);
        if (overreach->inverted_reach[k] == UINT32_MAX || own_width >= width) continue;
        width = own_width;
        edge = k;
        reach = bits_float(~overreach->inverted_reach[k]);
    }
    return FAIL(
        engine, NPR_ERROR_ENTITY,
        "a reach of %g is not under %g, which is half the periodic cell's width of %g in %c: "
        "entity %" PRIu32 "%s is the first that is too large. It needs NPR_IMAGES_ALL",
        reach, width / 2, width, "xyz"[edge], overreach -> row, of_set);
}

static npr_status refuse_entity(Engine *engine, const Task *task, const Counters *counters,
                                const npr_result *result)
{
    static const char *const causes[] = {
        [NPR_INVALID_NAN] = "a value is NaN",
        [NPR_INVALID_CENTRE] = "its centre is infinite",
        [NPR_INVALID_RADIUS] = "its radius is negative or above 2^62",
        [NPR_INVALID_BOX] = "its min is above its max",
        [NPR_INVALID_ID] = "an earlier entity has the same id",
        [NPR_INVALID_LABEL] = "its group has no lattice, or its type no cutoffs",
        [NPR_INVALID_DISPLACEMENT] = "its displacement is NaN, or longer than 2^60",
    };
    const int set = result->invalid_is_against;
    const Layout *layout = &task->sets[set]->layout;
    const char *of_set = set ? " of the second set" : "";
    if (result->invalid_reason == NPR_INVALID_REACH)
        return refuse_reach(engine, layout, &counters->overreach[set], of_set);
    bool may_be_far = result->invalid_reason == NPR_INVALID_CENTRE &&
                      (npr_is_periodic(&layout->space) || layout->has_ghosts);
    return FAIL(engine, NPR_ERROR_ENTITY, "entity %" PRIu32 "%s is invalid: %s",
                result->invalid_index, of_set,
                may_be_far ? "it lies at infinity, or beyond 2^20 periods"
                           : causes[result->invalid_reason]);
}

/* Of queries that were on a device. The submit refuses others. */
static npr_status refuse_query(Engine *engine, QuerySpec spec, uint32_t fault)
{
    static const char *const causes[] = {
        [QUERY_FAULT_POINT] = "its point is NaN or infinite",
        [QUERY_FAULT_LIMIT] = "its limit is NaN or negative, or a finite radius above 2^62",
        [QUERY_FAULT_BOX] = "its min is above its max, or a value is NaN",
        [QUERY_FAULT_DIRECTION] = "its direction is NaN, or longer than 2^62",
    };
    const bool is_size = spec.cast && (fault & 3) == QUERY_FAULT_BOX;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "query %" PRIu32 " is invalid: %s", fault >> 2,
                is_size ? "its radius or a half extent is NaN, negative or above 2^62"
                        : causes[fault & 3]);
}

npr_status npr_report_counters(Engine *engine, const Task *task, const Counters *counters,
                               bool within_margin, npr_result *result)
{
    *result = (npr_result){0};
    if (has_queries(task) && counters->faults[1] != NO_FAULT)
        return refuse_query(engine, task->spec, counters->faults[1]);
    name_invalid_entity(task, counters, result);
    if (counters->status == STATUS_ENTITY) return refuse_entity(engine, task, counters, result);
    result->skipped = counters->skipped - task->holes;
    result->count = wide(counters->pairs);
    result->within_margin = within_margin;
    result->tests = wide(counters->tests) + (within_margin ? 0 : wide(counters->scan_tests));
    if (task->fallback.bvh &&
        (task->traversal == TRAVERSE_BVH || counters->is_wasteful || task->pass.is_directed))
        result->method = NPR_METHOD_TREE;
    if (task->traversal == TRAVERSE_SWEEPS) result->method = NPR_METHOD_TREE;
    if (task->known.are_known) result->method = task->known.method;
    result->entry_count = counters->entries;
    result->began_count = counters->began;
    result->ended_count = counters->ended;
    return NPR_OK;
}

npr_status npr_check_plan(Engine *engine, const Layout *layout, const Plan *plan, bool skip_invalid)
{
    if ((plan->first_fault == NO_FAULT || skip_invalid) && plan->overreach.row == NO_ROW)
        return NPR_OK;
    Index index = {.layout = *layout};
    const Task task = {.sets = {&index, &index}, .pass.skip_invalid = {skip_invalid}};
    const Counters counters = {.status = STATUS_ENTITY,
                               .faults = {plan->first_fault, NO_FAULT},
                               .overreach = {plan->overreach, NO_OVERREACH}};
    return npr_report_counters(engine, &task, &counters, false, &(npr_result){0});
}

void npr_report_statistics(const Task *task, const npr_history *history, npr_result *result)
{
    const uint64_t count = count_of(task->sets[0]);
    result->possible_pairs =
        has_two_sets(task) ? count * count_of(task->sets[1]) : count * (count - 1) / 2;
    if (result->method == NPR_METHOD_AUTO) /* Unless the fallback has set it. */
        result->method =
            task->sets[task->traversal == TRAVERSE_BVH ? 1 - task->querying : 0]->layout.method;
    const Index *bvh = has_queries(task) ? task->sets[1] : task->fallback.bvh;
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++) {
        result->stage_ms[stage] = task->sets[0]->times.ms[stage] + task->times->ms[stage] +
                                  (bvh ? bvh->times.ms[stage] : 0);
    }
    result->set_bytes += task->fallback.added_bytes;
    npr_report_index(task->sets[0], result);
    if (has_two_sets(task)) npr_report_index(task->sets[1], result);
    for (int k = 0; history && k < CACHES; k++)
        result->pair_bytes += history->cached[k].buffer.bytes;
    if (history) result->pair_bytes += history->toggles.buffer.bytes + history->spare.buffer.bytes;
}

void npr_report_storage(const Storage *storage, npr_result *result)
{
    for (Store k = 0; k < STORE_COUNT; k++) {
        const Buffer *store = &storage->stores[k];
        *(store->kind == MEMORY_STAGING ? &result->staging_bytes : &result->pair_bytes) +=
            store->bytes;
    }
}

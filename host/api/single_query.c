/* Single queries, which the C path answers at once from a set's BVH and the forest of its edits. */
#include "base/sized_structs.h"
#include "objects.h"
#include "pipeline/result.h"
#include "query_checks.h"
#include "runtime/host/host.h"
#include "runtime/left_out.h"

#include <inttypes.h>

#define SHORT_RECORD_BYTES 256

static npr_status build_bvhs(npr_set *set)
{
    TRY(npr_check_set(set));
    TRY(npr_ready_base(set, false));
    npr_fold_edits(set->engine, &set->edits, &set->base->layout.space);
    atomic_store_explicit(&set->is_query_ready, true, memory_order_release);
    return NPR_OK;
}

/* Of the threads that query a changed set, the first builds its BVHs, and the others wait. */
static npr_status ready_for_queries(npr_set *set)
{
    if (set->is_query_ready) return NPR_OK;
    acquire_lock(&set->engine->query_lock);
    const npr_status status = set->is_query_ready ? NPR_OK : build_bvhs(set);
    release_lock(&set->engine->query_lock);
    return status;
}

npr_status npr_check_c_path(npr_set *set, const char *what)
{
    Engine *engine = set->engine;
    if (!is_on_device(engine)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "%s needs the C path: create the context with NPR_BACKEND_CPU", what);
}

/* A query, and the room for its answer. */
typedef struct {
    npr_query query;
    Batch batch;
    npr_hit *hits;
    uint64_t capacity, *count;
} Question;

/* The next three are outlined to spare the stack: none is there while BVHs are built, and only a
 * long record, such as a frustum's, has room for the longest. */

OUTLINED npr_status answer(npr_set *set, const Question *asked, double *record)
{
    Engine *engine = set->engine;
    const Layout *base = &set->base->layout;
    TRY(npr_pack_queries(engine, &asked->batch, record));
    TRY(npr_check_plan(engine, base, set->base->arrays[ARRAY_PLAN].host,
                       set->options.skip_invalid));
    HostForest forest;
    npr_list_bvhs(set, &forest);
    if (!forest.count) return NPR_OK;
    *asked->count = npr_single_calls(engine, base->variant, npr_is_skewed(&base->space))
                        ->query(&forest, asked->batch.spec, record, &asked->query, asked->hits,
                                asked->capacity);
    return NPR_OK;
}

OUTLINED npr_status answer_short_record(npr_set *set, const Question *asked)
{
    double record[SHORT_RECORD_BYTES / sizeof(double)];
    return answer(set, asked, record);
}

OUTLINED npr_status answer_long_record(npr_set *set, const Question *asked)
{
    double record[sizeof(QueryHead) / sizeof(double) + MAX_QUERY_NUMBERS];
    return answer(set, asked, record);
}

npr_status npr_set_query(npr_set *set, const npr_query *given, npr_hit *hits, uint64_t capacity,
                         uint64_t *count)
{
    if (count) *count = 0;
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = set->engine;
    if (!count || (capacity && !hits))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the hits or their count");
    Question asked;
    asked.hits = hits;
    asked.capacity = capacity;
    asked.count = count;
    TRY(check_queries_are_built(engine));
    TRY(npr_check_c_path(set, "a single query"));
    TRY(npr_check_struct(message_of(engine), QUERY, given));
    TRY(npr_read_struct(message_of(engine), QUERY, given, &asked.query));
    TRY(ready_for_queries(set));
    TRY(npr_resolve_query(engine, &asked.query, &set->index.layout, &set->query_space,
                          &asked.batch));
    if (asked.query.narrow_phase && asked.query.kind != NPR_QUERY_FIRST_HIT)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "query.narrow_phase is only for NPR_QUERY_FIRST_HIT");
    TRY(asked.batch.spec.stride <= SHORT_RECORD_BYTES ? answer_short_record(set, &asked)
                                                      : answer_long_record(set, &asked));
    if (*count <= capacity) return NPR_OK;
    return FAIL(engine, NPR_ERROR_CAPACITY, "there are %" PRIu64 " hits, and room for %" PRIu64,
                *count, capacity);
}

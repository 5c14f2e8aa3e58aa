/* Single queries, which the C path answers at once from a set's BVH and the forest of its edits. */
#include "base/sized_structs.h"
#include "objects.h"
#include "pipeline/result.h"
#include "query_checks.h"
#include "runtime/host/host.h"
#include "runtime/left_out.h"

#include <inttypes.h>

_Static_assert(MAX_HOST_BVHS == 1 + MAX_FOREST_LEVELS, "a query sees the base and every level");

/* Lists the set's BVHs that have entities, and returns how many they are. */
static uint32_t list_bvhs(const npr_set *set, HostBvh *bvhs)
{
    const Forest *forest = &set->edits.forest;
    const bool is_edited = set->edits.is_open && forest->edited_count;
    uint32_t count = 0;
    for (uint32_t location = 0; location <= (is_edited ? forest->count : 0); location++) {
        const Index *index = location == IN_BASE ? set->base : &forest->bvhs[location - 1];
        if (!count_of(index)) continue;
        bvhs[count++] =
            (HostBvh){.plan = index->arrays[ARRAY_PLAN].host,
                      .shapes = index->arrays[ARRAY_SHAPES].host,
                      .rows = index->arrays[ARRAY_ITEMS].host,
                      .nodes = index->arrays[ARRAY_NODES].host,
                      .tags = array_in_use(index, ARRAY_TAGS)->host,
                      .locations = is_edited ? set->edits.table[TABLE_LOCATIONS].host : NULL,
                      .column = index->layout.column,
                      .location = location};
    }
    return count;
}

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

npr_status npr_set_query(npr_set *set, const npr_query *given, npr_hit *hits, uint64_t capacity,
                         uint64_t *count)
{
    if (count) *count = 0;
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = set->engine;
    if (!count || (capacity && !hits))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the hits or their count");
    npr_query query;
    Batch batch;
    double record[sizeof(QueryHead) / sizeof(double) + MAX_QUERY_NUMBERS];
    TRY(check_queries_are_built(engine));
    TRY(npr_check_c_path(set, "a single query"));
    TRY(npr_check_struct(message_of(engine), QUERY, given));
    TRY(npr_read_struct(message_of(engine), QUERY, given, &query));
    TRY(ready_for_queries(set));
    TRY(npr_resolve_query(engine, &query, &set->index.layout, &set->query_space, &batch));
    if (query.narrow_phase && query.kind != NPR_QUERY_FIRST_HIT)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "query.narrow_phase is only for NPR_QUERY_FIRST_HIT");
    TRY(npr_pack_queries(engine, &batch, record));

    TRY(npr_check_plan(engine, &set->base->layout, set->base->arrays[ARRAY_PLAN].host,
                       set->options.skip_invalid));

    HostBvh bvhs[MAX_HOST_BVHS];
    const uint32_t bvh_count = list_bvhs(set, bvhs);
    if (bvh_count)
        *count = npr_single_calls(engine, set->base->layout.variant)
                     ->query(bvhs, bvh_count, batch.spec, record, &query, hits, capacity);
    if (*count <= capacity) return NPR_OK;
    return FAIL(engine, NPR_ERROR_CAPACITY, "there are %" PRIu64 " hits, and room for %" PRIu64,
                *count, capacity);
}

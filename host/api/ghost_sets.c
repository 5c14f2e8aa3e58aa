/* Updates and searches of the sets that need ghosts: see ghosts/ghosts.h. */
#include "ghost_sets.h"

#include "base/sized_structs.h"
#include "query_checks.h"
#include "request_checks.h"
#include "runtime/memory.h"
#include "views.h"

#include <inttypes.h>
#include <math.h>

#define SUCH_A_SET "a set with NPR_IMAGES_ALL, lattices or cutoffs"
#define NOT_IN_CAPTURE "the stream is being captured, and a CUDA graph cannot have " SUCH_A_SET

npr_status npr_refuse_for_ghosts(Engine *engine)
{
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                SUCH_A_SET " has only pairs and batches of sphere queries: no other queries, "
                           "edits, order, grids or iterator");
}

/* `*place` is NULL, or was made by this. */
static npr_status allocate_once(Engine *engine, void **place, size_t bytes)
{
    if (*place) return NPR_OK;
    *place = npr_allocate(engine, bytes);
    if (!*place) return NPR_ERROR_MEMORY;
    memset(*place, 0, bytes);
    return NPR_OK;
}

npr_status npr_update_for_ghosts(npr_set *set, const npr_shapes *shapes)
{
    Engine *engine = set->engine;
    REFUSE_IF(engine->is_capturing, NOT_IN_CAPTURE);
    REFUSE_IF(any_given(shapes->displacements), SUCH_A_SET " takes no displacements");
    npr_shapes open = *shapes;
    Source source;
    memset(open.periods, 0, sizeof open.periods);
    memset(open.lattice, 0, sizeof open.lattice);
    TRY(npr_resolve_shapes(engine, &open, &source));
    TRY(npr_admit_variant(set->context, &source));
    void *tables = set->tables;
    TRY(allocate_once(engine, &tables, sizeof *set->tables));
    set->tables = tables;
    TRY(npr_take_world(engine, shapes, source.variant, &set->index.event, set->tables));
    npr_note_reach(set->tables, &source);
    TRY(npr_keep_rows(engine, &set->index, &source));
    set->index.layout.has_ghosts = true;
    set->index.layout.all_images = shapes->images == NPR_IMAGES_ALL;
    set->state = SET_BUILT;
    return NPR_OK;
}

static npr_status check_request(Engine *engine, const npr_request *request, const npr_set *set)
{
    const WorldTables *tables = set->tables;
    const bool is_graph = request->vectors || request->edge_index;
    REFUSE_IF(engine->is_capturing, NOT_IN_CAPTURE);
    REFUSE_IF(request->candidates || request->times,
              SUCH_A_SET " has no request.candidates or request.times");
    REFUSE_IF(request->history && tables->world.all_images,
              "a history knows a contact by two ids alone, so it does not go with NPR_IMAGES_ALL");
    REFUSE_IF(is_graph && request->output != NPR_OUTPUT_GROW &&
                  request->output != NPR_OUTPUT_DEVICE,
              "request.vectors and edge_index need NPR_OUTPUT_GROW or NPR_OUTPUT_DEVICE");
    REFUSE_IF(is_boxes(tables->variant) && (request->distances || request->vectors ||
                                            request->bin_count || request->queries),
              "distances, vectors, max_neighbours, histograms and, in " SUCH_A_SET
              ", queries are for spheres, and the set has boxes");
    REFUSE_IF(request->queries && (request->against || request->history),
              "request.queries does not go with against or a history");
    REFUSE_IF(request->queries && tables->world.type_count,
              "spheres that have types have no radii, so they answer no queries");
    return npr_check_history(set->context, request);
}

/* A set that needs no ghosts may be the other one only while it is empty. */
static npr_status check_sets(Engine *engine, npr_set *first, npr_set *second)
{
    npr_set *const sets[2] = {first, second};
    for (int k = 0; k < 2; k++) {
        if (has_ghosts(sets[k])) continue;
        TRY(npr_check_set(sets[k]));
        REFUSE_IF(npr_set_rows(sets[k]), SUCH_A_SET " can only be searched against another");
        TRY(npr_ready_set(sets[k]));
    }
    if (!count_of(&first->index) || !count_of(&second->index)) return NPR_OK;
    REFUSE_IF(is_boxes(first->tables->variant) != is_boxes(second->tables->variant),
              "spheres against boxes do not go with " SUCH_A_SET);
    REFUSE_IF(!npr_same_world(first->tables, second->tables),
              "the set and request.against differ in their dimensions, type, periods, images, "
              "reach or cutoffs");
    return NPR_OK;
}

/* The queries become spheres by row, like a set's. */
static npr_status take_queries(npr_search *search, const npr_set *set, const npr_request *request,
                               Side *side)
{
    Engine *engine = set->engine;
    npr_queries queries;
    Batch batch;
    TRY(npr_read_struct(message_of(engine), QUERIES, request->queries, &queries));
    TRY(npr_resolve_queries(engine, &queries, &set->index.layout, &set->index.layout.space,
                            &batch));
    if (queries.kind != NPR_QUERY_SPHERE) return npr_refuse_for_ghosts(engine);
    const uint32_t dims = dims_of(batch.variant);
    REFUSE_IF((batch.variant ^ set->tables->variant) & ~VARIANT_IN_SPACE,
              "the queries and the set differ in their dimensions or their type");
    Source source = {
        .count = batch.spec.count,
        .variant = batch.variant & ~VARIANT_IN_SPACE,
        .on_device = batch.on_device,
        .labels =
            {[LABEL_MASK] = batch.labels[QUERY_MASK], [LABEL_GROUP] = batch.labels[QUERY_GROUP]},
        .attributes = {[ATTRIBUTE_TYPE] = {batch.labels[QUERY_EXCLUDED]}}};
    memcpy(source.columns, batch.first, dims * sizeof *batch.first);
    source.columns[dims] = batch.limit;
    side->are_queries = true;
    side->excludes_self = batch.exclude_self;
    return npr_keep_rows(engine, &search->queries, &source);
}

/* Afterwards the counters speak of the set alone, as they do for any batch. */
static npr_status check_queries(Engine *engine, Counters *opening, Task *task)
{
    const uint32_t fault = opening->faults[0];
    if (fault != NO_FAULT)
        return FAIL(
            engine, NPR_ERROR_ARGUMENT, "query %" PRIu32 " is invalid: %s", fault >> 2,
            (fault & 3) == FAULT_LABEL
                ? "its group has no lattice"
                : "its point is NaN or beyond 2^20 periods, or its radius not in [0, 2^62]");
    if (opening->overreach[0].row != NO_ROW)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "query %" PRIu32 " %s", opening->overreach[0].row,
                    task->sets[1]->layout.all_images
                        ? "has more than 2^20 images of the periodic cell in reach"
                        : "spans half of its periodic cell, which needs NPR_IMAGES_ALL");
    opening->faults[0] = opening->faults[1];
    opening->faults[1] = NO_FAULT;
    opening->overreach[0] = opening->overreach[1];
    opening->overreach[1] = no_overreach();
    task->pass.skip_invalid[0] = task->pass.skip_invalid[1];
    task->sets[0]->layout.all_images = task->sets[1]->layout.all_images;
    task->sets[0]->layout.has_ghosts = true;
    return NPR_OK;
}

npr_status npr_prepare_ghosts(npr_search *search, npr_set *set, const npr_request *request,
                              uint32_t cancels, Task *task)
{
    Engine *engine = set->engine;
    npr_set *second = request->against ? request->against : set;
    TRY(check_sets(engine, set, second));
    const npr_set *owner =
        !has_ghosts(set) || (count_of(&second->index) && !count_of(&set->index)) ? second : set;
    TRY(check_request(engine, request, owner));
    void *memory = search->ghosts;
    TRY(allocate_once(engine, &memory, sizeof *search->ghosts));
    Ghosts *ghosts = search->ghosts = memory;
    ghosts->tables = owner->tables;
    const bool reserves =
        request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    ghosts->capacity = reserves ? request->capacity : 0;

    const bool is_within = !request->against && !request->queries;
    const float margin =
        request->queries ? 0 : (float)fmax(set->options.margin, second->options.margin);
    GhostJob job = {.generation = owner->tables->generation,
                    .world = owner->tables->world,
                    .sides = {{.is_searching = true, .margin = margin},
                              {.set = 1, .count = count_of(&second->index), .margin = margin}},
                    .is_within = is_within,
                    .is_sorted = sorts_pairs(request)};
    if (request->queries) {
        TRY(take_queries(search, set, request, &job.sides[0]));
        job.world.reach_is_max = false;
    }
    *task = (Task){.sets = {request->queries ? &search->queries : &set->index, &second->index},
                   .pass = {.side = is_within ? SIDE_WITHIN : SIDE_FIRST,
                            .skip_invalid = {set->options.skip_invalid && !request->queries,
                                             second->options.skip_invalid},
                            .wants_both_ends = is_within && request->lists == NPR_LISTS_FULL &&
                                               !request->max_neighbours,
                            .is_directed = true,
                            .cancels = cancels},
                   .ghosts = ghosts,
                   .cancels = &engine->cancels};
    job.sides[0].count = count_of(task->sets[0]);
    TRY(npr_find_ghosts(engine, ghosts, task, job,
                        (const npr_set_options *[]){&set->options, &second->options}));
    return request->queries ? check_queries(engine, &ghosts->opening, task) : NPR_OK;
}

/* Searches: checking a request, and reporting what came of it. */
#include "delivery.h"
#include "memory.h"
#include "objects.h"
#include "structs.h"

#include <string.h>

npr_status npr_search_create(npr_context *context, npr_search **search)
{
    if (search) *search = NULL;
    TRY(check_context(context));
    if (!search)
        return FAIL(&context->engine, NPR_ERROR_ARGUMENT, "there is no place for the new search");
    npr_search *made = npr_allocate(&context->engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_search){.context = context, .next = context->searches};
    *search = context->searches = made;
    return NPR_OK;
}

void npr_search_destroy(npr_search *search)
{
    if (!search) return;
    npr_search **link = &search->context->searches;
    while (*link != search) link = &(*link)->next;
    *link = search->next;
    npr_storage_release(&search->context->engine, &search->storage);
    npr_release(&search->context->engine, search, sizeof *search);
}

static npr_status check_request(Engine *engine, const npr_request *request)
{
    npr_output output = request->output;
    if ((unsigned)output > NPR_OUTPUT_DEVICE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "request.output %d is not an npr_output",
                    (int)output);
    }
    if (output == NPR_OUTPUT_BUFFER && request->capacity && !request->buffer) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.buffer is NULL, but its capacity is not zero");
    }
    if (output != NPR_OUTPUT_BUFFER && request->buffer) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.buffer is set, but the output is not NPR_OUTPUT_BUFFER");
    }
    if ((output == NPR_OUTPUT_CHUNKS) != (request->on_chunk != NULL)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.on_chunk and NPR_OUTPUT_CHUNKS need each other");
    }
    if (output == NPR_OUTPUT_DEVICE && !engine->queue) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "NPR_OUTPUT_DEVICE needs OpenCL, and this is the C path");
    }
    return NPR_OK;
}

static void add_statistics(const Workspace *work, const Storage *storage, npr_result *result)
{
    uint64_t count = work->layout.frame.count;
    result->possible_pairs = count * (count - 1) / 2;
    memcpy(result->stage_ms, work->stage_ms, sizeof result->stage_ms);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        bool is_copy = k == ARRAY_INPUT || k == ARRAY_STAGING;
        *(is_copy ? &result->staging_bytes : &result->set_bytes) += work->arrays[k].bytes;
    }
    result->staging_bytes += storage->stores[STORE_STAGING].bytes;
    result->pair_bytes = npr_storage_bytes(storage) - storage->stores[STORE_STAGING].bytes;
}

static npr_status run(npr_search *search, npr_set *set, const npr_request *request,
                      npr_result *result)
{
    Engine *engine = &search->context->engine;
    if (!set || set->context != search->context) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set is NULL, or belongs to another context");
    }
    Delivery delivery = {engine, &set->work, &search->storage,
                         .skip_invalid = set->options.skip_invalid};
    TRY(npr_read_struct(engine, REQUEST, request, &delivery.request));
    TRY(check_request(engine, &delivery.request));
    TRY(npr_check_updated(set));

    for (int stage = NPR_STAGE_SCAN; stage <= NPR_STAGE_DOWNLOAD; stage++)
        set->work.stage_ms[stage] = 0;
    npr_status status = NPR_OK;
    if (set->work.layout.frame.count)
        status = npr_deliver(&delivery, result);
    else
        result->pairs = delivery.request.buffer;
    search->has_device_pairs =
        status == NPR_OK && result->count && delivery.request.output == NPR_OUTPUT_DEVICE;
    add_statistics(&set->work, &search->storage, result);
    return status;
}

npr_status npr_search_run(npr_search *search, npr_set *set, const npr_request *request,
                          npr_result *result)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    search->has_device_pairs = false;
    TRY(npr_check_struct(&search->context->engine, RESULT, result));
    npr_result found = {0};
    npr_status status = run(search, set, request, &found);
    npr_write_struct(RESULT, &found, result);
    return status;
}

npr_status npr_find_pairs(npr_context *context, const npr_shapes *shapes,
                          const npr_request *request, npr_result *result)
{
    TRY(check_context(context));
    Engine *engine = &context->engine;
    TRY(npr_check_struct(engine, RESULT, result));
    npr_write_struct(RESULT, &(npr_result){0}, result);
    if (!context->own_set) TRY(npr_set_create(context, NULL, &context->own_set));
    if (!context->own_search) TRY(npr_search_create(context, &context->own_search));

    npr_status status = npr_set_update(context->own_set, shapes);
    Storage *last_pairs = &context->own_search->storage;
    if (status == NPR_ERROR_MEMORY && last_pairs->capacity) {
        npr_storage_release(engine, last_pairs);
        status = npr_set_update(context->own_set, shapes);
    }
    TRY(status);
    return npr_search_run(context->own_search, context->own_set, request, result);
}

/* Creating and destroying histories. pipeline/history.c compares their frames. */
#include "objects.h"
#include "runtime/memory.h"

npr_status npr_history_create(npr_context *context, npr_history **history)
{
    if (history) *history = NULL;
    TRY(check_context(context));
    if (!history)
        return FAIL(&context->engine, NPR_ERROR_ARGUMENT, "there is no place for the new history");
    npr_history *made = npr_allocate(&context->engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_history){.context = context, .next = context->histories};
    *history = context->histories = made;
    return NPR_OK;
}

void npr_history_destroy(npr_history *history)
{
    if (!history) return;
    Engine *engine = &history->context->engine;
    while (history->pending[0]) npr_settle(engine, history->pending[0]->state);
    npr_history **link = &history->context->histories;
    while (*link != history) link = &(*link)->next;
    *link = history->next;
    for (int k = 0; k < CACHES; k++) npr_buffer_release(engine, &history->cached[k].buffer);
    npr_release_pairs(engine, &history->toggles);
    npr_release_pairs(engine, &history->spare);
    engine->runtime->drain(engine);
    npr_release(engine, history, sizeof *history);
}

/* The functions of nearpairs_cl.h. */
#include "nearpairs_cl.h"
#include "objects.h"

npr_status npr_cl_context_create(cl_command_queue queue, const npr_context_options *options,
                                 npr_context **context)
{
    if (queue) return npr_create_context(options, queue, context);
    if (context) *context = NULL;
    return NPR_ERROR_ARGUMENT;
}

cl_command_queue npr_cl_queue(const npr_context *context)
{
    return check_context(context) == NPR_OK ? context->engine.queue : NULL;
}

cl_mem npr_cl_pairs(const npr_search *search)
{
    return search && search->has_device_pairs ? search->storage.stores[STORE_PAIRS].handle : NULL;
}

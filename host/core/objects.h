/* The API's three objects. */
#ifndef NPR_OBJECTS_H
#define NPR_OBJECTS_H

#include "storage.h"

struct npr_context {
    Engine engine;
    bool is_open;
    npr_set *sets; /* Those not yet destroyed. */
    npr_search *searches;
    npr_set *own_set; /* For npr_find_pairs. */
    npr_search *own_search;
};

struct npr_set {
    npr_context *context;
    npr_set *next;
    npr_set_options options;
    bool update_failed;
    Workspace work;
};

struct npr_search {
    npr_context *context;
    npr_search *next;
    Storage storage;
    bool has_device_pairs;
};

/* `queue` is the caller's cl_command_queue, or NULL. */
npr_status npr_create_context(const npr_context_options *options, void *queue,
                              npr_context **context);

/* Refuses NULL, and a context whose creation failed, which keeps that message. */
static inline npr_status check_context(const npr_context *context)
{
    return context && context->is_open ? NPR_OK : NPR_ERROR_ARGUMENT;
}

/* Refuses a set whose last update failed. */
npr_status npr_check_updated(npr_set *set);

#endif

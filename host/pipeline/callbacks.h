/* The C path's side of NPR_OUTPUT_NEIGHBOURS: each thread's memory for one list, and the calls. */
#ifndef NPR_CALLBACKS_H
#define NPR_CALLBACKS_H

#include "runtime/runtime.h"

/* Zeroed, it is ready to open. */
typedef struct {
    NeighbourCallback for_kernel;
    Engine *engine;
    const npr_request *request;
    struct ThreadList *lists;  /* One for each of the engine's threads. */
    Lock lock;                 /* Held while one of those grows. */
    _Atomic npr_status status; /* Of the first call or allocation that stopped the search. */
} Callbacks;

/* The request must stay where it is. */
npr_status npr_open_callbacks(Engine *engine, Callbacks *callbacks, const npr_request *request);

/* How the calls went. Unless that is NPR_OK, the message is set. */
npr_status npr_status_of_callbacks(Callbacks *callbacks);

uint64_t npr_bytes_of_callbacks(const Callbacks *callbacks);

void npr_release_callbacks(Callbacks *callbacks);

#endif

/* Running a kernel's groups on the context's threads, which take them one at a time. */
#ifndef NPR_PARALLEL_FOR_H
#define NPR_PARALLEL_FOR_H

#include "runtime/runtime.h"

/* Gives the engine its workers, unless the options ask for one thread. It starts no thread. */
npr_status npr_open_workers(Engine *engine, const npr_context_options *options);
void npr_close_workers(Engine *engine);

/* The next launch that needs them starts them again. */
void npr_end_threads(Engine *engine);

/* Returns when all groups are done. */
void npr_parallel_for(Engine *engine, void (*kernel)(const void *arguments), uint32_t groups,
                      const void *arguments);

#endif

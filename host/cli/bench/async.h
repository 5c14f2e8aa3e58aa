/* A frame as a render loop runs it: submit, then poll about once a millisecond. */
#ifndef NEARPAIRS_ASYNC_H
#define NEARPAIRS_ASYNC_H

#include "engine.h"

/* What the calling thread spends inside the library. */
typedef struct caller_time {
    double wall_ms, cpu_ms;
} caller_time;

/* As engine_run. */
bool async_run(engine *finder, const input_frame *item, const npr_request *request,
               npr_result *result, caller_time *spent, failure *why);

#endif

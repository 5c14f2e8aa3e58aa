/* Calls that are made while a CUDA stream is being captured into a graph. */
#ifndef NPR_CAPTURE_H
#define NPR_CAPTURE_H

#include "objects.h"

static inline bool is_being_captured(Engine *engine)
{
    return engine->runtime->is_capturing && engine->runtime->is_capturing(engine);
}

/* For a call that has to wait for the device, which would spoil the capture. */
static inline npr_status refuse_to_wait_in_capture(Engine *engine)
{
    if (!is_being_captured(engine)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the stream is being captured, so nothing can wait for it: only update and submit");
}

/* A graph repeats only the device's work, so these refuse what the host has a part in each frame.
 */
npr_status npr_check_captured_update(npr_set *set, const Source *source);
npr_status npr_check_captured_request(npr_set *set, const npr_request *request);

#endif

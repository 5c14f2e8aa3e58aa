/* Knowing how far the queue has come. The functions are those of Backend, in core/engine.h. */
#ifndef NPR_FENCES_H
#define NPR_FENCES_H

#include "device.h"

npr_status npr_mark(Engine *engine, Event *event);
npr_status npr_reach_event(Engine *engine, const Event *event, bool wait);
void npr_forget(Engine *engine, Event *event);
void npr_drain(Engine *engine);
npr_status npr_follow(Engine *engine, uint32_t count, const void *events);

#endif

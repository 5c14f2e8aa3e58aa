/* Knowing how far the queue has come. The functions are those of Runtime, in runtime/runtime.h. */
#ifndef NPR_FENCES_H
#define NPR_FENCES_H

#include "device.h"

npr_status npr_record_event(Engine *engine, Event *event);
npr_status npr_wait_for_event(Engine *engine, const Event *event, bool blocks);
void npr_release_event(Engine *engine, Event *event);
void npr_drain(Engine *engine);
npr_status npr_queue_after(Engine *engine, uint32_t count, const void *events);

#endif

#ifndef NPR_CPU_EVENTS_H
#define NPR_CPU_EVENTS_H

#include "core/engine.h"

void npr_compare_on_cpu(const Task *task, const Events *events);

#endif

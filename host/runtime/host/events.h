#ifndef NPR_EVENTS_H
#define NPR_EVENTS_H

#include "runtime/runtime.h"

void npr_compare_on_cpu(const Task *task, const Events *events);

#endif

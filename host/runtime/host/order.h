#ifndef NPR_ORDER_H
#define NPR_ORDER_H

#include "runtime/runtime.h"

/* Leaves the items in no useful state if `task`, which may be NULL, is cancelled. */
void npr_order_on_cpu(PairSort sort, const Task *task);

#endif

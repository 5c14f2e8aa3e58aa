#ifndef NPR_CPU_ORDER_H
#define NPR_CPU_ORDER_H

#include "core/engine.h"

void npr_order_on_cpu(PairSort sort);

#endif

/* From a built set to the output that a request asks for. */
#ifndef NPR_DELIVERY_H
#define NPR_DELIVERY_H

#include "storage.h"

typedef struct {
    Engine *engine;
    Workspace *work;
    Storage *storage;
    npr_request request;
    bool skip_invalid;
} Delivery;

/* Sets the result's count, pairs, tests and what it says of invalid entities. The set is not empty.
 */
npr_status npr_deliver(const Delivery *delivery, npr_result *result);

#endif

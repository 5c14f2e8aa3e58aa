#ifndef NPR_REQUEST_CHECKS_H
#define NPR_REQUEST_CHECKS_H

#include "runtime/runtime.h"

/* Refuses a request whose members do not go together, whatever its sets are. */
npr_status npr_check_request(Engine *engine, const npr_request *request);

#endif

#ifndef NPR_REQUEST_CHECKS_H
#define NPR_REQUEST_CHECKS_H

#include "objects.h"

/* Refuses a request whose members do not go together, whatever its sets are. */
npr_status npr_check_request(Engine *engine, const npr_request *request);

npr_status npr_check_history(npr_context *context, const npr_request *request);

/* It needs `engine` in scope. */
#define REFUSE_IF(condition, text)                                                                 \
    if (condition) return FAIL(engine, NPR_ERROR_ARGUMENT, text)

#endif

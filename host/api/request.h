/* Checking a search's request. That happens once, and nothing changes the request afterwards. */
#ifndef NPR_REQUEST_H
#define NPR_REQUEST_H

#include "objects.h"

/* Sets the search's request and task, and brings the indexes that those need up to date. With
 * `waits`, the caller's call goes on to wait for the result. */
npr_status npr_take_request(npr_search *search, npr_set *set, const npr_request *given,
                            uint32_t cancels, bool waits);

#endif

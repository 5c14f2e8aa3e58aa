/* One backend or device, ready to find pairs. A zeroed engine is safe to close. */
#ifndef NEARPAIRS_ENGINE_H
#define NEARPAIRS_ENGINE_H

#include "input.h"
#include "opencl/sub_device.h"

#include <jansson.h>

/* Which backend or device an engine uses. */
typedef struct engine_choice {
    const char *named_device; /* From --device; otherwise `device_index` counts, if not empty. */
    char device_index[12];
    npr_backend backend;
    uint32_t cores; /* Of a CPU device; zero means all. */
    npr_method method;
    const char *tuning;
} engine_choice;

typedef struct engine {
    sub_device part;
    npr_context *context;
    npr_set *set;
    npr_search *search;
    npr_device_info info;
    char title[192]; /* For people. */
} engine;

/* What the options ask for. */
engine_choice engine_as_chosen(const options *chosen);

/* Fills `choices`, which has room for MAX_LIST, with the C path and then every device. */
size_t engine_list_all(const options *chosen, engine_choice *choices);

bool engine_open(engine *self, const engine_choice *choice, const options *chosen, failure *why);
void engine_close(engine *self);

/* One frame, from shapes in host memory to pairs. When a chunk callback stops the search, it has
 * filled `why` itself. */
bool engine_run(engine *self, const input_frame *item, const npr_request *request,
                npr_result *result, failure *why);

/* As json_merged, with `backend`, `device`, and `kernels` and `simd`, of which one is null. */
json_t *json_add_device(json_t *object, const npr_device_info *info);

/* Likewise with the platform, the driver, the compute units and the memory. */
json_t *json_add_hardware(json_t *object, const npr_device_info *info);

#endif

/* One backend or device, ready to find pairs. A zeroed engine is safe to close. */
#ifndef NEARPAIRS_ENGINE_H
#define NEARPAIRS_ENGINE_H

#include "device/sub_device.h"
#include "input.h"

#include <jansson.h>

/* Which backend or device an engine uses. */
typedef struct engine_choice {
    const char *named_device; /* From --device; otherwise `device_index` counts, if not empty. */
    char device_index[12];
    npr_backend backend;
    uint32_t cores;   /* Of a CPU device; zero means all. */
    uint32_t threads; /* Of the C path; zero means one. */
    npr_method method;
    const char *tuning;
} engine_choice;

typedef struct engine {
    sub_device part;
    npr_context *context;
    npr_set *set;
    npr_set *against; /* NULL without --against. */
    bool against_is_final;
    npr_shapes against_world; /* The periods that it was indexed with. */
    npr_set_options set_options;
    npr_search *search;
    npr_history *history; /* NULL without --events. */
    npr_device_info info; /* As of the latest update, which may move a context to the C path. */
    char title[192];      /* For people. */
} engine;

/* What the options ask for. With a sweep, a backend that is left open becomes the C path. */
engine_choice engine_as_chosen(const options *chosen);

/* Fails if the options ask for both a sweep and a device. */
bool engine_check_method(const options *chosen, failure *why);

/* Fails if the options ask for both --threads and a device, which would ignore them. */
bool engine_check_threads(const options *chosen, failure *why);

/* As engine_as_chosen, but on the C path. */
engine_choice engine_c_path(const options *chosen);

/* The C path on one thread: what the others are compared with. */
engine_choice engine_reference(const options *chosen);

/* Fills `choices`, which has room for MAX_LIST, with the reference and then every OpenCL device.
 * Those that cannot be used or lack `type` are passed over, with a message. */
size_t engine_list_all(const options *chosen, npr_type type, engine_choice *choices);

/* For a call of the library that failed. */
exit_status engine_exit_status(npr_status status);

/* For the reasons that --skip-invalid covers. `assumed_columns` is the frame's. */
void engine_explain_invalid(npr_invalid_reason reason, const char *assumed_columns, failure *why);

bool engine_open(engine *self, const engine_choice *choice, const options *chosen, failure *why);

/* As engine_open, for options that leave the backend open. It takes the C path if the input's first
 * frame is so small that a GPU would take longer to start than it could save. */
bool engine_open_for(engine *self, const input_frame *first, const options *chosen, failure *why);

static inline bool engine_is_left_open(const engine_choice *choice)
{
    return choice->backend == NPR_BACKEND_AUTO && !choice->named_device;
}

void engine_close(engine *self);

/* Makes the next frame a first frame, for --events and --margin. */
bool engine_forget(engine *self, failure *why);

/* A request with the engine's second set and history. Events need stored pairs, so with a history
 * NPR_OUTPUT_COUNT and NPR_OUTPUT_CHUNKS give way to NPR_OUTPUT_GROW. */
npr_request engine_request(const engine *self, npr_output output_kind);

/* One frame, from shapes in host memory to pairs. A second file of one frame is indexed only once.
 * When a chunk callback stops the search, it has filled `why` itself. */
bool engine_run(engine *self, const input_frame *item, const npr_request *request,
                npr_result *result, failure *why);

/* engine_run in parts, neither of which waits for a device. */
bool engine_submit(engine *self, const input_frame *item, const npr_request *request, failure *why);
bool engine_poll(engine *self, const input_frame *item, npr_result *result, bool *is_pending,
                 failure *why);

/* As json_merged, with `backend` and `device`, and with `kernels` for a device and `simd` and
 * `threads` for the C path, which are otherwise null. */
json_t *json_add_device(json_t *object, const npr_device_info *info);

/* Likewise with the platform, the driver, the compute units and the memory. */
json_t *json_add_hardware(json_t *object, const npr_device_info *info);

/* Likewise with `method`: the one that the search used. */
json_t *json_add_method(json_t *object, npr_method method);

/* Likewise with `type` and `periodic`, and with `images` if they are all. */
json_t *json_add_world(json_t *object, const input_frame *item);

/* Likewise with `began` and `ended`, if --events is given. */
json_t *json_add_events(json_t *object, const options *chosen, uint64_t began, uint64_t ended);

/* Likewise with `within_margin`, if --margin is given. */
json_t *json_add_margin(json_t *object, const options *chosen, bool within_margin);

/* Likewise with `against` and `against_entities`, if there is a second file. */
json_t *json_add_against(json_t *object, const input_frame *item);

#endif

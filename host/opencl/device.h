/* An open device, and the chain of calls on its queue.
 *
 * A chain keeps its first error and skips what follows, so a stage lists its launches and nothing
 * else. npr_end_chain reports the error once. */
#ifndef NPR_DEVICE_H
#define NPR_DEVICE_H

#include "core/engine.h"
#include "loader.h"

#define MAX_KERNELS 16
#define MAX_TIMED 96

/* The kernels of one form, built when a set first has that form. */
typedef struct {
    cl_program program;
    cl_kernel kernels[MAX_KERNELS];
} Program;

/* A queued command whose time goes to a stage. */
typedef struct {
    cl_event event;
    Workspace *work; /* NULL if the time is no longer wanted. */
    npr_stage stage;
} Timed;

typedef struct {
    OpenCL cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *build_options; /* The caller's. */
    Program programs[FORM_COUNT];

    cl_int error;
    const char *failed_call;
    bool is_lost;
    bool is_busy; /* Some command may not have finished. */
    Timed timed[MAX_TIMED];
    uint32_t timed_count;
} Device;

/* What the launches of one backend call share. */
typedef struct {
    Device *device;
    const Tuning *tuning;
    Workspace *work;
    npr_stage stage;
} Chain;

typedef struct {
    size_t size;
    const void *value;
} Argument;

#define VALUE(variable)                                                                            \
    {                                                                                              \
        sizeof(variable), &(variable)                                                              \
    }
#define BUFFER(buffer)                                                                             \
    {                                                                                              \
        sizeof(cl_mem), &(buffer)->handle                                                          \
    }
#define ARRAY(chain, name) BUFFER(&(chain)->work->arrays[ARRAY_##name])

/* Runs `groups` work-groups of a kernel of the workspace's form. */
#define LAUNCH(chain, kernel, groups, ...)                                                         \
    npr_launch(chain, kernel, groups, (const Argument[]){__VA_ARGS__, {0, NULL}})

void npr_launch(const Chain *chain, int kernel, uint64_t groups, const Argument *arguments);

/* `from` stays in use until the next wait. */
void npr_write(const Chain *chain, const Buffer *to, size_t offset, size_t bytes, const void *from);

/* Also waits. */
void npr_read(const Chain *chain, const Buffer *from, size_t bytes, void *to);

/* Waits for every queued command, and adds up their times. */
void npr_wait(Device *device);

/* Drops the times still due to a workspace. */
void npr_forget_times(Device *device, const Workspace *work);

/* Keeps the chain's first error. True if there has been none. */
bool npr_check(Device *device, const char *call, cl_int error);

/* Calls an OpenCL function that returns its error, unless the chain has failed. */
#define CALL(device, function, ...)                                                                \
    ((device)->error == CL_SUCCESS &&                                                              \
     npr_check(device, #function, (device)->cl.function(__VA_ARGS__)))

/* After an error, the queue is empty or the device is lost. */
npr_status npr_end_chain(Engine *engine);

#endif

/* An open device, and the chain of calls on its queue.
 *
 * A chain keeps its first error and skips what follows, so a stage lists its launches and nothing
 * else. npr_end_chain reports the error once. */
#ifndef NPR_DEVICE_H
#define NPR_DEVICE_H

#include "runtime/runtime.h"
#include "loader.h"

#define MAX_KERNELS 16 /* In one program. */
#define MAX_TIMED 512  /* Commands in flight beyond these go untimed. */
#define MAX_RETIRED 64
#define LEAST_GROUP_SIZE 64 /* Of the gpu profile. */

/* A profile has four programs, each built when it is first needed: one for all forms, and three for
 * each form. A kernel's number is its place in its program, after that program's first number. */
typedef enum {
    PROGRAM_COMMON,
    PROGRAM_INDEX,
    PROGRAM_ROWS,
    PROGRAM_BVH,
    PROGRAM_KINDS
} ProgramKind;

enum {
    FIRST_COMMON_KERNEL = PROGRAM_COMMON * MAX_KERNELS,
    FIRST_INDEX_KERNEL = PROGRAM_INDEX * MAX_KERNELS,
    FIRST_ROW_KERNEL = PROGRAM_ROWS * MAX_KERNELS,
    FIRST_BVH_KERNEL = PROGRAM_BVH * MAX_KERNELS,
    KERNEL_NUMBERS = PROGRAM_KINDS * MAX_KERNELS
};

typedef struct {
    cl_program program;
    cl_kernel kernels[MAX_KERNELS];
} Program;

/* A queued command whose time goes to a stage. */
typedef struct {
    cl_event event;
    double *stage_ms; /* NULL if the time is no longer wanted. */
    npr_stage stage;
    uint64_t command;
} Timed;

/* Host memory of a released buffer, which earlier commands may still use. */
typedef struct {
    void *memory;
    uint64_t bytes, command;
} Retired;

typedef struct {
    OpenCL cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *build_options; /* The caller's. */
    Program programs[PROGRAM_KINDS][VARIANT_COUNT];
    size_t largest_group; /* That every kernel so far can run in. */

    Buffer cancels;                 /* Over the engine's count of them: see cancels.h. */
    uint32_t cancels_sent;          /* The count when it was last written to that buffer, */
    cl_command_queue cancels_queue; /* by this queue, which is NULL until then. */

    cl_int error;
    const char *failed_call;
    bool is_lost;

    uint64_t commands; /* Numbers fences, and the entries of these two lists, in queue order. */
    Timed timed[MAX_TIMED];
    uint32_t timed_count;
    Retired retired[MAX_RETIRED];
    uint32_t retired_count;
} Device;

static inline Program *program_of(Device *device, ProgramKind kind, KernelVariant variant)
{
    return &device->programs[kind][kind == PROGRAM_COMMON ? 0 : variant];
}

/* What the launches of one backend call share. */
typedef struct {
    Device *device;
    const Tuning *tuning;
    KernelVariant variant;
    Index *index;  /* The set that is being built, if any. */
    double *stage_ms; /* May be NULL. */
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
#define ARRAY(chain, name) BUFFER(&(chain)->index->arrays[ARRAY_##name])
#define CANCELS(chain) BUFFER(&(chain)->device->cancels)

/* Runs `groups` work-groups of a kernel of the chain's form. */
#define LAUNCH(chain, kernel, groups, ...)                                                         \
    npr_launch(chain, kernel, groups, (const Argument[]){__VA_ARGS__, {0, NULL}})

void npr_launch(const Chain *chain, int kernel, uint64_t groups, const Argument *arguments);

/* `from` stays in use until the next fence is reached, as does `to` below. */
void npr_write(const Chain *chain, const Buffer *to, size_t offset, size_t bytes, const void *from);

void npr_read(const Chain *chain, const Buffer *from, size_t offset, size_t bytes, void *to);

/* Adds up the times of the first `commands`, which are over. */
void npr_collect_times(Device *device, uint64_t commands);

/* Drops the times still due to some stages. */
void npr_forget_times(Device *device, const double *stage_ms);

/* Keeps the chain's first error. True if there has been none. */
bool npr_check(Device *device, const char *call, cl_int error);

/* Calls an OpenCL function that returns its error, unless the chain has failed. */
#define CALL(device, function, ...)                                                                \
    ((device)->error == CL_SUCCESS &&                                                              \
     npr_check(device, #function, (device)->cl.function(__VA_ARGS__)))

/* After an error, the queue is empty or the device is lost. */
npr_status npr_end_chain(Engine *engine);

#endif

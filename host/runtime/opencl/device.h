/* An open device, and the chain of calls on its queue.
 *
 * A chain keeps its first error and skips what follows, so a stage lists its launches and nothing
 * else. npr_end_chain reports the error once. */
#ifndef NPR_DEVICE_H
#define NPR_DEVICE_H

#include "loader.h"
#include "runtime/kernel_table.h"
#include "runtime/program_cache.h"

#define MAX_RETIRED 64
#define LEAST_GROUP_SIZE 64 /* Of the gpu profile. */

typedef struct {
    cl_program program;
    cl_kernel kernels[DEVICE_KERNEL_COUNT]; /* NULL for those of other programs. */
    bool may_idle, has_idled;               /* See idle_launches.h. */
} Program;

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
    bool is_prepared;     /* The caller has prepared some feature. */
    ProgramCache cache;

    cl_mem cancels;                 /* Over the engine's count of them: see cancels.h. */
    uint32_t cancels_sent;          /* The count when it was last written to that buffer, */
    cl_command_queue cancels_queue; /* by this queue, which is NULL until then. */

    cl_int error;
    const char *failed_call;
    bool is_lost;

    TimedCommands timed;
    Retired retired[MAX_RETIRED];
    uint32_t retired_count;
} Device;

static inline Program *program_of(Device *device, ProgramKind kind, KernelVariant variant)
{
    return &device->programs[kind][kind == PROGRAM_COMMON ? 0 : variant];
}

/* For npr_collect_times. */
double npr_time_of_command(void *given, const TimedCommand *timed);

/* Keeps the chain's first error. True if there has been none. */
bool npr_check(Device *device, const char *call, cl_int error);

/* Calls an OpenCL function that returns its error, unless the chain has failed. */
#define CALL(device, function, ...)                                                                \
    ((device)->error == CL_SUCCESS &&                                                              \
     npr_check(device, #function, (device)->cl.function(__VA_ARGS__)))

/* These are the functions of Runtime, in runtime/runtime.h. */
void npr_launch(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments);
void npr_write(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
               const void *from);
void npr_read(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes, void *to);
npr_status npr_flush(Engine *engine);
npr_status npr_end_chain(Engine *engine);

#endif

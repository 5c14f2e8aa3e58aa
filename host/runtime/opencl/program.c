#include "program.h"

#include "base/numbers.h"
#include "binaries.h"
#include "idle_launches.h"
#include "runtime/device_programs.h"
#include "runtime/kernel_table.h"
#include "runtime/memory.h"

#include <stdio.h>
#include <string.h>

#define DEFINES_BYTES 512
/* Drivers may state this limit for kernels that in fact run in larger groups. */
#define USUAL_GROUP_LIMIT 256

/* A driver may add options of its own, as from an environment variable. */
#define NO_FAST_MATH                                                                               \
    "\n#ifdef __FAST_RELAXED_MATH__\n#error the driver adds fast math, which gives wrong "         \
    "pairs\n#endif\n"

void npr_release_program(Device *device, Program *program)
{
    for (int k = 0; k < DEVICE_KERNEL_COUNT; k++) {
        if (program->kernels[k]) device->cl.clReleaseKernel(program->kernels[k]);
    }
    if (program->program) device->cl.clReleaseProgram(program->program);
    *program = (Program){0};
}

static void write_options(char *options, size_t size, const Engine *engine, KernelVariant variant)
{
    const Device *device = engine->device;
    const Defines defines = npr_defines_for(&engine->tuning, variant);
    int length = snprintf(options, size, "-cl-std=CL1.2 -w %s",
                          wants_idle_launches(engine) ? "-DIDLE_LAUNCHES " : "");
    for (int k = 0; k < defines.count; k++)
        length += snprintf(options + length, size - (size_t)length, "%s ", defines.options[k]);
    snprintf(options + length, size - (size_t)length, "%s", device->build_options);
}

/* A driver gives its log whole or not at all. The message keeps the beginning. */
static void append_log(Engine *engine, cl_program program)
{
    const Device *device = engine->device;
    size_t size = 0;
    device->cl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = size > 1 ? npr_allocate(engine, size) : NULL;
    if (log && device->cl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size,
                                                log, NULL) == CL_SUCCESS) {
        size_t length = strlen(engine->message.text);
        snprintf(engine->message.text + length, sizeof engine->message.text - length,
                 ". The compiler's log:\n%s", log);
    }
    npr_release(engine, log, size);
}

static cl_int create_kernels(const Engine *engine, ProgramKind kind, Program *program)
{
    const Device *device = engine->device;
    const bool is_gpu = engine->tuning.profile == PROFILE_GPU;
    cl_int error = CL_SUCCESS;
    for (int k = 0; error == CL_SUCCESS && k < DEVICE_KERNEL_COUNT; k++) {
        const KernelInfo *info = &npr_kernel_table[k];
        if (info->program == kind && (is_gpu ? info->in_gpu_profile : info->in_cpu_profile))
            program->kernels[k] = device->cl.clCreateKernel(program->program, info->name, &error);
    }
    return error;
}

static void compile(Engine *engine, ProgramKind kind, const char *options, Program *program)
{
    Device *device = engine->device;
    const char *texts[] = {npr_source_of(engine->tuning.profile, kind), NO_FAST_MATH};
    cl_int error = CL_SUCCESS;
    program->program =
        device->cl.clCreateProgramWithSource(device->context, LENGTH(texts), texts, NULL, &error);
    npr_check(device, "clCreateProgramWithSource", error);
    if (CALL(device, clBuildProgram, program->program, 1, &device->id, options, NULL, NULL))
        npr_check(device, "clCreateKernel", create_kernels(engine, kind, program));
}

static bool load(Engine *engine, ProgramKind kind, CacheEntry entry, const char *options,
                 Program *program)
{
    program->program = npr_load_program(engine, entry, options);
    if (program->program && create_kernels(engine, kind, program) == CL_SUCCESS) return true;
    npr_release_program(engine->device, program);
    return false;
}

/* A kernel that needs many registers may be limited to smaller groups than its device is. */
static npr_status note_group_limit(Engine *engine, const Program *program)
{
    Device *device = engine->device;
    if (engine->tuning.profile != PROFILE_GPU) return NPR_OK;
    for (int k = 0; k < DEVICE_KERNEL_COUNT; k++) {
        if (!program->kernels[k]) continue;
        size_t limit = SIZE_MAX;
        device->cl.clGetKernelWorkGroupInfo(program->kernels[k], device->id,
                                            CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
        if (limit < LEAST_GROUP_SIZE) {
            return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                        "the gpu kernels need work-groups of %d, and this device runs one of them "
                        "in at most %zu, so ask for the cpu kernels or the C path",
                        LEAST_GROUP_SIZE, limit);
        }
        if (limit < USUAL_GROUP_LIMIT)
            device->largest_group = (size_t)smaller(limit, device->largest_group);
    }
    return NPR_OK;
}

/* A binary has only the machine code that the driver has made so far. */
static npr_status store(Engine *engine, CacheEntry entry, Program *program)
{
    const Device *device = engine->device;
    const bool is_final = engine->tuning.group_size <= device->largest_group;
    if (!is_final || !npr_can_store(entry)) return NPR_OK;
    npr_launch_idly(engine, program);
    TRY(npr_end_chain(engine));
    npr_store_program(engine, entry, program->program);
    return NPR_OK;
}

static npr_status build(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    Device *device = engine->device;
    Program *program = program_of(device, kind, variant);
    size_t size = DEFINES_BYTES + strlen(device->build_options);
    char *options = npr_allocate(engine, size);
    if (!options) return NPR_ERROR_MEMORY;
    write_options(options, size, engine, variant);
    const CacheEntry entry =
        npr_cache_entry(engine, &device->cache, kind, &(const char *){options}, 1, 0);
    const bool is_cached = load(engine, kind, entry, options, program);
    if (!is_cached) compile(engine, kind, options, program);
    program->may_idle = wants_idle_launches(engine);
    npr_release(engine, options, size);

    npr_status status = npr_end_chain(engine);
    if (status == NPR_OK)
        status = note_group_limit(engine, program);
    else if (program->program)
        append_log(engine, program->program);
    if (status == NPR_OK && !is_cached) status = store(engine, entry, program);
    if (status != NPR_OK) npr_release_program(device, program);
    return status;
}

static npr_status build_once(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    if (program_of(engine->device, kind, variant)->program) return NPR_OK;
    npr_status status = build(engine, kind, variant);
    if (status != NPR_ERROR_DEVICE || !engine->tuning.warp_ptx) return status;
    engine->tuning.warp_ptx = false; /* Inline PTX is outside the standard, and only a speed-up. */
    return build(engine, kind, variant);
}

/* Programs work together only at one group size, so all that are there are built again. Indexes do
 * not depend on it, and no buffer needs to grow. */
static npr_status shrink_groups(Engine *engine)
{
    Device *device = engine->device;
    while (engine->tuning.group_size > device->largest_group) engine->tuning.group_size /= 2;
    npr_status status = NPR_OK;
    for (ProgramKind kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (KernelVariant variant = 0; variant < VARIANT_COUNT; variant++) {
            Program *program = &device->programs[kind][variant];
            if (!program->program) continue;
            npr_release_program(device, program);
            if (status == NPR_OK) status = build_once(engine, kind, variant);
        }
    }
    return status;
}

static npr_status build_to_fit(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    const Device *device = engine->device;
    TRY(build_once(engine, kind, variant));
    while (engine->tuning.group_size > device->largest_group) TRY(shrink_groups(engine));
    return NPR_OK;
}

npr_status npr_build_program(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    TRY(build_to_fit(engine, kind, variant));
    return build_to_fit(engine, PROGRAM_COMMON, 0);
}

/* Commands that are queued keep their kernels, so a program can be replaced at any time. */
npr_status npr_build_program_fully(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    Device *device = engine->device;
    Program *programs[2] = {program_of(device, kind, variant),
                            program_of(device, PROGRAM_COMMON, 0)};
    device->is_prepared = true;
    for (size_t k = 0; k < 2; k++) {
        if (wants_idle_launches(engine) && !programs[k]->may_idle)
            npr_release_program(device, programs[k]);
    }
    TRY(npr_build_program(engine, kind, variant));
    for (size_t k = 0; k < 2; k++) npr_launch_idly(engine, programs[k]);
    return npr_end_chain(engine);
}

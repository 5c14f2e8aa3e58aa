/* Building a profile's kernels for one form, with the tuning values as defines. */
#include "profile.h"

#include "core/memory.h"

#include <stdio.h>
#include <string.h>

#define DEFINES_BYTES 512

void npr_release_program(Device *device, Program *program)
{
    for (int k = 0; k < MAX_KERNELS; k++) {
        if (program->kernels[k]) device->cl.clReleaseKernel(program->kernels[k]);
    }
    if (program->program) device->cl.clReleaseProgram(program->program);
    *program = (Program){0};
}

static void write_options(char *options, size_t size, const Engine *engine, Form form)
{
    const Device *device = engine->device;
    const Tuning *tuning = &engine->tuning;
    int length = snprintf(options, DEFINES_BYTES,
                          "-cl-std=CL1.2 -w -DDIMS=%u -DBOXES=%d -DFLOAT64=%d -DANY_SPACE=%d ",
                          (unsigned)dims_of(form), is_boxes(form), (form & FORM_FLOAT64) != 0,
                          (form & FORM_IN_SPACE) != 0);
    if (tuning->profile == PROFILE_GPU) {
        length += snprintf(options + length, DEFINES_BYTES - (size_t)length,
                           "-DGROUP_SIZE=%u -DSORT_ITEMS=%u -DGATHER_ITEMS=%u -DHIT_SLOTS=%u "
                           "-DSOLO_TESTS=%u -DWARP_PTX=%u ",
                           tuning->group_size, tuning->sort_items, tuning->gather_items,
                           tuning->hit_slots, tuning->solo_tests, tuning->warp_ptx);
    } else {
        length += snprintf(options + length, DEFINES_BYTES - (size_t)length, "-DSCAN_SHARE=%u ",
                           tuning->scan_share);
    }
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
        size_t length = strlen(engine->message);
        snprintf(engine->message + length, sizeof engine->message - length,
                 ". The compiler's log:\n%s", log);
    }
    npr_release(engine, log, size);
}

static void compile(Device *device, const KernelProfile *profile, ProgramKind kind,
                    const char *options, Program *program)
{
    cl_int error = CL_SUCCESS;
    const char *source = (const char *)profile->sources[kind];
    const char *const *names = profile->kernel_names + (size_t)kind * MAX_KERNELS;
    program->program =
        device->cl.clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    npr_check(device, "clCreateProgramWithSource", error);
    bool sound =
        CALL(device, clBuildProgram, program->program, 1, &device->id, options, NULL, NULL);
    for (int k = 0; sound && k < MAX_KERNELS && names[k]; k++) {
        program->kernels[k] = device->cl.clCreateKernel(program->program, names[k], &error);
        sound = npr_check(device, "clCreateKernel", error);
    }
}

static npr_status build(Engine *engine, const KernelProfile *profile, ProgramKind kind, Form form)
{
    Device *device = engine->device;
    Program *program = program_of(device, kind, form);
    size_t size = DEFINES_BYTES + strlen(device->build_options);
    char *options = npr_allocate(engine, size);
    if (!options) return NPR_ERROR_MEMORY;
    write_options(options, size, engine, form);
    compile(device, profile, kind, options, program);
    npr_release(engine, options, size);

    npr_status status = npr_end_chain(engine);
    if (status == NPR_OK) return NPR_OK;
    if (program->program) append_log(engine, program->program);
    npr_release_program(device, program);
    return status;
}

static npr_status build_once(Engine *engine, const KernelProfile *profile, ProgramKind kind,
                             Form form)
{
    if (program_of(engine->device, kind, form)->program) return NPR_OK;
    npr_status status = build(engine, profile, kind, form);
    if (status != NPR_ERROR_DEVICE || !engine->tuning.warp_ptx) return status;
    engine->tuning.warp_ptx = false; /* Inline PTX is outside the standard, and only a speed-up. */
    return build(engine, profile, kind, form);
}

npr_status npr_build_program(Engine *engine, ProgramKind kind, Form form)
{
    TRY(build_once(engine, npr_profile_of(engine), kind, form));
    return build_once(engine, npr_profile_of(engine), PROGRAM_COMMON, 0);
}

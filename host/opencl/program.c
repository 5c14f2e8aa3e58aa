/* Building a profile's kernels for one form, with the tuning values as defines. */
#include "profile.h"

#include "core/memory.h"
#include "rows.h"

#include <stdio.h>
#include <string.h>

#define DEFINES_BYTES 512

/* One of a form's programs. */
typedef struct {
    const unsigned char *source;
    const char *const *kernel_names;
    cl_program *program;
    cl_kernel *kernels;
} Unit;

static void release_unit(Device *device, cl_program *program, cl_kernel *kernels, int count)
{
    for (int k = 0; k < count; k++) {
        if (kernels[k]) device->cl.clReleaseKernel(kernels[k]);
        kernels[k] = NULL;
    }
    if (*program) device->cl.clReleaseProgram(*program);
    *program = NULL;
}

void npr_release_program(Device *device, Program *program)
{
    release_unit(device, &program->index, program->kernels, FIRST_ROW_KERNEL);
    release_unit(device, &program->rows, program->kernels + FIRST_ROW_KERNEL,
                 MAX_KERNELS - FIRST_ROW_KERNEL);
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

/* Returns how many kernels it tried to create. */
static int compile(Device *device, Unit unit, const char *options)
{
    cl_int error = CL_SUCCESS;
    const char *source = (const char *)unit.source;
    *unit.program = device->cl.clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    npr_check(device, "clCreateProgramWithSource", error);
    bool sound = CALL(device, clBuildProgram, *unit.program, 1, &device->id, options, NULL, NULL);
    int count = 0;
    for (; sound && unit.kernel_names[count]; count++) {
        unit.kernels[count] =
            device->cl.clCreateKernel(*unit.program, unit.kernel_names[count], &error);
        sound = npr_check(device, "clCreateKernel", error);
    }
    return count;
}

static npr_status build(Engine *engine, Unit unit, Form form)
{
    Device *device = engine->device;
    size_t size = DEFINES_BYTES + strlen(device->build_options);
    char *options = npr_allocate(engine, size);
    if (!options) return NPR_ERROR_MEMORY;
    write_options(options, size, engine, form);
    const int kernels = compile(device, unit, options);
    npr_release(engine, options, size);

    npr_status status = npr_end_chain(engine);
    if (status == NPR_OK) return NPR_OK;
    if (*unit.program) append_log(engine, *unit.program);
    release_unit(device, unit.program, unit.kernels, kernels);
    return status;
}

static npr_status build_once(Engine *engine, Unit unit, Form form)
{
    if (*unit.program) return NPR_OK;
    npr_status status = build(engine, unit, form);
    if (status != NPR_ERROR_DEVICE || !engine->tuning.warp_ptx) return status;
    engine->tuning.warp_ptx = false; /* Inline PTX is outside the standard, and only a speed-up. */
    return build(engine, unit, form);
}

npr_status npr_build_program(Engine *engine, const KernelProfile *profile, Form form)
{
    Program *program = &((Device *)engine->device)->programs[form];
    return build_once(
        engine,
        (Unit){profile->index_source, profile->kernel_names, &program->index, program->kernels},
        form);
}

npr_status npr_build_rows_program(Engine *engine, const KernelProfile *profile, Form form)
{
    Program *program = &((Device *)engine->device)->programs[form];
    return build_once(engine,
                      (Unit){profile->rows_source, npr_row_kernel_names, &program->rows,
                             program->kernels + FIRST_ROW_KERNEL},
                      form);
}

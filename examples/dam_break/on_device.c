/* An SPH dam break on an OpenCL device. The water stays there, and the program's own kernels loop
 * over neighbours straight from the index: there is no search, and no list. The host reads the
 * particles back only to report on them. */
#include "experiment.h"

#include <nearpairs_cl.h>

#include <stdio.h>
#include <stdlib.h>

extern const unsigned char dam_break_kernels[]; /* The text of kernels.cl, with physics.h in it. */

static npr_context *context;

static void check(npr_status status)
{
    if (status == NPR_OK) return;
    fprintf(stderr, "%s\n", npr_message(context));
    exit(EXIT_FAILURE);
}

static void check_cl(cl_int error)
{
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", error);
    exit(EXIT_FAILURE);
}

static cl_mem upload(cl_context cl, void *data, size_t bytes)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, bytes, data, &error);
    check_cl(error);
    return buffer;
}

static cl_program build(cl_context cl, const npr_cl_source *source)
{
    cl_int error;
    const char *texts[] = {source->text, (const char *)dam_break_kernels};
    cl_program program = clCreateProgramWithSource(cl, 2, texts, NULL, &error);
    check_cl(error);
    check_cl(clBuildProgram(program, 0, NULL, source->options, NULL, NULL));
    return program;
}

static cl_kernel kernel_on(cl_program program, const char *name, cl_uint count,
                           const cl_mem *buffers)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    check_cl(error);
    for (cl_uint k = 0; k < count; k++)
        check_cl(clSetKernelArg(kernel, k, sizeof(cl_mem), &buffers[k]));
    return kernel;
}

static void launch(cl_kernel kernel)
{
    const size_t items = PARTICLES;
    check_cl(clEnqueueNDRangeKernel(npr_cl_queue(context), kernel, 1, NULL, &items, NULL, 0, NULL,
                                    NULL));
}

int main(void)
{
    const npr_context_options on_opencl = {.size = sizeof on_opencl, .backend = NPR_BACKEND_OPENCL};
    const npr_set_options options = {.size = sizeof options, .method = NPR_METHOD_GRID};
    npr_set *set;
    check(npr_context_create(&on_opencl, &context));
    check(npr_set_create(context, &options, &set));
    cl_command_queue queue = npr_cl_queue(context);
    cl_context cl;
    check_cl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &cl, NULL));

    static particle water[PARTICLES];
    static point accelerations[PARTICLES];
    fill_column(water);
    const cl_mem buffers[] = {upload(cl, water, sizeof water),
                              upload(cl, accelerations, sizeof accelerations),
                              upload(cl, &(float){SUPPORT / 2}, sizeof(float))};
    const npr_shapes shapes = {.size = sizeof shapes,
                               .count = PARTICLES,
                               .dims = 2,
                               .centres = {{.buffer = buffers[0], .stride = sizeof(particle)}},
                               .radii = {.buffer = buffers[2]},
                               .one_radius = true};

    /* The source depends on the kind of shapes, so an update comes first. */
    npr_cl_source source = {.size = sizeof source};
    check(npr_set_update(set, &shapes));
    check(npr_cl_neighbour_source(set, &source));
    cl_program program = build(cl, &source);
    cl_kernel move = kernel_on(program, "move", 2, buffers);
    cl_kernel sum_densities = kernel_on(program, "sum_densities", 1, buffers);
    cl_kernel sum_accelerations = kernel_on(program, "sum_accelerations", 2, buffers);

    bool is_sound = true;
    for (int step = 1; step <= STEPS && is_sound; step++) {
        launch(move);
        check(npr_set_update(set, &shapes));
        /* The index's parameters follow each kernel's own buffers. */
        check(npr_cl_bind_index(set, &source, sum_densities, &(cl_uint){1}));
        check(npr_cl_bind_index(set, &source, sum_accelerations, &(cl_uint){2}));
        launch(sum_densities);
        launch(sum_accelerations);
        if (step % STEPS_PER_REPORT == 0) {
            check_cl(clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof water, water, 0,
                                         NULL, NULL));
            is_sound = report(water, step);
        }
    }

    clReleaseKernel(move);
    clReleaseKernel(sum_densities);
    clReleaseKernel(sum_accelerations);
    clReleaseProgram(program);
    for (int k = 0; k < 3; k++) clReleaseMemObject(buffers[k]);
    npr_context_destroy(context);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "own_kernels.h"

#include "with_cuda.h"
#include "with_opencl.h"

#include "../../host/runtime/cuda/libraries.h"

#include <stdio.h>

#define expect_cl(call) ck_assert_int_eq(call, CL_SUCCESS)

enum { GROUP = 64, LOG_BYTES = 1 << 16 };

struct own_kernel {
    npr_cl_source cl_source;
    cl_kernel kernel;
    npr_cuda_source cuda_source;
    CUmodule module;
    CUfunction function;
};

static char compiler_log[LOG_BYTES];

npr_status ask_for_source(npr_set *set)
{
    if (on_cuda())
        return npr_cuda_neighbour_source(set, &(npr_cuda_source){.size = sizeof(npr_cuda_source)});
    return npr_cl_neighbour_source(set, &(npr_cl_source){.size = sizeof(npr_cl_source)});
}

static void build_with_opencl(const finder *f, const char *text, own_kernel *own)
{
    own->cl_source.size = sizeof own->cl_source;
    expect_status(f->context, npr_cl_neighbour_source(f->set, &own->cl_source), NPR_OK);
    const char *texts[] = {own->cl_source.text,
                           "#define KERNEL __kernel\n#define GLOBAL __global\n"
                           "#define WORKER get_global_id(0)\n",
                           text};
    char options[256];
    snprintf(options, sizeof options, "%s -DDIMS=7 -DRADIUS=0.5f", own->cl_source.options);
    cl_command_queue queue = npr_cl_queue(f->context);
    cl_device_id id = NULL;
    expect_cl(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    cl_program program =
        clCreateProgramWithSource(context_of(queue), LENGTH(texts), texts, NULL, NULL);
    const cl_int error = clBuildProgram(program, 1, &id, options, NULL, NULL);
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, LOG_BYTES, compiler_log, NULL);
    ck_assert_msg(error == CL_SUCCESS, "%.1500s", compiler_log);
    own->kernel = clCreateKernel(program, "visit", NULL);
    expect_cl(clReleaseProgram(program));
}

static void build_with_nvrtc(const finder *f, const char *text, own_kernel *own)
{
    npr_cuda_source *source = &own->cuda_source;
    source->size = sizeof *source;
    expect_status(f->context, npr_cuda_neighbour_source(f->set, source), NPR_OK);
    const size_t size = strlen(source->text) + strlen(text) + 256;
    char *whole = zeroed_array(size, 1);
    snprintf(whole, size,
             "%s#define KERNEL extern \"C\" __global__\n#define GLOBAL\n"
             "#define WORKER (blockIdx.x * %d + threadIdx.x)\n%s",
             source->text, GROUP, text);
    const char *options[16] = {"-arch=compute_75", "-DDIMS=7", "-DRADIUS=0.5f"};
    for (int k = 0; k < source->option_count; k++) options[3 + k] = source->options[k];

    Driver cu;
    Nvrtc nvrtc;
    ck_assert(!npr_load_driver(&cu) && !npr_load_nvrtc(&cu, 75, &nvrtc));
    nvrtcProgram program = NULL;
    size_t bytes = 0;
    nvrtc.nvrtcCreateProgram(&program, whole, "own.cu", 0, NULL, NULL);
    const nvrtcResult error = nvrtc.nvrtcCompileProgram(program, 3 + source->option_count, options);
    nvrtc.nvrtcGetProgramLogSize(program, &bytes);
    if (bytes <= LOG_BYTES) nvrtc.nvrtcGetProgramLog(program, compiler_log);
    ck_assert_msg(error == NVRTC_SUCCESS, "%.1500s", compiler_log);
    nvrtc.nvrtcGetPTXSize(program, &bytes);
    char *ptx = zeroed_array(bytes, 1);
    nvrtc.nvrtcGetPTX(program, ptx);
    nvrtc.nvrtcDestroyProgram(&program);
    enter(f->context);
    CU(cuModuleLoadData, &own->module, ptx);
    CU(cuModuleGetFunction, &own->function, own->module, "visit");
    leave();
    free(ptx);
    free(whole);
}

own_kernel *build_own_kernel(const finder *f, const char *text)
{
    own_kernel *own = zeroed_array(1, sizeof *own);
    (on_cuda() ? build_with_nvrtc : build_with_opencl)(f, text, own);
    return own;
}

npr_status bind_own_kernel(const finder *f, own_kernel *own, uint32_t *argument)
{
    return npr_cl_bind_index(f->set, &own->cl_source, own->kernel, argument);
}

npr_status launch_own_kernel(const finder *f, own_kernel *own, void *buffer, uint32_t workers)
{
    const uint32_t groups = workers / GROUP + 1;
    npr_cuda_index index;
    const npr_status status = on_cuda() ? npr_cuda_bind_index(f->set, &own->cuda_source, &index)
                                        : bind_own_kernel(f, own, &(uint32_t){1});
    if (status != NPR_OK) return status;
    if (on_cuda()) {
        CUstream stream = enter(f->context);
        void *arguments[] = {&buffer, &index};
        CU(cuLaunchKernel, own->function, groups, 1, 1, GROUP, 1, 1, 0, stream, arguments, NULL);
        leave();
        return status;
    }
    expect_cl(clSetKernelArg(own->kernel, 0, sizeof buffer, &buffer));
    expect_cl(clEnqueueNDRangeKernel(npr_cl_queue(f->context), own->kernel, 1, NULL,
                                     &(size_t){(size_t)groups * GROUP}, &(size_t){GROUP}, 0, NULL,
                                     NULL));
    return status;
}

void free_own_kernel(const finder *f, own_kernel *own)
{
    if (on_cuda()) {
        enter(f->context);
        CU(cuModuleUnload, own->module);
        leave();
    } else {
        expect_cl(clReleaseKernel(own->kernel));
    }
    free(own);
}

void *writable_buffer(npr_context *context, const void *from, size_t bytes)
{
    void *buffer = on_cuda() ? device()->allocate(context, bytes)
                             : clCreateBuffer(context_of(npr_cl_queue(context)), CL_MEM_READ_WRITE,
                                              bytes, NULL, NULL);
    device()->write(context, buffer, 0, from, bytes);
    return buffer;
}

void read_buffer(npr_context *context, void *buffer, void *to, size_t bytes)
{
    if (on_cuda())
        device()->read(&(device_output){.context = context}, buffer, to, bytes);
    else
        expect_cl(clEnqueueReadBuffer(npr_cl_queue(context), buffer, CL_TRUE, 0, bytes, to, 0, NULL,
                                      NULL));
}

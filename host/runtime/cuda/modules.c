/* Compiling the gpu profile's programs with NVRTC, and loading them. */
#include "gpu.h"

#include "base/numbers.h"
#include "runtime/device_programs.h"
#include "runtime/kernel_table.h"
#include "runtime/memory.h"

#include <stdio.h>

#define MAX_ARCHITECTURES 64

/* The newest that this NVRTC knows and the GPU can run, or zero. */
static nvrtcResult find_architecture(const Gpu *gpu, int *best)
{
    int known[MAX_ARCHITECTURES];
    int count = 0;
    *best = 0;
    nvrtcResult error = gpu->nvrtc.nvrtcGetNumSupportedArchs(&count);
    if (error != NVRTC_SUCCESS || count > MAX_ARCHITECTURES) return error;
    error = gpu->nvrtc.nvrtcGetSupportedArchs(known);
    for (int k = 0; k < count && error == NVRTC_SUCCESS; k++) {
        if (known[k] <= gpu->capability && known[k] > *best) *best = known[k];
    }
    return error;
}

static npr_status refuse_program(Engine *engine, nvrtcProgram program, nvrtcResult error)
{
    const Gpu *gpu = engine->device;
    size_t size = 0;
    if (program) gpu->nvrtc.nvrtcGetProgramLogSize(program, &size);
    char *log = size > 1 ? npr_allocate(engine, size) : NULL;
    const bool has_log = log && gpu->nvrtc.nvrtcGetProgramLog(program, log) == NVRTC_SUCCESS;
    npr_explain(message_of(engine), "NVRTC failed with error %u%s%s", (unsigned)error,
                has_log ? ". The compiler's log:\n" : "", has_log ? log : "");
    npr_release(engine, log, size);
    return NPR_ERROR_DEVICE;
}

/* Without fused multiply-adds, as the overlap rule demands. Divisions and roots are correctly
 * rounded by default. */
static nvrtcResult compile(const Engine *engine, nvrtcProgram program, KernelVariant variant,
                           int architecture)
{
    const Gpu *gpu = engine->device;
    const Defines defines = npr_defines_for(&engine->tuning, variant);
    char target[32];
    snprintf(target, sizeof target, "-arch=%s_%d",
             architecture == gpu->capability ? "sm" : "compute", architecture);
    const char *options[4 + MAX_DEFINES] = {"-std=c++20", "--fmad=false", "-w", target};
    for (int k = 0; k < defines.count; k++) options[4 + k] = defines.options[k];
    return gpu->nvrtc.nvrtcCompileProgram(program, 4 + defines.count, options);
}

/* A GPU that is newer than NVRTC gets PTX, which its driver compiles. */
static npr_status load(Engine *engine, nvrtcProgram program, bool is_ptx, Module *module)
{
    Gpu *gpu = engine->device;
    const Nvrtc *nvrtc = &gpu->nvrtc;
    size_t size = 0;
    nvrtcResult error =
        (is_ptx ? nvrtc->nvrtcGetPTXSize : nvrtc->nvrtcGetCUBINSize)(program, &size);
    if (error != NVRTC_SUCCESS) return refuse_program(engine, program, error);
    char *image = npr_allocate(engine, size);
    if (!image) return NPR_ERROR_MEMORY;
    error = (is_ptx ? nvrtc->nvrtcGetPTX : nvrtc->nvrtcGetCUBIN)(program, image);
    CUmodule loaded = NULL;
    if (error == NVRTC_SUCCESS && CUDA_CALL(gpu, cuModuleLoadData, &loaded, image))
        module->module = loaded;
    npr_release(engine, image, size);
    return error == NVRTC_SUCCESS ? npr_cuda_end_chain(engine)
                                  : refuse_program(engine, program, error);
}

static npr_status find_kernels(Engine *engine, ProgramKind kind, Module *module)
{
    Gpu *gpu = engine->device;
    for (int k = 0; k < DEVICE_KERNEL_COUNT; k++) {
        const KernelInfo *info = &npr_kernel_table[k];
        int limit = 0;
        if (info->program != kind || !info->in_gpu_profile) continue;
        if (CUDA_CALL(gpu, cuModuleGetFunction, &module->kernels[k], module->module, info->name) &&
            CUDA_CALL(gpu, cuFuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                      module->kernels[k]) &&
            (uint32_t)limit < engine->tuning.group_size) {
            return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                        "tuning: group_size is %u, and %s runs in groups of at most %d here",
                        engine->tuning.group_size, info->name, limit);
        }
    }
    return npr_cuda_end_chain(engine);
}

static npr_status build(Engine *engine, ProgramKind kind, KernelVariant variant, Module *module)
{
    const Gpu *gpu = engine->device;
    int architecture = 0;
    nvrtcResult error = find_architecture(gpu, &architecture);
    if (error != NVRTC_SUCCESS) return refuse_program(engine, NULL, error);
    if (!architecture) {
        return FAIL(
            engine, NPR_ERROR_UNAVAILABLE,
            "this NVRTC cannot compile for compute capability %d.%d: install that of CUDA 12",
            gpu->capability / 10, gpu->capability % 10);
    }
    nvrtcProgram program = NULL;
    error = gpu->nvrtc.nvrtcCreateProgram(&program, npr_source_of(PROFILE_GPU, kind),
                                          "nearpairs.cu", 0, NULL, NULL);
    if (error == NVRTC_SUCCESS) error = compile(engine, program, variant, architecture);
    const npr_status status = error == NVRTC_SUCCESS
                                  ? load(engine, program, architecture != gpu->capability, module)
                                  : refuse_program(engine, program, error);
    if (program) gpu->nvrtc.nvrtcDestroyProgram(&program);
    return status == NPR_OK ? find_kernels(engine, kind, module) : status;
}

static npr_status build_once(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    Gpu *gpu = engine->device;
    Module *module = module_of(gpu, kind, variant);
    if (module->module) return NPR_OK;
    TRY(refuse_in_capture(engine, "compile kernels"));
    const bool has_entered = npr_enter_context(gpu);
    const npr_status status = build(engine, kind, variant, module);
    if (status != NPR_OK && module->module) gpu->cu.cuModuleUnload(module->module);
    if (status != NPR_OK) *module = (Module){0};
    npr_leave_context(gpu, has_entered);
    return status;
}

npr_status npr_cuda_prepare(Engine *engine, ProgramKind kind, KernelVariant variant)
{
    TRY(build_once(engine, kind, variant));
    return build_once(engine, PROGRAM_COMMON, 0);
}

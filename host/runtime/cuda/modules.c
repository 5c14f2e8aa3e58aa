/* Compiling the gpu profile's programs with NVRTC, or taking them from the cache, and loading them.
 */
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

/* What NVRTC is given besides the source. */
typedef struct {
    Defines defines;
    char target[32];
    const char *options[4 + MAX_DEFINES];
    int option_count;
    bool is_ptx; /* A GPU that is newer than NVRTC gets PTX, which its driver compiles. */
} Compilation;

/* Without fused multiply-adds, as the overlap rule demands. Divisions and roots are correctly
 * rounded by default. */
static void set_options(const Engine *engine, KernelVariant variant, int architecture,
                        Compilation *job)
{
    const Gpu *gpu = engine->device;
    *job = (Compilation){.defines = npr_defines_for(&engine->tuning, variant),
                         .options = {"-std=c++20", "--fmad=false", "-w", job->target},
                         .option_count = 4,
                         .is_ptx = architecture != gpu->capability};
    snprintf(job->target, sizeof job->target, "-arch=%s_%d", job->is_ptx ? "compute" : "sm",
             architecture);
    for (int k = 0; k < job->defines.count; k++)
        job->options[job->option_count++] = job->defines.options[k];
}

/* The image goes into the cache once the driver has taken it. */
static npr_status load(Engine *engine, nvrtcProgram program, bool is_ptx, CacheEntry entry,
                       Module *module)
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
    if (module->module && npr_can_store(entry))
        npr_store_cached(entry, (Binary){(unsigned char *)image, size});
    npr_release(engine, image, size);
    return error == NVRTC_SUCCESS ? npr_cuda_end_chain(engine)
                                  : refuse_program(engine, program, error);
}

static npr_status compile(Engine *engine, ProgramKind kind, const Compilation *job,
                          CacheEntry entry, Module *module)
{
    const Nvrtc *nvrtc = &((const Gpu *)engine->device)->nvrtc;
    nvrtcProgram program = NULL;
    nvrtcResult error = nvrtc->nvrtcCreateProgram(&program, npr_source_of(PROFILE_GPU, kind),
                                                  "nearpairs.cu", 0, NULL, NULL);
    if (error == NVRTC_SUCCESS)
        error = nvrtc->nvrtcCompileProgram(program, job->option_count, job->options);
    const npr_status status = error == NVRTC_SUCCESS
                                  ? load(engine, program, job->is_ptx, entry, module)
                                  : refuse_program(engine, program, error);
    if (program) nvrtc->nvrtcDestroyProgram(&program);
    return status;
}

/* Outside the chain, since an image that the driver turns down is only compiled again. */
static bool load_cached(Engine *engine, CacheEntry entry, Module *module)
{
    const Gpu *gpu = engine->device;
    const Binary image = npr_read_cached(engine, entry);
    CUmodule loaded = NULL;
    if (image.bytes && gpu->cu.cuModuleLoadData(&loaded, image.bytes) == CUDA_SUCCESS)
        module->module = loaded;
    npr_release_binary(engine, image);
    return module->module;
}

static int nvrtc_version(const Gpu *gpu)
{
    int major = 0;
    int minor = 0;
    gpu->nvrtc.nvrtcVersion(&major, &minor);
    return 1000 * major + minor;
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
    Compilation job;
    set_options(engine, variant, architecture, &job);
    const CacheEntry entry = npr_cache_entry(engine, &gpu->cache, kind, job.options,
                                             job.option_count, nvrtc_version(gpu));
    if (!load_cached(engine, entry, module)) TRY(compile(engine, kind, &job, entry, module));
    return find_kernels(engine, kind, module);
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

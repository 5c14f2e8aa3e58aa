#include "commands.h"
#include "engine.h"
#include "report.h"
#include "values.h"

#include <inttypes.h>
#include <nearpairs_cuda.h>

/* Opening it shows that it works, or else what is missing. */
static bool open_backend(engine *finder, npr_backend backend, const options *chosen, failure *why)
{
    return engine_open(finder, &(engine_choice){.backend = backend}, chosen, why);
}

static bool print_c_path(const options *chosen, failure *why)
{
    engine c_path;
    bool ok = open_backend(&c_path, NPR_BACKEND_CPU, chosen, why);
    if (ok && chosen->json)
        ok = report_json(stdout, json_add_device(json_object(), &c_path.info), why);
    if (ok && !chosen->json) printf("--backend cpu  %s\n", c_path.title);
    engine_close(&c_path);
    return ok;
}

static json_t *device_json(uint32_t index, const npr_device_info *info)
{
    json_t *line =
        json_pack("{sI sb sb ss?}", "index", (json_int_t)index, "is_default", info->is_default,
                  "is_integrated", info->is_integrated, "problem", info->problem);
    return json_add_hardware(json_add_device(line, info), info);
}

/* It begins with the options that choose the device. */
static void print_device(uint32_t index, const npr_device_info *info)
{
    if (info->backend == NPR_BACKEND_CUDA)
        printf("--backend cuda --device %" PRIu32 "\n%15s%s\n", index, "", info->name);
    else
        printf("--device %-6" PRIu32 "%s%s\n", index, info->name,
               info->is_default && info->is_gpu ? " (the default)" : "");
    printf("%15s%s, driver %s\n", "", info->platform, info->driver);
    printf("%15s%s, %" PRIu32 " compute units, %s MiB, %s kernels%s\n", "",
           info->is_integrated ? "integrated GPU"
           : info->is_gpu      ? "GPU"
                               : "not a GPU",
           info->compute_units, grouped(info->memory_bytes >> 20).text,
           KERNELS_NAMES[info->kernels], info->has_float64 ? "" : ", no float64");
    if (info->problem) printf("%15scannot be used: %s\n", "", info->problem);
}

static bool print_devices(npr_backend backend, const options *chosen, failure *why)
{
    const bool is_cuda = backend == NPR_BACKEND_CUDA;
    const uint32_t count = is_cuda ? npr_cuda_device_count() : npr_device_count();
    for (uint32_t index = 0; index < count; index++) {
        npr_device_info info = {.size = sizeof info};
        if ((is_cuda ? npr_cuda_device_describe : npr_device_describe)(index, &info) != NPR_OK)
            return FAIL_WITH(why, STATUS_RESOURCE, "%s device %" PRIu32 " does not answer",
                             is_cuda ? "CUDA" : "OpenCL", index);
        if (!chosen->json)
            print_device(index, &info);
        else if (!report_json(stdout, device_json(index, &info), why))
            return false;
    }
    if (count > 0) return true;
    if (chosen->context.backend == backend) {
        engine missing;
        bool ok = open_backend(&missing, backend, chosen, why);
        engine_close(&missing);
        return ok;
    }
    if (!is_cuda && !chosen->json)
        puts("There is no OpenCL device. Install the GPU's driver, or pocl for the processor.");
    return true;
}

/* Programs take every line of JSON after the first for an OpenCL device, and pass its index to
 * --device. So CUDA's lines come only on request. */
bool command_devices(const options *chosen, failure *why)
{
    if (chosen->operand) return FAIL(why, "unexpected argument '%s'", chosen->operand);
    const npr_backend only = chosen->context.backend;
    if (only == NPR_BACKEND_CPU) return print_c_path(chosen, why);
    if (only != NPR_BACKEND_AUTO) return print_devices(only, chosen, why);
    return print_c_path(chosen, why) && print_devices(NPR_BACKEND_OPENCL, chosen, why) &&
           (chosen->json || print_devices(NPR_BACKEND_CUDA, chosen, why));
}

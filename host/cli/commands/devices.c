#include "commands.h"
#include "engine.h"
#include "report.h"
#include "values.h"

#include <inttypes.h>

static bool print_c_path(const options *chosen, failure *why)
{
    engine c_path;
    bool ok = engine_open(&c_path, &(engine_choice){.backend = NPR_BACKEND_CPU}, chosen, why);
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

static void print_device(uint32_t index, const npr_device_info *info)
{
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

bool command_devices(const options *chosen, failure *why)
{
    if (chosen->operand) return FAIL(why, "unexpected argument '%s'", chosen->operand);
    if (!print_c_path(chosen, why)) return false;
    uint32_t count = npr_device_count();
    for (uint32_t index = 0; index < count; index++) {
        npr_device_info info = {.size = sizeof info};
        if (npr_device_describe(index, &info) != NPR_OK)
            return FAIL_WITH(why, STATUS_RESOURCE, "device %" PRIu32 " does not answer", index);
        if (!chosen->json)
            print_device(index, &info);
        else if (!report_json(stdout, device_json(index, &info), why))
            return false;
    }
    if (count == 0 && !chosen->json)
        puts("There is no OpenCL device. Install the GPU's driver, or pocl for the processor.");
    return true;
}

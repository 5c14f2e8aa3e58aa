/* Choosing a device: trying each that suits the options, until one works. */
#include "devices.h"
#include "open.h"
#include "opencl.h"
#include "program.h"

#include <stdio.h>
#include <string.h>

#define REASONS_BYTES 2048

/* Otherwise it is the caller's, and another device would do no better. */
static bool is_the_devices_fault(const Engine *engine, npr_status status)
{
    const Device *device = engine->device;
    return status == NPR_ERROR_UNAVAILABLE || (device && device->failed_call);
}

/* Some drivers claim a compiler that they lack, which only a build shows. Every search needs the
 * common program anyway. With the caller's build options, a failure would prove nothing. */
static npr_status try_compiler(Engine *engine, const npr_context_options *options)
{
    return options->build_options ? NPR_OK : npr_build_program(engine, PROGRAM_COMMON, 0);
}

/* Leaves the engine without a device if none works. The message names those that did not, and
 * `failure` gets the last one's status. */
static npr_status open_first(Engine *engine, const npr_context_options *options, const OpenCL *cl,
                             const DeviceList *choices, bool tries_compiler, npr_status *failure)
{
    char reasons[REASONS_BYTES] = "";
    for (uint32_t k = 0; k < choices->count; k++) {
        npr_status status = npr_open_device(engine, options, cl, choices->ids[k], NULL);
        if (status == NPR_OK && tries_compiler) status = try_compiler(engine, options);
        if (status == NPR_OK) break;
        if (!is_the_devices_fault(engine, status)) return status;
        const size_t length = strlen(reasons);
        snprintf(reasons + length, sizeof reasons - length, "%s%s cannot be used: %.400s",
                 length ? ". " : "", engine->info.name, engine->message.text);
        *failure = status;
        npr_close_opencl(engine);
    }
    npr_explain(message_of(engine), "%s", reasons);
    return NPR_OK;
}

npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue)
{
    OpenCL cl;
    if (!npr_load_opencl(&cl)) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "there is no OpenCL loader: install one, and a GPU's driver or pocl");
    }
    if (queue) return npr_open_device(engine, options, &cl, NULL, queue);
    DeviceList choices;
    npr_status failure = NPR_OK;
    TRY(npr_list_choices(engine, &cl, options->device, &choices));
    TRY(open_first(engine, options, &cl, &choices, false, &failure));
    if (engine->device) return NPR_OK;
    const size_t length = strlen(engine->message.text);
    snprintf(engine->message.text + length, sizeof engine->message.text - length,
             ". Or choose another device, or the C path");
    return failure;
}

npr_status npr_open_gpu(Engine *engine, const npr_context_options *options)
{
    OpenCL cl;
    DeviceList gpus;
    if (!npr_load_opencl(&cl) || npr_list_choices(NULL, &cl, NULL, &gpus) != NPR_OK) return NPR_OK;
    while (gpus.count && !npr_describe(&cl, gpus.ids[gpus.count - 1]).is_gpu) gpus.count--;
    return open_first(engine, options, &cl, &gpus, true, &(npr_status){NPR_OK});
}

#include "engine.h"

#include "report.h"
#include "values.h"

#include <inttypes.h>

engine_choice engine_as_chosen(const options *chosen)
{
    /* The C path has no kernels, so a profile asks for OpenCL unless a backend is named. */
    npr_backend backend = chosen->context.backend;
    if (backend == NPR_BACKEND_AUTO && chosen->context.kernels != NPR_KERNELS_AUTO)
        backend = NPR_BACKEND_OPENCL;
    return (engine_choice){.backend = backend,
                           .named_device = chosen->context.device,
                           .method = chosen->set.method,
                           .tuning = chosen->context.tuning};
}

size_t engine_list_all(const options *chosen, engine_choice *choices)
{
    uint32_t devices = npr_device_count();
    size_t count = devices < MAX_LIST ? devices + 1 : MAX_LIST;
    for (size_t i = 0; i < count; i++) {
        choices[i] = engine_as_chosen(chosen);
        choices[i].named_device = NULL;
        choices[i].backend = i ? NPR_BACKEND_OPENCL : NPR_BACKEND_CPU;
        if (i) snprintf(choices[i].device_index, sizeof choices[i].device_index, "%zu", i - 1);
    }
    return count;
}

static bool check(const engine *self, npr_status status, failure *why)
{
    if (status == NPR_OK) return true;
    exit_status kind = STATUS_RESOURCE;
    if (status == NPR_ERROR_ARGUMENT) kind = STATUS_INPUT;
    if (status == NPR_ERROR_MEMORY) kind = STATUS_MEMORY;
    return FAIL_WITH(why, kind, "%s", npr_message(self->context));
}

static void write_title(engine *self)
{
    const npr_device_info *info = &self->info;
    if (info->backend == NPR_BACKEND_CPU)
        snprintf(self->title, sizeof self->title, "C path (one thread, %s)",
                 SIMD_NAMES[info->simd]);
    else
        snprintf(self->title, sizeof self->title, "OpenCL (%s, %s kernels)", info->name,
                 KERNELS_NAMES[info->kernels]);
}

/* The library finds the device, so a context on the whole of it comes before one on a part. */
static bool create_context(engine *self, const engine_choice *choice, const options *chosen,
                           failure *why)
{
    npr_context_options wanted = chosen->context;
    wanted.backend = choice->backend;
    wanted.device = *choice->device_index ? choice->device_index : choice->named_device;
    wanted.tuning = choice->tuning;
    if (!check(self, npr_context_create(&wanted, &self->context), why)) return false;
    if (!choice->cores) return true;

    if (!sub_device_open(&self->part, npr_cl_queue(self->context), choice->cores, why))
        return false;
    npr_context_destroy(self->context);
    wanted.device = NULL;
    return check(self, npr_cl_context_create(self->part.queue, &wanted, &self->context), why);
}

bool engine_open(engine *self, const engine_choice *choice, const options *chosen, failure *why)
{
    npr_set_options set = chosen->set;
    set.method = choice->method;
    *self = (engine){.info.size = sizeof self->info};
    if (!create_context(self, choice, chosen, why) ||
        !check(self, npr_context_describe(self->context, &self->info), why) ||
        !check(self, npr_set_create(self->context, &set, &self->set), why) ||
        !check(self, npr_search_create(self->context, &self->search), why))
        return false;
    write_title(self);
    return true;
}

void engine_close(engine *self)
{
    npr_context_destroy(self->context);
    sub_device_close(&self->part);
    *self = (engine){0};
}

static bool fail_invalid(const input_frame *item, const npr_result *result, failure *why)
{
    static const char *const REASONS[] = {
        [NPR_VALID] = "it is invalid",
        [NPR_INVALID_NAN] = "a value is NaN",
        [NPR_INVALID_CENTRE] = "its centre is infinite",
        [NPR_INVALID_RADIUS] = "its radius is negative or above 2^62",
        [NPR_INVALID_BOX] = "its min corner is above its max corner",
    };
    const frame *data = &item->data;
    size_t reason = result->invalid_reason < COUNT_OF(REASONS) ? result->invalid_reason : NPR_VALID;
    failure_set(why, STATUS_INPUT,
                "frame %" PRIu64 ", row %" PRIu32 ": %s; --skip-invalid leaves such rows out",
                data->index, result->invalid_index, REASONS[reason]);
    uint32_t line = data->origins ? data->origins[result->invalid_index].line : 0;
    if (line) failure_locate(why, "line %" PRIu32, line);
    return FAIL_AT(why, "%s", item->name);
}

bool engine_run(engine *self, const input_frame *item, const npr_request *request,
                npr_result *result, failure *why)
{
    *result = (npr_result){.size = sizeof *result};
    npr_status status = npr_set_update(self->set, &item->data.shapes);
    if (status == NPR_OK) status = npr_search_run(self->search, self->set, request, result);
    if (status == NPR_STOPPED) return false;
    if (status == NPR_ERROR_ENTITY) return fail_invalid(item, result, why);
    return check(self, status, why) ||
           FAIL_AT(why, "%s: frame %" PRIu64, item->name, item->data.index);
}

json_t *json_add_device(json_t *object, const npr_device_info *info)
{
    bool is_c_path = info->backend == NPR_BACKEND_CPU;
    json_t *fields =
        json_pack("{ss so ss? ss?}", "backend", BACKEND_NAMES[info->backend], "device",
                  json_name(info->name), "kernels", is_c_path ? NULL : KERNELS_NAMES[info->kernels],
                  "simd", is_c_path ? SIMD_NAMES[info->simd] : NULL);
    return json_merged(object, fields);
}

json_t *json_add_hardware(json_t *object, const npr_device_info *info)
{
    // clang-format off
    return json_merged(object, json_pack("{so so sb sI sI sI}",
        "platform", json_name(info->platform),
        "driver", json_name(info->driver),
        "is_gpu", info->is_gpu,
        "compute_units", (json_int_t)info->compute_units,
        "memory_bytes", (json_int_t)info->memory_bytes,
        "largest_buffer_bytes", (json_int_t)info->largest_buffer_bytes));
    // clang-format on
}

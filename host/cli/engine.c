#include "engine.h"

#include "report.h"
#include "values.h"
#include "world.h"

#include <inttypes.h>

/* The C path searches this many in less time than it takes to read them as text. */
#define FEW_ENTITIES 100000

static bool lists_sweep(const options *chosen)
{
    return chosen->methods & 1U << NPR_METHOD_SWEEP;
}

engine_choice engine_as_chosen(const options *chosen)
{
    /* The C path has no kernels, so a profile asks for OpenCL unless a backend is named. */
    npr_backend backend = chosen->context.backend;
    if (backend == NPR_BACKEND_AUTO && chosen->context.kernels != NPR_KERNELS_AUTO)
        backend = NPR_BACKEND_OPENCL;
    if (backend == NPR_BACKEND_AUTO && !chosen->context.device && lists_sweep(chosen))
        backend = NPR_BACKEND_CPU;
    uint32_t threads = chosen->context.threads;
    if (!threads && chosen->context.backend == NPR_BACKEND_AUTO) threads = chosen->auto_threads;
    return (engine_choice){.backend = backend,
                           .threads = threads,
                           .named_device = chosen->context.device,
                           .method = chosen->set.method,
                           .tuning = chosen->context.tuning};
}

static bool refuse_device(const options *chosen, const char *conflict, failure *why)
{
    return FAIL(why, "%s the C path, but %s", conflict,
                chosen->context.backend == NPR_BACKEND_CUDA
                    ? "--backend asks for CUDA"
                    : "--backend, --device or --kernels asks for OpenCL");
}

bool engine_check_method(const options *chosen, failure *why)
{
    return !lists_sweep(chosen) || engine_as_chosen(chosen).backend == NPR_BACKEND_CPU ||
           refuse_device(chosen, "--method sweep runs only on", why);
}

bool engine_check_threads(const options *chosen, failure *why)
{
    const engine_choice choice = engine_as_chosen(chosen);
    return !chosen->context.threads || choice.backend == NPR_BACKEND_CPU ||
           engine_is_left_open(&choice) || refuse_device(chosen, "--threads is for", why);
}

engine_choice engine_c_path(const options *chosen)
{
    engine_choice choice = engine_as_chosen(chosen);
    choice.named_device = NULL;
    choice.backend = NPR_BACKEND_CPU;
    return choice;
}

engine_choice engine_reference(const options *chosen)
{
    engine_choice choice = engine_c_path(chosen);
    choice.threads = 1;
    return choice;
}

static bool device_serves(uint32_t index, npr_type type)
{
    npr_device_info info = {.size = sizeof info};
    if (npr_device_describe(index, &info) != NPR_OK) return true;
    if (!info.problem && (type == NPR_FLOAT32 || info.has_float64)) return true;
    failure note;
    failure_set(&note, STATUS_OK, "passed over: device %" PRIu32 ", %s, %s%s", index, info.name,
                info.problem ? "cannot be used: " : "has no float64",
                info.problem ? info.problem : "");
    report_failure(&note);
    return false;
}

size_t engine_list_all(const options *chosen, npr_type type, engine_choice *choices)
{
    engine_choice choice = choices[0] = engine_reference(chosen);
    choice.backend = NPR_BACKEND_OPENCL;
    size_t count = 1;
    for (uint32_t index = 0, devices = npr_device_count(); index < devices && count < MAX_LIST;
         index++) {
        snprintf(choice.device_index, sizeof choice.device_index, "%" PRIu32, index);
        if (device_serves(index, type)) choices[count++] = choice;
    }
    return count;
}

exit_status engine_exit_status(npr_status status)
{
    if (status == NPR_ERROR_ARGUMENT || status == NPR_ERROR_ENTITY) return STATUS_INPUT;
    return status == NPR_ERROR_MEMORY ? STATUS_MEMORY : STATUS_RESOURCE;
}

static bool check(const engine *self, npr_status status, failure *why)
{
    return status == NPR_OK ||
           FAIL_WITH(why, engine_exit_status(status), "%s", npr_message(self->context));
}

static bool describe(engine *self, failure *why)
{
    if (!check(self, npr_context_describe(self->context, &self->info), why)) return false;
    const npr_device_info *info = &self->info;
    if (info->backend == NPR_BACKEND_OPENCL)
        snprintf(self->title, sizeof self->title, "OpenCL (%s, %s kernels)", info->name,
                 KERNELS_NAMES[info->kernels]);
    else if (info->backend == NPR_BACKEND_CUDA)
        snprintf(self->title, sizeof self->title, "CUDA (%s)", info->name);
    else if (info->compute_units > 1)
        snprintf(self->title, sizeof self->title, "C path (up to %" PRIu32 " threads, %s)",
                 info->compute_units, SIMD_NAMES[info->simd]);
    else
        snprintf(self->title, sizeof self->title, "C path (one thread, %s)",
                 SIMD_NAMES[info->simd]);
    return true;
}

/* The library finds the device, so a context on the whole of it comes before one on a part. */
static bool create_context(engine *self, const engine_choice *choice, const options *chosen,
                           failure *why)
{
    npr_context_options wanted = chosen->context;
    wanted.backend = choice->backend;
    wanted.device = *choice->device_index ? choice->device_index : choice->named_device;
    wanted.threads = choice->threads;
    wanted.tuning = choice->tuning;
    if (!check(self, npr_context_create(&wanted, &self->context), why)) return false;
    if (*npr_message(self->context)) {
        failure note;
        failure_set(&note, STATUS_OK, "passed over: %s", npr_message(self->context));
        report_failure(&note);
    }
    if (!choice->cores) return true;

    if (!sub_device_open(&self->part, npr_cl_queue(self->context), choice->cores, why))
        return false;
    npr_context_destroy(self->context);
    wanted.device = NULL;
    return check(self, npr_cl_context_create(self->part.queue, &wanted, &self->context), why);
}

static bool create_sets(engine *self, bool with_against, failure *why)
{
    const npr_set_options *wanted = &self->set_options;
    self->against_is_final = false;
    return check(self, npr_set_create(self->context, wanted, &self->set), why) &&
           (!with_against ||
            check(self, npr_set_create(self->context, wanted, &self->against), why)) &&
           check(self, npr_search_create(self->context, &self->search), why);
}

bool engine_open(engine *self, const engine_choice *choice, const options *chosen, failure *why)
{
    *self = (engine){.set_options = chosen->set, .info.size = sizeof self->info};
    self->set_options.method = choice->method;
    return create_context(self, choice, chosen, why) && describe(self, why) &&
           create_sets(self, chosen->against != NULL, why) &&
           (!chosen->events || check(self, npr_history_create(self->context, &self->history), why));
}

bool engine_open_for(engine *self, const input_frame *first, const options *chosen, failure *why)
{
    const uint64_t count = first->data.shapes.count +
                           (first->against ? first->against->data.shapes.count : 0) +
                           (first->queries ? first->queries->data.shapes.count : 0);
    const engine_choice choice =
        count <= FEW_ENTITIES ? engine_c_path(chosen) : engine_as_chosen(chosen);
    return engine_open(self, &choice, chosen, why);
}

void engine_close(engine *self)
{
    npr_context_destroy(self->context);
    sub_device_close(&self->part);
    *self = (engine){0};
}

bool engine_forget(engine *self, failure *why)
{
    if (self->set_options.margin > 0) {
        bool with_against = self->against != NULL;
        npr_search_destroy(self->search);
        npr_set_destroy(self->set);
        npr_set_destroy(self->against);
        if (!create_sets(self, with_against, why)) return false;
    }
    if (!self->history) return true;
    npr_history_destroy(self->history);
    return check(self, npr_history_create(self->context, &self->history), why);
}

npr_request engine_request(const engine *self, npr_output output_kind)
{
    bool stores_none = output_kind == NPR_OUTPUT_COUNT || output_kind == NPR_OUTPUT_CHUNKS;
    return (npr_request){.size = sizeof(npr_request),
                         .output = self->history && stores_none ? NPR_OUTPUT_GROW : output_kind,
                         .against = self->against,
                         .history = self->history};
}

void engine_explain_invalid(npr_invalid_reason reason, const char *assumed_columns, failure *why)
{
    static const char *const REASONS[] = {
        [NPR_VALID] = "it is invalid",
        [NPR_INVALID_NAN] = "a value is NaN",
        [NPR_INVALID_CENTRE] = "its position is infinite, or beyond 2^20 periods",
        [NPR_INVALID_RADIUS] = "its radius is negative or above 2^62",
        [NPR_INVALID_BOX] = "its min corner is above its max corner",
    };
    const char *cause = REASONS[reason < COUNT_OF(REASONS) ? reason : NPR_VALID];
    if (assumed_columns)
        failure_set(why, STATUS_INPUT,
                    "%s. The columns have no names, and were read as %s: name them with --columns, "
                    "such as --columns frame,id,x,y. If they were read right, --skip-invalid "
                    "leaves such rows out",
                    cause, assumed_columns);
    else
        failure_set(why, STATUS_INPUT, "%s; --skip-invalid leaves such rows out", cause);
}

static bool fail_invalid(const engine *self, const input_frame *item, const npr_result *result,
                         failure *why)
{
    const frame *data = &item->data;
    if (result->invalid_reason == NPR_INVALID_ID && data->id_text)
        failure_set(why, STATUS_INPUT, "the id '%s' is repeated, so --events cannot match it",
                    frame_id(data, result->invalid_index));
    else if (result->invalid_reason == NPR_INVALID_REACH)
        failure_set(why, STATUS_INPUT, "%s%s; --periodic sets other periods%s",
                    npr_message(self->context),
                    data->shapes.images == NPR_IMAGES_ALL ? "" : ", which is --images all",
                    data->shapes.dims == 3 ? ", and --dims 2 ignores z" : "");
    else
        engine_explain_invalid(result->invalid_reason, data->assumed_columns, why);
    failure_locate(why, "frame %" PRIu64 ", row %" PRIu32, data->index, result->invalid_index);
    uint32_t line = data->origins ? data->origins[result->invalid_index].line : 0;
    if (line) failure_locate(why, "line %" PRIu32, line);
    return FAIL_AT(why, "%s", item->name);
}

static bool check_frame(const engine *self, const input_frame *item, npr_status status,
                        failure *why)
{
    return check(self, status, why) ||
           FAIL_AT(why, "%s: frame %" PRIu64, item->name, item->data.index);
}

static bool check_search(const engine *self, const input_frame *item, npr_status status,
                         const npr_result *result, failure *why)
{
    if (status == NPR_STOPPED) return false;
    if (status == NPR_ERROR_ARGUMENT) return check_frame(self, input_first(item), status, why);
    if (status != NPR_ERROR_ENTITY) return check_frame(self, item, status, why);
    return fail_invalid(self, result->invalid_is_against ? input_second(item) : item, result, why);
}

static bool update_sets(engine *self, const input_frame *item, failure *why)
{
    const input_frame *second = item->against;
    if (second &&
        !(self->against_is_final && worlds_match(&self->against_world, &second->data.shapes))) {
        if (!check_frame(self, second, npr_set_update(self->against, &second->data.shapes), why))
            return false;
        self->against_is_final = second->is_only_frame;
        self->against_world = second->data.shapes;
    }
    if (!check_frame(self, item, npr_set_update(self->set, &item->data.shapes), why)) return false;
    bool may_have_moved = item->data.shapes.type == NPR_FLOAT64 && !self->info.has_float64;
    return !may_have_moved || describe(self, why);
}

bool engine_run(engine *self, const input_frame *item, const npr_request *request,
                npr_result *result, failure *why)
{
    *result = (npr_result){.size = sizeof *result};
    if (!update_sets(self, item, why)) return false;
    npr_status status = npr_search_run(self->search, self->set, request, result);
    return check_search(self, item, status, result, why);
}

bool engine_submit(engine *self, const input_frame *item, const npr_request *request, failure *why)
{
    return update_sets(self, item, why) &&
           check_frame(self, item, npr_search_submit(self->search, self->set, request), why);
}

bool engine_poll(engine *self, const input_frame *item, npr_result *result, bool *is_pending,
                 failure *why)
{
    *result = (npr_result){.size = sizeof *result};
    npr_status status = npr_search_poll(self->search, result);
    *is_pending = status == NPR_PENDING;
    return *is_pending || check_search(self, item, status, result, why);
}

json_t *json_add_events(json_t *object, const options *chosen, uint64_t began, uint64_t ended)
{
    if (!chosen->events) return object;
    return json_merged(
        object, json_pack("{sI sI}", "began", (json_int_t)began, "ended", (json_int_t)ended));
}

json_t *json_add_margin(json_t *object, const options *chosen, bool within_margin)
{
    if (chosen->set.margin == 0) return object;
    return json_merged(object, json_pack("{sb}", "within_margin", within_margin));
}

json_t *json_add_method(json_t *object, npr_method method)
{
    return json_merged(object, json_pack("{ss}", "method", METHOD_NAMES[method]));
}

json_t *json_add_world(json_t *object, const input_frame *item)
{
    const npr_shapes *shapes = &item->data.shapes;
    return json_merged(object, json_pack("{ss sb ss*}", "type", TYPE_NAMES[shapes->type],
                                         "periodic", world_is_periodic(shapes), "images",
                                         shapes->images ? IMAGES_NAMES[shapes->images] : NULL));
}

json_t *json_add_against(json_t *object, const input_frame *item)
{
    if (!item->against) return object;
    return json_merged(object,
                       json_pack("{so sI}", "against", json_name(item->against->name),
                                 "against_entities", (json_int_t)item->against->data.shapes.count));
}

json_t *json_add_device(json_t *object, const npr_device_info *info)
{
    bool is_c_path = info->backend == NPR_BACKEND_CPU;
    json_t *fields =
        json_pack("{ss so ss? ss? so}", "backend", BACKEND_NAMES[info->backend], "device",
                  json_name(info->name), "kernels", is_c_path ? NULL : KERNELS_NAMES[info->kernels],
                  "simd", is_c_path ? SIMD_NAMES[info->simd] : NULL, "threads",
                  is_c_path ? json_integer(info->compute_units) : json_null());
    return json_merged(object, fields);
}

json_t *json_add_hardware(json_t *object, const npr_device_info *info)
{
    // clang-format off
    return json_merged(object, json_pack("{so so sb sb sI sI sI}",
        "platform", json_name(info->platform),
        "driver", json_name(info->driver),
        "is_gpu", info->is_gpu,
        "has_float64", info->has_float64,
        "compute_units", (json_int_t)info->compute_units,
        "memory_bytes", (json_int_t)info->memory_bytes,
        "largest_buffer_bytes", (json_int_t)info->largest_buffer_bytes));
    // clang-format on
}

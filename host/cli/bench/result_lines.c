#include "result_lines.h"

#include "values.h"
#include "world.h"

#include <inttypes.h>
#include <stdlib.h>

/* What is asked of every setup in a run, by which joined runs are told apart. */
static void put_task(FILE *text, const options *chosen, const npr_shapes *shapes)
{
    if (shapes->type == NPR_FLOAT64) fputs(", float64", text);
    if (world_is_periodic(shapes)) fputs(", periodic", text);
    if (shapes->images == NPR_IMAGES_ALL) fputs(", all images", text);
    if (chosen->reach == NPR_REACH_MAX) fputs(", reach max", text);
    if (chosen->lists) fprintf(text, ", %s lists", LISTS_NAMES[chosen->lists]);
    if (chosen->sorted) fputs(", sorted", text);
    if (chosen->distances) fputs(", distances", text);
    if (chosen->set.margin > 0) fprintf(text, ", margin %g", chosen->set.margin);
    if (chosen->drift > 0) fprintf(text, ", drift %g", chosen->drift);
    if (chosen->events) fputs(", events", text);
    if (chosen->async) fputs(", async", text);
}

char *setup_name(const setup *which, const options *chosen, const input_frame *item)
{
    const npr_device_info *info = &which->hardware->info;
    const engine_choice *choice = &which->choice;
    char *name = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&name, &length);
    if (!text) return NULL;
    if (info->backend == NPR_BACKEND_CPU)
        fprintf(text, "C path, %s", SIMD_NAMES[info->simd]);
    else if (info->backend == NPR_BACKEND_CUDA)
        fprintf(text, "%s, cuda", info->name);
    else
        fprintf(text, "%s, %s kernels", info->name, KERNELS_NAMES[info->kernels]);
    if (info->backend == NPR_BACKEND_CPU && choice->threads > 1)
        fprintf(text, ", %" PRIu32 " threads", choice->threads);
    if (*choice->device_index && strcmp(choice->device_index, "0") != 0)
        fprintf(text, ", device %s", choice->device_index);
    if (choice->cores)
        fprintf(text, ", %" PRIu32 " of %" PRIu32 " cores", choice->cores, info->compute_units);
    if (which->resident) fputs(", resident", text);
    put_task(text, chosen, &item->data.shapes);
    if (choice->method != NPR_METHOD_AUTO) fprintf(text, ", %s", METHOD_NAMES[choice->method]);
    if (choice->tuning && *choice->tuning) fprintf(text, ", %s", choice->tuning);
    fclose(text);
    return name;
}

/* The host's, or null where the system does not say. */
static json_t *processor_name(void)
{
    char line[256];
    char name[128] = "";
    FILE *facts = fopen("/proc/cpuinfo", "r");
    if (!facts) return json_null();
    while (!*name && fgets(line, sizeof line, facts)) sscanf(line, "model name : %127[^\n]", name);
    fclose(facts);
    return *name ? json_name(name) : json_null();
}

static json_t *describe_setup(const measurement *taken)
{
    const setup *which = taken->which;
    char *name = setup_name(which, taken->chosen, taken->item);
    if (!name) return NULL;
    // clang-format off
    json_t *fields = json_pack("{so sI sI so ss sb sb sb so sI sf sf sf ss ss ss so}",
        "scene", json_name(taken->item->name),
        "frame", (json_int_t)taken->item->data.index,
        "entities", (json_int_t)taken->item->data.shapes.count,
        "setup", json_name(name),
        "requested_method", METHOD_NAMES[which->choice.method],
        "resident", which->resident,
        "events", taken->chosen->events,
        "async", taken->chosen->async,
        "tuning", json_name(which->choice.tuning ? which->choice.tuning : ""),
        "seed", (json_int_t)taken->chosen->seed,
        "move", taken->chosen->move,
        "drift", taken->chosen->drift,
        "margin", taken->chosen->set.margin,
        "reach", REACH_NAMES[taken->chosen->reach],
        "lists", LISTS_NAMES[taken->chosen->lists],
        "version", npr_version(),
        "processor", processor_name());
    // clang-format on
    free(name);
    /* Absent otherwise, so that a line still matches those saved before there were these fields. */
    if (taken->chosen->sorted) fields = json_merged(fields, json_pack("{sb}", "sorted", true));
    if (taken->chosen->distances)
        fields = json_merged(fields, json_pack("{sb}", "distances", true));
    fields = json_add_method(fields, taken->fastest.method);
    fields = json_add_against(json_add_world(fields, taken->item), taken->item);
    return json_add_hardware(json_add_device(fields, &taken->info), &taken->info);
}

static json_t *describe_pairs(const measurement *taken)
{
    const npr_result *result = &taken->fastest;
    phrase checksum = checksum_digits(taken->found.checksum);
    // clang-format off
    return json_pack("{sI ss? sI sI sI sI sI sI}",
        "pairs", (json_int_t)taken->found.pairs,
        "checksum", taken->chosen->count_only ? NULL : checksum.text,
        "skipped", (json_int_t)result->skipped,
        "tests", (json_int_t)result->tests,
        "possible_pairs", (json_int_t)result->possible_pairs,
        "set_bytes", (json_int_t)result->set_bytes,
        "pair_bytes", (json_int_t)result->pair_bytes,
        "staging_bytes", (json_int_t)result->staging_bytes);
    // clang-format on
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++) sum += values[k];
    return sum / (double)count;
}

double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* What any method must move in a frame: it reads each shape and writes each pair once. */
static double least_bytes(const measurement *taken, double pairs)
{
    double pair_bytes = taken->chosen->count_only ? 0 : pairs * sizeof(npr_pair);
    const input_frame *item = taken->item;
    size_t against_bytes = item->against ? shapes_rows(&item->against->data.shapes).length : 0;
    return (double)(shapes_rows(&item->data.shapes).length + against_bytes) + pair_bytes;
}

static json_t *describe_times(measurement *taken)
{
    size_t count = taken->chosen->timed_frames;
    double *ms = taken->frame_ms;
    double mean_ms = mean_of(ms, count);
    json_t *frames = json_array();
    for (size_t k = 0; k < count; k++) json_array_append_new(frames, json_real(ms[k]));
    json_t *stages = json_object();
    for (npr_stage stage = 0; npr_stage_name(stage); stage++)
        json_object_set_new(stages, npr_stage_name(stage),
                            json_real(taken->fastest.stage_ms[stage]));
    double median_ms = sort_for_median(ms, count);

    double pairs = (double)taken->found.total_pairs / (double)count;
    double frames_per_second = 1e3 / mean_ms;
    double copy_rate = taken->which->hardware->copy_bytes_per_second;
    // clang-format off
    return json_pack("{sf sf sf sf sf sf sf so so}",
        "min_ms", ms[0],
        "median_ms", median_ms,
        "mean_ms", mean_ms,
        "cold_ms", taken->cold_ms,
        "pairs_per_second", pairs * frames_per_second,
        "copy_bytes_per_second", copy_rate,
        "bandwidth_share", least_bytes(taken, pairs) * frames_per_second / copy_rate,
        "stage_ms", stages,
        "frame_ms", frames);
    // clang-format on
}

static json_t *describe_caller(measurement *taken)
{
    size_t count = taken->chosen->timed_frames;
    // clang-format off
    return json_pack("{sf sf sf sf}",
        "caller_wall_median_ms", sort_for_median(taken->caller_wall_ms, count),
        "caller_wall_mean_ms", mean_of(taken->caller_wall_ms, count),
        "caller_cpu_median_ms", sort_for_median(taken->caller_cpu_ms, count),
        "caller_cpu_mean_ms", mean_of(taken->caller_cpu_ms, count));
    // clang-format on
}

static json_t *describe_margin(const measurement *taken)
{
    json_t *frames = json_array();
    json_int_t within = 0;
    for (size_t k = 0; k < taken->chosen->timed_frames; k++) {
        json_array_append_new(frames, json_boolean(taken->within_margin[k]));
        within += taken->within_margin[k];
    }
    return json_pack("{sI so}", "frames_within_margin", within, "within_margin", frames);
}

json_t *result_of(measurement *taken)
{
    json_t *result = json_merged(describe_setup(taken), describe_pairs(taken));
    result = json_add_events(result, taken->chosen, taken->found.began, taken->found.ended);
    result = json_merged(result, describe_times(taken));
    if (taken->chosen->set.margin > 0) result = json_merged(result, describe_margin(taken));
    return taken->chosen->async ? json_merged(result, describe_caller(taken)) : result;
}

static bool load_line(span line, json_t *results, failure *why)
{
    json_error_t error;
    json_t *result = json_loadb(line.text, line.length, 0, &error);
    const char *text = NULL;
    json_t *object = NULL;
    double number = 0;
    if (json_object_get(result, "note")) {
        json_decref(result);
        return true;
    }
    if (!result ||
        json_unpack_ex(result, &error, 0, "{ss ss sF sF so}", "scene", &text, "setup", &text,
                       "entities", &number, "median_ms", &number, "stage_ms", &object) != 0) {
        json_decref(result);
        return FAIL(why, "this is not a line of 'nearpairs bench --json': %s", error.text);
    }
    return json_array_append_new(results, result) == 0 || FAIL_NO_MEMORY(why);
}

bool results_load(const char *path, json_t *results, failure *why)
{
    byte_stream in;
    bool ok = stream_open_path(&in, path, why);
    for (span line; ok && stream_line(&in, &line);)
        ok = !span_trim(line, " \t").length || load_line(line, results, why);
    ok = ok && stream_check(&in, why);
    if (!ok && in.line) failure_locate(why, "line %" PRIu64, in.line);
    stream_close(&in);
    if (!ok) return FAIL_AT(why, "%s", path);
    return json_array_size(results) > 0 || FAIL(why, "%s holds no results", path);
}

const char *result_text(const json_t *result, const char *field)
{
    const char *text = json_string_value(json_object_get(result, field));
    return text ? text : "";
}

double result_number(const json_t *result, const char *field)
{
    return json_number_value(json_object_get(result, field));
}

phrase count_in(const json_t *result, const char *field)
{
    return grouped((uint64_t)json_integer_value(json_object_get(result, field)));
}

bool results_match(const json_t *a, const json_t *b, const char *fields)
{
    while (*fields) {
        size_t length = strcspn(fields, " ");
        const json_t *left = json_object_getn(a, fields, length);
        const json_t *right = json_object_getn(b, fields, length);
        if (left != right && !json_equal(left, right)) return false;
        fields += length + (fields[length] == ' ');
    }
    return true;
}

bool result_is_first(const json_t *results, size_t index, const char *fields)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (results_match(json_array_get(results, earlier), json_array_get(results, index), fields))
            return false;
    return true;
}

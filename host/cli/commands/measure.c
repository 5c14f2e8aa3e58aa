#include "measure.h"

#include "report.h"
#include "values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint64_t checksum_of(const npr_result *result)
{
    return result->pairs ? npr_checksum(result->pairs, result->count) : 0;
}

static bool time_frames(measurement *self, const npr_request *request, failure *why)
{
    for (uint64_t k = 0; k < self->chosen->timed_frames; k++) {
        progress_show("frame %" PRIu64 " on %.50s", k + 1, self->finder.title);
        npr_result result;
        double began = now_ms();
        if (!engine_run(&self->finder, self->item, request, &result, why)) return false;
        self->frame_ms[k] = now_ms() - began;

        if (result.count != self->fastest.count || checksum_of(&result) != self->checksum)
            return FAIL_WITH(why, STATUS_DIFFERENT, "%s: %s gave different pairs on a second run",
                             self->item->name, self->finder.title);
        if (k == 0 || self->frame_ms[k] < self->min_ms) {
            self->min_ms = self->frame_ms[k];
            self->fastest = result;
        }
    }
    return true;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool find_median(measurement *self, failure *why)
{
    size_t count = self->chosen->timed_frames;
    double *sorted = calloc(count, sizeof *sorted);
    if (!sorted) return FAIL_NO_MEMORY(why);
    memcpy(sorted, self->frame_ms, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    self->median_ms = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return true;
}

bool measure(const engine_choice *choice, const input_frame *item, const options *chosen,
             measurement *out, failure *why)
{
    *out = (measurement){.item = item, .chosen = chosen};
    out->frame_ms = calloc(chosen->timed_frames, sizeof *out->frame_ms);
    if (!out->frame_ms) return FAIL_NO_MEMORY(why);
    npr_request request = {.size = sizeof request,
                           .output = chosen->count_only ? NPR_OUTPUT_COUNT : NPR_OUTPUT_GROW,
                           .sorted = chosen->sorted};
    double began = now_ms();
    if (!engine_open(&out->finder, choice, chosen, why) ||
        !engine_run(&out->finder, item, &request, &out->fastest, why))
        return false;
    out->cold_ms = now_ms() - began;
    out->checksum = checksum_of(&out->fastest);
    return time_frames(out, &request, why) && find_median(out, why);
}

void measurement_release(measurement *self)
{
    engine_close(&self->finder);
    free(self->frame_ms);
}

void measurement_print(const measurement *self)
{
    const npr_result *result = &self->fastest;
    progress_clear();
    printf("  %s\n", self->finder.title);
    printf("    time    %.3f ms best, %.3f median of %" PRIu64 ", %.1f cold\n", self->min_ms,
           self->median_ms, self->chosen->timed_frames, self->cold_ms);
    printf("    stages ");
    for (npr_stage stage = 0; npr_stage_name(stage); stage++)
        if (result->stage_ms[stage] > 0)
            printf(" %s %.2f ", npr_stage_name(stage), result->stage_ms[stage]);
    printf("\n    pairs   %s", grouped(result->count).text);
    if (!self->chosen->count_only) printf(", checksum %s", checksum_digits(self->checksum).text);
    if (result->skipped) printf(", without %s invalid entities", grouped(result->skipped).text);
    printf("\n    tests   %s, where brute force makes %s\n", grouped(result->tests).text,
           grouped(result->possible_pairs).text);
    printf("    memory  %.1f MiB set, %.1f pairs, %.1f staging\n", mebibytes(result->set_bytes),
           mebibytes(result->pair_bytes), mebibytes(result->staging_bytes));
    fflush(stdout);
}

static json_t *frames_json(const measurement *self)
{
    json_t *times = json_array();
    for (uint64_t k = 0; k < self->chosen->timed_frames; k++)
        json_array_append_new(times, json_real(self->frame_ms[k]));
    return times;
}

static json_t *stages_json(const npr_result *result)
{
    json_t *times = json_object();
    for (npr_stage stage = 0; npr_stage_name(stage); stage++)
        json_object_set_new(times, npr_stage_name(stage), json_real(result->stage_ms[stage]));
    return times;
}

json_t *measurement_json(const measurement *self)
{
    const npr_result *result = &self->fastest;
    phrase checksum = checksum_digits(self->checksum);
    // clang-format off
    json_t *line = json_pack("{so sI sI sI sI ss* sf sf sf so so sI sI sI sI sI ss}",
        "scene", json_name(self->item->name),
        "frame", (json_int_t)self->item->data.index,
        "entities", (json_int_t)self->item->data.shapes.count,
        "skipped", (json_int_t)result->skipped,
        "pairs", (json_int_t)result->count,
        "checksum", self->chosen->count_only ? NULL : checksum.text,
        "min_ms", self->min_ms,
        "median_ms", self->median_ms,
        "cold_ms", self->cold_ms,
        "frame_ms", frames_json(self),
        "stage_ms", stages_json(result),
        "tests", (json_int_t)result->tests,
        "possible_pairs", (json_int_t)result->possible_pairs,
        "set_bytes", (json_int_t)result->set_bytes,
        "pair_bytes", (json_int_t)result->pair_bytes,
        "staging_bytes", (json_int_t)result->staging_bytes,
        "method", METHOD_NAMES[self->chosen->set.method]);
    // clang-format on
    return json_add_device(line, &self->finder.info);
}

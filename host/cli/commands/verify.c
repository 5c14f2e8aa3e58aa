/* The C path on one thread is the reference. The pairs and events of each device, and with
 * --threads of the threaded C path, are compared with it one by one. Devices have no sweep, so
 * against it they choose their own method. */
#include "commands.h"
#include "engine.h"
#include "pair_sets.h"
#include "progress.h"
#include "report.h"
#include "values.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct findings {
    pair_set pairs, began, ended;
} findings;

typedef struct outcome {
    uint64_t pairs, checksum, missing, extra;
    uint64_t began, ended, wrong_events;
    bool within_margin;
    npr_method method;
    double ms;
} outcome;

typedef struct contender {
    engine finder;
    outcome total;               /* Over the frames of one file or scene. */
    unsigned methods;            /* A bit for each that some frame used. */
    char first_fault[128];       /* Empty while its pairs agree. */
    uint64_t first_wrong_events; /* A frame. */
} contender;

typedef struct verify_job {
    const options *chosen;
    contender contenders[MAX_LIST + 1];
    size_t count;
    uint64_t frames, entities, against_entities;
    bool any_differ;
} verify_job;

static bool add_contender(verify_job *job, engine_choice choice, failure *why)
{
    if (choice.backend != NPR_BACKEND_CPU && choice.method == NPR_METHOD_SWEEP)
        choice.method = NPR_METHOD_AUTO;
    return engine_open(&job->contenders[job->count++].finder, &choice, job->chosen, why);
}

static bool add_opencl_devices(verify_job *job, npr_type type, failure *why)
{
    const options *chosen = job->chosen;
    const bool is_named = chosen->context.device || chosen->context.backend == NPR_BACKEND_OPENCL;
    if (npr_device_count() == 0 && (is_named || job->count == 1))
        return FAIL_WITH(why, STATUS_RESOURCE,
                         "there is no OpenCL device to compare the C path with: install the GPU's "
                         "driver, or pocl for the processor");
    if (is_named) {
        engine_choice named = engine_as_chosen(chosen);
        named.backend = NPR_BACKEND_OPENCL;
        return add_contender(job, named, why);
    }
    engine_choice choices[MAX_LIST];
    for (size_t i = 1, count = engine_list_all(chosen, type, choices); i < count; i++)
        if (!add_contender(job, choices[i], why)) return false;
    return job->count > 1 ||
           FAIL_WITH(why, STATUS_RESOURCE, "no device is left to compare the C path with");
}

static bool open_contenders(verify_job *job, npr_type type, failure *why)
{
    const options *chosen = job->chosen;
    if (!add_contender(job, engine_reference(chosen), why)) return false;
    if (chosen->context.threads > 1 && !add_contender(job, engine_c_path(chosen), why))
        return false;
    if (chosen->context.backend == NPR_BACKEND_CUDA)
        return add_contender(job, engine_as_chosen(chosen), why);
    if (chosen->context.backend != NPR_BACKEND_CPU) return add_opencl_devices(job, type, why);
    return job->count > 1 || FAIL(why, "verify compares the C path with OpenCL, CUDA or more "
                                       "threads, so --backend cpu needs --threads 2 or more");
}

static npr_request verified_request(const engine *finder, const input_frame *item)
{
    npr_request request = engine_request(finder, NPR_OUTPUT_GROW);
    request.shifts = item->data.shapes.images == NPR_IMAGES_ALL;
    return request;
}

/* A warm-up keeps kernel builds and first allocations out of the time. */
static bool find_set(engine *finder, const input_frame *item, bool warm_up, findings *found,
                     outcome *out, failure *why)
{
    npr_result result;
    npr_request request = verified_request(finder, item);
    progress_show("frame %" PRIu64 " on %.50s", item->data.index, finder->title);
    bool ok = !warm_up ||
              (engine_run(finder, item, &request, &result, why) && engine_forget(finder, why));
    request = verified_request(finder, item);
    double began = now_ms();
    if (!ok || !engine_run(finder, item, &request, &result, why))
        return FAIL_AT(why, "%s", finder->title);
    out->ms = now_ms() - began;
    out->pairs = result.count;
    out->checksum = npr_checksum(result.pairs, result.count);
    out->within_margin = result.within_margin;
    out->method = result.method;
    out->began = result.began_count;
    out->ended = result.ended_count;
    ok = pair_set_from(result.pairs, result.shifts, result.count, &found->pairs) &&
         pair_set_from_contacts(result.began, result.began_count, &found->began) &&
         pair_set_from_contacts(result.ended, result.ended_count, &found->ended);
    return ok || FAIL_NO_MEMORY(why);
}

static void free_findings(findings *found)
{
    free(found->pairs.items);
    free(found->began.items);
    free(found->ended.items);
}

static void judge(contender *who, const frame *data, const findings *reference,
                  const findings *found, outcome *out)
{
    pair_difference began = pair_set_compare(&reference->began, &found->began);
    pair_difference ended = pair_set_compare(&reference->ended, &found->ended);
    out->wrong_events = began.missing + began.extra + ended.missing + ended.extra;
    if (!who->total.wrong_events) who->first_wrong_events = data->index;

    pair_difference difference = pair_set_compare(&reference->pairs, &found->pairs);
    out->missing = difference.missing;
    out->extra = difference.extra;
    if (out->missing + out->extra == 0 || *who->first_fault) return;
    const int32_t *periods = difference.first.shift.periods;
    char shift[56] = "";
    if (data->shapes.images == NPR_IMAGES_ALL)
        snprintf(shift, sizeof shift, " with shift (%" PRId32 ", %" PRId32 ", %" PRId32 ")",
                 periods[0], periods[1], periods[2]);
    snprintf(who->first_fault, sizeof who->first_fault,
             "(%" PRIu32 ", %" PRIu32 ")%s in frame %" PRIu64, difference.first.pair.i,
             difference.first.pair.j, shift, data->index);
}

static bool record_outcome(verify_job *job, contender *who, const input_frame *item,
                           const outcome *out, failure *why)
{
    bool agrees = out->missing + out->extra + out->wrong_events == 0;
    job->any_differ |= !agrees;
    who->total.pairs += out->pairs;
    who->total.checksum += out->checksum;
    who->total.missing += out->missing;
    who->total.extra += out->extra;
    who->total.began += out->began;
    who->total.ended += out->ended;
    who->total.wrong_events += out->wrong_events;
    who->methods |= 1U << out->method;
    who->total.ms += out->ms;
    if (!job->chosen->json) return true;
    json_t *line = json_pack(
        "{so sI sI sI ss sb sI sI sf}", "scene", json_name(item->name), "frame",
        (json_int_t)item->data.index, "entities", (json_int_t)item->data.shapes.count, "pairs",
        (json_int_t)out->pairs, "checksum", checksum_digits(out->checksum).text, "agrees", agrees,
        "missing", (json_int_t)out->missing, "extra", (json_int_t)out->extra, "ms", out->ms);
    line = json_add_events(json_add_against(line, item), job->chosen, out->began, out->ended);
    line = json_add_margin(json_add_world(line, item), job->chosen, out->within_margin);
    if (job->chosen->events)
        line = json_merged(line, json_pack("{sI}", "wrong_events", (json_int_t)out->wrong_events));
    line = json_add_method(line, out->method);
    return report_json(stdout, json_add_device(line, &who->finder.info), why);
}

static void print_summary(const verify_job *job, const input_frame *item)
{
    progress_clear();
    printf("%s: %s %s", item->name, grouped(job->entities).text, input_noun(item, job->entities));
    if (item->against)
        printf(" against %s of %s", grouped(job->against_entities).text, item->against->name);
    if (job->frames > 1) printf(" in %s frames", grouped(job->frames).text);
    printf("\n  %13s  %-16s  %11s\n", "pairs", "checksum", "time");
    bool agree = true;
    for (const contender *who = job->contenders; who < job->contenders + job->count; who++) {
        printf("  %13s  %s  %8.1f ms  %s, %s\n", grouped(who->total.pairs).text,
               checksum_digits(who->total.checksum).text, who->total.ms, who->finder.title,
               method_names(who->methods).text);
        if (job->chosen->events)
            printf("  %13s  %s began, %s ended\n", "", grouped(who->total.began).text,
                   grouped(who->total.ended).text);
        if (who->total.wrong_events)
            printf("  %13s  events missing or extra: %s; the first is in frame %" PRIu64 "\n",
                   "DIFFERENT", grouped(who->total.wrong_events).text, who->first_wrong_events);
        agree &= !who->total.wrong_events && !*who->first_fault;
        if (!*who->first_fault) continue;
        printf("  %13s  %s missing and %s extra; the first is %s\n", "DIFFERENT",
               grouped(who->total.missing).text, grouped(who->total.extra).text, who->first_fault);
    }
    if (agree)
        printf("  The pair sets%s are identical, compared pair by pair.\n",
               job->chosen->events ? " and events" : "");
    fflush(stdout);
}

static void finish_input(verify_job *job, const input_frame *last)
{
    if (!job->chosen->json) print_summary(job, last);
    job->frames = job->entities = job->against_entities = 0;
    for (size_t i = 0; i < job->count; i++)
        job->contenders[i] = (contender){.finder = job->contenders[i].finder};
}

static bool verify_frame(void *user, const input_frame *item, failure *why)
{
    verify_job *job = user;
    if (job->count == 0 && !open_contenders(job, item->data.shapes.type, why)) return false;
    findings reference = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->count; i++) {
        contender *who = &job->contenders[i];
        findings found = {0};
        outcome out = {0};
        ok = find_set(&who->finder, item, job->frames == 0, i ? &found : &reference, &out, why);
        if (ok && i) judge(who, &item->data, &reference, &found, &out);
        ok = ok && record_outcome(job, who, item, &out, why);
        free_findings(&found);
    }
    free_findings(&reference);
    job->frames++;
    job->entities += item->data.shapes.count;
    if (item->against) job->against_entities += item->against->data.shapes.count;
    if (ok && item->data.is_last) finish_input(job, item);
    return ok;
}

bool command_verify(const options *chosen, failure *why)
{
    if (!chosen->operand && !chosen->scene_count)
        return FAIL(why, "name a file to verify, or give --scene NAME --n N");
    verify_job job = {.chosen = chosen};
    bool ok = input_visit(chosen, verify_frame, &job, why);
    for (size_t i = 0; i < job.count; i++) engine_close(&job.contenders[i].finder);
    return ok && (!job.any_differ || FAIL_WITH(why, STATUS_DIFFERENT, "the pair sets%s differ",
                                               chosen->events ? " or events" : ""));
}

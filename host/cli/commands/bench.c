/* Each engine is opened for one measurement and closed again. So every cold start is real, and
 * the process holds one engine's memory at a time. */
#include "commands.h"
#include "measure.h"
#include "report.h"

#include <inttypes.h>

typedef struct bench_job {
    const options *chosen;
    engine_choice choices[MAX_LIST];
    size_t count;
} bench_job;

static void print_heading(const input_frame *item)
{
    progress_clear();
    printf("%s: %s %s", item->name, grouped(item->data.shapes.count).text, input_noun(item));
    if (*item->data.label) printf(" in frame %" PRIu64, item->data.index);
    putchar('\n');
}

static bool print_measurement(const measurement *taken, bool is_first, failure *why)
{
    if (taken->chosen->json) return report_json(stdout, measurement_json(taken), why);
    if (is_first) print_heading(taken->item);
    measurement_print(taken);
    return true;
}

static bool check_agreement(const measurement *first, const measurement *taken, failure *why)
{
    if (taken->fastest.count == first->fastest.count && taken->checksum == first->checksum)
        return true;
    return FAIL_WITH(why, STATUS_DIFFERENT, "%s: %s and %s found different pairs",
                     taken->item->name, first->finder.title, taken->finder.title);
}

static bool bench_frame(void *user, const input_frame *item, failure *why)
{
    const bench_job *job = user;
    measurement first = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->count; i++) {
        measurement taken;
        ok = measure(&job->choices[i], item, job->chosen, &taken, why);
        if (i == 0) first = taken;
        ok = ok && print_measurement(&taken, i == 0, why) && check_agreement(&first, &taken, why);
        measurement_release(&taken);
    }
    return ok;
}

bool command_bench(const options *chosen, failure *why)
{
    options plan = *chosen;
    plan.has_frame = true; /* One frame of a file is timed: the first, unless --frame says. */
    bench_job job = {.chosen = &plan, .choices = {engine_as_chosen(chosen)}, .count = 1};
    if (!chosen->has_backend && !chosen->context.device) job.count = engine_list_all(job.choices);
    return input_visit(&plan, bench_frame, &job, why);
}

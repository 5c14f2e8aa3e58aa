/* The first setup to finish an input gives the answer that the others must match. */
#include "bench/publish.h"
#include "bench/result_lines.h"
#include "commands.h"
#include "report.h"
#include "values.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct bench_job {
    options plan;
    sweep setups;
    publisher out;
    double *times; /* Room for the three arrays of times in a measurement. */
    bool *within_margin;
    const input_frame *item;
    const char *first_setup; /* NULL until one has finished `item`. */
    answer expected;
    exit_status failed_tuning; /* Of the latest tuning that was passed over. */
} bench_job;

static bool check_agreement(bench_job *job, const answer *found, const json_t *result, failure *why)
{
    if (!job->first_setup) {
        job->first_setup = result_text(result, "setup");
        job->expected = *found;
    }
    return memcmp(found, &job->expected, sizeof *found) == 0 ||
           FAIL_WITH(why, STATUS_DIFFERENT, "the pairs%s differ from those of %s",
                     job->plan.events ? " or events" : "", job->first_setup);
}

static bool time_setup(bench_job *job, const setup *which, failure *why)
{
    size_t frames = job->plan.timed_frames;
    measurement taken = {.which = which,
                         .item = job->item,
                         .chosen = &job->plan,
                         .frame_ms = job->times,
                         .caller_wall_ms = job->times + frames,
                         .caller_cpu_ms = job->times + 2 * frames,
                         .within_margin = job->within_margin};
    if (!measure(&taken, why)) return false;
    json_t *result = result_of(&taken);
    if (json_array_append_new(job->out.results, result) != 0) return FAIL_NO_MEMORY(why);
    return publisher_print(&job->out, json_array_size(job->out.results) - 1, why) &&
           check_agreement(job, &taken.found, result, why);
}

/* A range of sizes ends where memory does. One tuning that fails does not cost the user the rest
 * of them, but it still fails the run. */
static bool visit_setup(void *user, const setup *which, failure *why)
{
    bench_job *job = user;
    if (time_setup(job, which, why)) return true;
    char *name = setup_name(which, &job->plan, job->item);
    if (name)
        failure_locate(why, "%s entities on %s", grouped(job->item->data.shapes.count).text, name);
    free(name);

    bool ends_range = why->status == STATUS_MEMORY && job->plan.has_size_range;
    if (!ends_range && !which->choice.tuning) return false;
    if (!ends_range && job->failed_tuning != STATUS_DIFFERENT) job->failed_tuning = why->status;
    failure_locate(why, "passed over");
    report_failure(why);
    return true;
}

static bool visit_input(void *user, const input_frame *item, failure *why)
{
    bench_job *job = user;
    if (!job->setups.target_count &&
        !sweep_plan(&job->setups, &job->plan, item->data.shapes.type, why))
        return false;
    job->item = item;
    job->first_setup = NULL;
    return sweep_visit(&job->setups, item->data.shapes.count, visit_setup, job, why);
}

/* The powers of two, and then all the cores. */
static void list_thread_counts(count_list *counts)
{
    const uint32_t cores = npr_host_cores();
    for (uint32_t count = 1; count < cores; count *= 2) counts->items[counts->length++] = count;
    counts->items[counts->length++] = cores;
}

static bool widen_to_sweep(options *plan, failure *why)
{
    if (!plan->transfers) plan->transfers = 1U << TRANSFERS_WITH | 1U << TRANSFERS_WITHOUT;
    if (!plan->methods) plan->methods = 1U << NPR_METHOD_AUTO | 1U << NPR_METHOD_BRUTE;
    if (!plan->threads.length) list_thread_counts(&plan->threads);
    return (plan->cores.length || value_cores("all", plan, why)) &&
           (plan->sizes.length || plan->operand || value_sizes("1k..max", plan, why));
}

/* Linux kills a process that takes too much, so a range needs a limit that fails it first. The
 * scene is held outside that limit, and is kept to a quarter of it. */
static void fit_range_to_memory(options *plan)
{
    uint64_t *limit = &plan->context.memory_limit;
    if (!*limit) *limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    count_list *sizes = &plan->sizes;
    size_t width = plan->scene_count ? 0 : SCENE_WIDEST_ROW;
    for (size_t i = 0; i < plan->scene_count; i++)
        if (scene_row_width(plan->scenes[i]) > width) width = scene_row_width(plan->scenes[i]);
    size_t row_bytes = width * (sizeof(float) + (plan->float64 ? sizeof(double) : 0));
    while (sizes->length > 1 && sizes->items[sizes->length - 1] * row_bytes > *limit / 4)
        sizes->length--;
}

static bool make_plan(const options *chosen, options *plan, failure *why)
{
    *plan = *chosen;
    plan->has_frame = true; /* One frame of a file is timed: the first, unless --frame says. */
    if (!plan->has_backend) plan->auto_threads = 1; /* Only --backend auto times auto's choice. */
    if (plan->operand && (plan->move > 0 || plan->drift > 0))
        return FAIL(why, "--move and --drift are for built-in scenes");
    if (plan->sweep && !widen_to_sweep(plan, why)) return false;
    if (plan->has_size_range) fit_range_to_memory(plan);
    return true;
}

static bool finish(bench_job *job, failure *why)
{
    publisher_print_findings(&job->out);
    bool has_results = json_array_size(job->out.results) > 0;
    if (has_results && !publisher_write_files(&job->out, why)) return false;
    if (job->failed_tuning) return FAIL_WITH(why, job->failed_tuning, "a tuning failed");
    return has_results || FAIL_NO_MEMORY(why);
}

bool command_bench(const options *chosen, failure *why)
{
    bench_job job = {.times = calloc(3 * chosen->timed_frames, sizeof *job.times),
                     .within_margin = calloc(chosen->timed_frames, sizeof *job.within_margin)};
    bool ok = ((job.times && job.within_margin) || FAIL_NO_MEMORY(why)) &&
              make_plan(chosen, &job.plan, why) && publisher_open(&job.out, &job.plan, why) &&
              input_visit(&job.plan, visit_input, &job, why) && finish(&job, why);
    publisher_close(&job.out);
    free(job.times);
    free(job.within_margin);
    return ok;
}

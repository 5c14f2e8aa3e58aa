#include "sweep.h"

#include "bandwidth.h"
#include "progress.h"
#include "tunings.h"

#include <stdlib.h>

/* Past this, brute force would take most of a run, so it is timed only if it is the one method. */
enum { MOST_FOR_BRUTE_FORCE = 30000 };

typedef struct visit_job {
    const options *chosen;
    bool is_only_target, only_brute_force;
    setup_visitor visit;
    void *user;
} visit_job;

static bool probe(target *self, const options *chosen, failure *why)
{
    engine finder;
    self->choice.tuning = NULL;
    self->choice.method = NPR_METHOD_AUTO;
    progress_show("measuring the copy bandwidth");
    bool ok = engine_open(&finder, &self->choice, chosen, why) &&
              bandwidth_measure(&finder, &self->copy_bytes_per_second, why);
    self->info = finder.info;
    engine_close(&finder);
    return ok;
}

bool sweep_plan(sweep *self, const options *chosen, npr_type type, failure *why)
{
    engine_choice choices[MAX_LIST] = {engine_as_chosen(chosen)};
    *self = (sweep){.chosen = chosen, .target_count = 1};
    bool lacks_device = choices[0].backend == NPR_BACKEND_OPENCL && npr_device_count() == 0;
    bool only_sweeps = chosen->methods == 1U << NPR_METHOD_SWEEP;
    if (!engine_check_method(chosen, why)) return false;
    if (!chosen->has_backend && !chosen->context.device && !lacks_device && !only_sweeps)
        self->target_count = engine_list_all(chosen, type, choices);
    else if (!engine_check_threads(chosen, why))
        return false;
    for (size_t i = 0; i < self->target_count; i++) {
        self->targets[i].choice = choices[i];
        if (!probe(&self->targets[i], chosen, why)) return false;
    }
    target *first = &self->targets[0];
    bool is_free = first->choice.backend == NPR_BACKEND_AUTO && !first->choice.named_device;
    if (is_free && type == NPR_FLOAT64 && !first->info.has_float64) {
        first->choice.backend = NPR_BACKEND_CPU; /* Where the context would move. */
        if (!probe(first, chosen, why)) return false;
    }
    bool has_device = self->targets[self->target_count - 1].info.backend != NPR_BACKEND_CPU;
    if (has_device || chosen->transfers != 1U << TRANSFERS_WITHOUT) return true;
    bool is_c_path_by_choice = engine_as_chosen(chosen).backend == NPR_BACKEND_CPU;
    return FAIL_WITH(why, is_c_path_by_choice ? STATUS_INPUT : STATUS_RESOURCE,
                     "--resident needs an OpenCL device or --backend cuda%s",
                     only_sweeps ? ", and devices have no --method sweep" : "");
}

static bool is_c_path(const setup *which)
{
    return which->hardware->info.backend == NPR_BACKEND_CPU;
}

/* Beside devices, the C path is their yardstick, and runs with no tuning. */
static bool each_tuning(const visit_job *job, setup which, failure *why)
{
    const options *chosen = job->chosen;
    if (!chosen->tuning_count || (is_c_path(&which) && !job->is_only_target))
        return job->visit(job->user, &which, why);
    bool ok = true;
    for (size_t list = 0; ok && list < chosen->tuning_count; list++) {
        char *setting = strdup(chosen->tunings[list]);
        which.choice.tuning = setting;
        ok = setting || FAIL_NO_MEMORY(why);
        for (size_t k = 0; ok && tuning_at(chosen->tunings[list], k, setting); k++)
            ok = job->visit(job->user, &which, why);
        free(setting);
    }
    return ok;
}

static bool each_transfer(const visit_job *job, setup which, failure *why)
{
    if (!job->chosen->transfers) return each_tuning(job, which, why);
    for (unsigned kind = TRANSFERS_WITH; kind <= TRANSFERS_WITHOUT; kind++) {
        which.resident = kind == TRANSFERS_WITHOUT;
        if (job->chosen->transfers & 1U << kind && !each_tuning(job, which, why)) return false;
    }
    return true;
}

/* Counts that the device does not exceed stand for the whole of it, which runs last and once. */
static bool each_core_count(const visit_job *job, setup which, failure *why)
{
    const npr_device_info *info = &which.hardware->info;
    const count_list *cores = &job->chosen->cores;
    bool divides = !info->is_gpu && which.choice.method != NPR_METHOD_BRUTE;
    bool wants_whole = !divides || cores->length == 0;
    for (size_t i = 0; divides && i < cores->length; i++) {
        which.choice.cores = (uint32_t)cores->items[i];
        if (which.choice.cores >= info->compute_units)
            wants_whole = true;
        else if (!each_transfer(job, which, why))
            return false;
    }
    which.choice.cores = 0;
    return !wants_whole || each_transfer(job, which, why);
}

static bool each_thread_count(const visit_job *job, setup which, failure *why)
{
    const count_list *threads = &job->chosen->threads;
    if (threads->length == 0) return each_tuning(job, which, why);
    bool only_fewest = which.choice.method == NPR_METHOD_BRUTE && !job->only_brute_force;
    for (size_t i = 0; i < (only_fewest ? 1 : threads->length); i++) {
        which.choice.threads = (uint32_t)threads->items[i];
        if (!each_tuning(job, which, why)) return false;
    }
    return true;
}

bool sweep_visit(const sweep *self, uint64_t entities, setup_visitor visit, void *user,
                 failure *why)
{
    const unsigned brute = 1U << NPR_METHOD_BRUTE;
    unsigned methods = self->chosen->methods ? self->chosen->methods : 1U << NPR_METHOD_AUTO;
    if (methods != brute && entities > MOST_FOR_BRUTE_FORCE) methods &= ~brute;
    visit_job job = {self->chosen, self->target_count == 1, methods == brute, visit, user};
    for (unsigned method = 0; methods >> method; method++)
        for (size_t i = 0; methods & 1U << method && i < self->target_count; i++) {
            setup which = {.hardware = &self->targets[i], .choice = self->targets[i].choice};
            which.choice.method = (npr_method)method;
            if (method == NPR_METHOD_SWEEP && !is_c_path(&which)) continue;
            if (!(is_c_path(&which) ? each_thread_count : each_core_count)(&job, which, why))
                return false;
        }
    return true;
}

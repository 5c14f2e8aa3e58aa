/* Strong scaling keeps the entities as ranks are added. Weak scaling keeps those of each rank. */
#include "bench/result_lines.h"
#include "decomposition.h"
#include "mpi_commands.h"
#include "node_cores.h"
#include "values.h"

#include <stdlib.h>
#include <time.h>

typedef struct run {
    options input; /* Names one file, or one scene at one size. */
    int ranks;
    bool is_weak;
    json_t *alone; /* On rank 0: the line of the same input on one rank, once there is one. */
} run;

/* A warm-up frame comes first. On success, `*line` has the result unless memory ran out. */
static bool time_frames(const decomposition *ranks, double *ms, json_t **line, failure *why)
{
    const uint64_t frames = ranks->chosen->timed_frames;
    const npr_mpi_request request = {.size = sizeof request,
                                     .output = ranks->chosen->count_only ? NPR_OUTPUT_COUNT
                                                                         : NPR_OUTPUT_GROW};
    npr_mpi_result result;
    if (!decomposition_search(ranks, &request, &result, ms, why)) return false;
    for (uint64_t k = 0; k < frames; k++)
        if (!decomposition_search(ranks, &request, &result, &ms[k], why)) return false;
    json_t *times = json_array();
    for (uint64_t k = 0; k < frames; k++) json_array_append_new(times, json_real(ms[k]));
    const double median_ms = sort_for_median(ms, frames);
    const uint64_t checksum = result.pairs ? checksum_of(result.pairs, result.count) : 0;
    *line = json_merged(json_pack("{so sf sf so}", "scene", json_name(ranks->name), "min_ms", ms[0],
                                  "median_ms", median_ms, "frame_ms", times),
                        decomposition_describe(ranks, &result, checksum));
    return true;
}

static bool time_input(MPI_Comm comm, const options *input, json_t **line, failure *why)
{
    decomposition ranks = {0};
    double *ms = calloc(input->timed_frames, sizeof *ms);
    const bool ok = all_succeed(comm, ms || FAIL_NO_MEMORY(why), why) && ms &&
                    decomposition_open(&ranks, comm, input, why) &&
                    time_frames(&ranks, ms, line, why);
    decomposition_close(&ranks);
    free(ms);
    return ok;
}

/* MPI's own waits spin, which would take cores from the ranks that are being timed. */
static void sleep_until_all_arrive(void)
{
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int is_over = 0; !is_over; MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE))
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

static double median_in(const json_t *line)
{
    return result_number(line, "median_ms");
}

static void print_row(const json_t *line, const run *which, double speedup)
{
    if (which->ranks == 1) {
        printf("\n%s, on %s\n", result_text(line, "scene"), result_text(line, "device"));
        printf("%-7s %5s %14s %14s %10s %8s %11s %13s %12s\n", "scaling", "ranks", "entities",
               "pairs", "median ms", "speedup", "halo", "bytes sent", "partition ms");
    }
    printf("%-7s %5d %14s %14s %10.1f %7.2fx %11s %13s %12.1f\n",
           which->is_weak ? "weak" : "strong", which->ranks, count_in(line, "entities").text,
           count_in(line, "pairs").text, median_in(line), speedup,
           count_in(line, "halo_entities").text, count_in(line, "bytes_sent").text,
           result_number(line, "partition_ms"));
}

static bool agrees(const json_t *line, const json_t *alone, const char *key)
{
    return !json_object_get(line, key) ||
           json_equal(json_object_get(line, key), json_object_get(alone, key));
}

/* The speedup is in entities for each second, so the ideal is the number of ranks in both kinds. */
static bool report(run *which, json_t *line, failure *why)
{
    if (!line) return FAIL_NO_MEMORY(why);
    if (!which->alone) which->alone = json_incref(line);
    if (!which->is_weak &&
        !(agrees(line, which->alone, "pairs") && agrees(line, which->alone, "checksum")))
        return FAIL_WITH(why, STATUS_DIFFERENT, "%d ranks found other pairs than one",
                         which->ranks);
    const double speedup =
        (which->is_weak ? which->ranks : 1) * median_in(which->alone) / median_in(line);
    if (which->input.json) {
        json_t *head =
            json_pack("{ss sf}", "scaling", which->is_weak ? "weak" : "strong", "speedup", speedup);
        return report_json(stdout, json_merged(head, json_incref(line)), why);
    }
    print_row(line, which, speedup);
    return report_flush(why);
}

static bool run_on_first_ranks(run *which, failure *why)
{
    const int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < which->ranks, rank, &comm);
    json_t *line = NULL;
    const bool ok = (rank >= which->ranks || time_input(comm, &which->input, &line, why)) &&
                    (rank > 0 || report(which, line, why));
    json_decref(line);
    MPI_Comm_free(&comm);
    sleep_until_all_arrive();
    return all_succeed(MPI_COMM_WORLD, ok, why);
}

/* The powers of two, then all ranks, then zero. */
static int next_rank_count(int ranks)
{
    const int all = size_of(MPI_COMM_WORLD);
    if (ranks == all) return 0;
    return ranks > all / 2 ? all : 2 * ranks;
}

/* One rank is the start of both kinds. A file has only its own size. */
static bool scale(const options *input, failure *why)
{
    run which = {.input = *input};
    bool ok = true;
    for (which.ranks = 1; ok && which.ranks; which.ranks = next_rank_count(which.ranks))
        ok = run_on_first_ranks(&which, why);
    which.is_weak = true;
    for (which.ranks = 1; ok && !input->operand && (which.ranks = next_rank_count(which.ranks));) {
        which.input.sizes.items[0] = input->sizes.items[0] * (uint64_t)which.ranks;
        ok = run_on_first_ranks(&which, why);
    }
    json_decref(which.alone);
    return ok;
}

bool command_mpi_bench(const options *chosen, failure *why)
{
    options lists = with_share_of_cores(chosen);
    if (lists.operand) return scale(&lists, why);
    if (!lists.scene_count && !value_scenes("gas3d", &lists, why)) return false;
    if (!lists.sizes.length && !value_sizes("1M", &lists, why)) return false;
    options input = lists;
    input.scene_count = input.sizes.length = 1;
    for (size_t s = 0; s < lists.scene_count; s++) {
        for (size_t n = 0; n < lists.sizes.length; n++) {
            input.scenes[0] = lists.scenes[s];
            input.sizes.items[0] = lists.sizes.items[n];
            if (!scale(&input, why)) return false;
        }
    }
    return true;
}

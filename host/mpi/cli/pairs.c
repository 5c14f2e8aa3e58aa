/* Unless they are to be written, pairs arrive in chunks, so they may be larger than memory. */
#include "bench/result_lines.h"
#include "mpi_commands.h"
#include "node_cores.h"
#include "write.h"

static bool add_to_checksum(void *user, const npr_contact *pairs, uint64_t count)
{
    *(uint64_t *)user += checksum_of(pairs, count);
    return true;
}

static void print_summary(FILE *to, const char *name, const json_t *line, double ms)
{
    fprintf(to, "%s: %s pairs among %s entities", name, count_in(line, "pairs").text,
            count_in(line, "entities").text);
    if (result_number(line, "skipped") > 0)
        fprintf(to, ", less %s invalid", count_in(line, "skipped").text);
    fprintf(to, "\n  ranks     %s, the first on %s\n", count_in(line, "ranks").text,
            result_text(line, "device"));
    fprintf(to, "  time      %.1f ms, after %.1f ms to partition\n", ms,
            result_number(line, "partition_ms"));
    fprintf(to, "  halo      %s entities, %s bytes sent\n", count_in(line, "halo_entities").text,
            count_in(line, "bytes_sent").text);
    const char *checksum = result_text(line, "checksum");
    if (*checksum) fprintf(to, "  checksum  %s\n", checksum);
}

static bool find_pairs(const decomposition *ranks, output *file, failure *why)
{
    const options *chosen = ranks->chosen;
    uint64_t checksum = 0;
    npr_mpi_request request = {.size = sizeof request, .user = &checksum};
    if (!chosen->output) request.output = chosen->count_only ? NPR_OUTPUT_COUNT : NPR_OUTPUT_CHUNKS;
    if (request.output == NPR_OUTPUT_CHUNKS) request.on_pairs = add_to_checksum;
    FILE *summary = file->stream == stdout ? stderr : stdout;
    npr_mpi_result result;
    double ms = 0;
    if (!decomposition_search(ranks, &request, &result, &ms, why)) return false;
    if (chosen->output) {
        checksum = checksum_of(result.pairs, result.count);
        if (!write_all_pairs(ranks->comm, file, &result, why)) return false;
    }
    json_t *line = json_merged(json_pack("{si sf}", "frame", 0, "ms", ms),
                               decomposition_describe(ranks, &result, checksum));
    if (chosen->json || !line) return report_json(summary, line, why);
    print_summary(summary, ranks->name, line, ms);
    json_decref(line);
    return true;
}

bool command_mpi_pairs(const options *chosen, failure *why)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    const options own = with_share_of_cores(chosen);
    if (!chosen->operand) return FAIL(why, "name a .npy file to read");
    output file = {0};
    decomposition ranks = {0};
    const bool writes = chosen->output && rank_in(comm) == 0;
    const bool ok = all_succeed(comm, !writes || output_open(&file, chosen->output, why), why) &&
                    decomposition_open(&ranks, comm, &own, why) && find_pairs(&ranks, &file, why);
    output_discard(&file);
    decomposition_close(&ranks);
    return ok;
}

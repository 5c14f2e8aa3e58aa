#include "decomposition.h"

#include "progress.h"
#include "report.h"

#include <inttypes.h>

int rank_in(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int size_of(MPI_Comm comm)
{
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

bool all_succeed(MPI_Comm comm, bool ok, failure *why)
{
    int first = ok ? size_of(comm) : rank_in(comm);
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
    if (first == size_of(comm)) return ok;
    MPI_Bcast(why, sizeof *why, MPI_BYTE, first, comm);
    return false;
}

static uint64_t reduce(MPI_Comm comm, uint64_t value, MPI_Op operation)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, comm);
    return value;
}

uint64_t sum_over(MPI_Comm comm, uint64_t value)
{
    return reduce(comm, value, MPI_SUM);
}

uint64_t most_over(MPI_Comm comm, uint64_t value)
{
    return reduce(comm, value, MPI_MAX);
}

static bool check(const decomposition *self, npr_status status, failure *why)
{
    return status == NPR_OK ||
           FAIL_WITH(why, engine_exit_status(status), "%s", npr_mpi_message(self->context));
}

static double start_together(MPI_Comm comm)
{
    MPI_Barrier(comm);
    return now_ms();
}

/* A rank that could not read its slice never gets here, and makes the matching call of all_succeed
 * in decomposition_open. */
static bool take_slice(void *user, const input_frame *item, failure *why)
{
    decomposition *self = user;
    self->name = item->name;
    self->assumed_columns = item->data.assumed_columns;
    if (!all_succeed(self->comm, true, why)) return false;
    progress_show("partitioning");
    npr_mpi_part part = {.size = sizeof part};
    const double began = start_together(self->comm);
    if (!check(self, npr_mpi_partition(self->context, &item->data.shapes, &part), why))
        return FAIL_AT(why, "%s", item->name);
    self->partition_ms = now_ms() - began;
    self->shapes = *part.shapes;
    self->entities = sum_over(self->comm, self->shapes.count);
    self->partition_bytes = sum_over(self->comm, part.bytes_sent);
    return true;
}

bool decomposition_open(decomposition *self, MPI_Comm comm, const options *chosen, failure *why)
{
    *self = (decomposition){.comm = comm, .chosen = chosen};
    if (chosen->operand && strcmp(chosen->operand, "-") == 0)
        return FAIL(why, "each rank reads its own slice, so name a file and not standard input");
    npr_context_options wanted = chosen->context;
    wanted.backend = engine_as_chosen(chosen).backend;
    if (!engine_check_method(chosen, why) || !engine_check_threads(chosen, why) ||
        !check(self, npr_mpi_context_create(comm, &wanted, &chosen->set, &self->context), why))
        return false;
    options sliced = *chosen;
    sliced.read.piece = (slice){(uint32_t)rank_in(comm), (uint32_t)size_of(comm)};
    const bool ok = input_visit(&sliced, take_slice, self, why);
    return self->name ? ok : all_succeed(comm, false, why);
}

void decomposition_close(decomposition *self)
{
    npr_mpi_context_destroy(self->context);
    self->context = NULL;
}

/* The library's message ends with a row of the rank's part, which the user never sees. */
static void explain_entity(const decomposition *self, const npr_mpi_result *result, failure *why)
{
    const char *message = npr_mpi_message(self->context);
    if (result->invalid_reason == NPR_INVALID_REACH)
        failure_set(why, STATUS_INPUT, "%.*s", (int)(strrchr(message, ':') - message), message);
    else
        engine_explain_invalid(result->invalid_reason, self->assumed_columns, why);
    failure_locate(why, "row %" PRIu64, result->invalid_id);
}

bool decomposition_search(const decomposition *self, const npr_mpi_request *request,
                          npr_mpi_result *result, double *ms, failure *why)
{
    *result = (npr_mpi_result){.size = sizeof *result};
    progress_show("searching");
    const double began = start_together(self->comm);
    const npr_status status = npr_mpi_find_pairs(self->context, &self->shapes, request, result);
    *ms = now_ms() - began;
    progress_clear();
    if (check(self, status, why)) return true;
    if (status == NPR_ERROR_ENTITY) explain_entity(self, result, why);
    return FAIL_AT(why, "%s", self->name);
}

uint64_t checksum_of(const npr_contact *pairs, uint64_t count)
{
    uint64_t sum = 0;
    for (uint64_t k = 0; k < count; k++)
        sum += npr_checksum(&(npr_pair){(uint32_t)pairs[k].a, (uint32_t)pairs[k].b}, 1);
    return sum;
}

json_t *decomposition_describe(const decomposition *self, const npr_mpi_result *result,
                               uint64_t checksum)
{
    MPI_Comm comm = self->comm;
    const phrase digits = checksum_digits(sum_over(comm, checksum));
    const json_int_t skipped = (json_int_t)sum_over(comm, result->skipped);
    const json_int_t tests = (json_int_t)sum_over(comm, result->tests);
    const json_int_t halo = (json_int_t)sum_over(comm, result->halo_sent);
    const json_int_t largest_halo = (json_int_t)most_over(comm, result->halo_received);
    const json_int_t bytes = (json_int_t)sum_over(comm, result->bytes_sent);
    const json_int_t partners = (json_int_t)most_over(comm, result->partners);
    npr_device_info info = {.size = sizeof info};
    npr_mpi_context_describe(self->context, &info);
    // clang-format off
    json_t *line = json_pack("{si sI sI sI ss* sI sI sI sI sI sf sI}",
        "ranks", size_of(comm),
        "entities", (json_int_t)self->entities,
        "skipped", skipped,
        "pairs", (json_int_t)result->total,
        "checksum", self->chosen->count_only ? NULL : digits.text,
        "tests", tests,
        "halo_entities", halo,
        "largest_halo", largest_halo,
        "bytes_sent", bytes,
        "most_partners", partners,
        "partition_ms", self->partition_ms,
        "partition_bytes", (json_int_t)self->partition_bytes);
    // clang-format on
    line = json_add_world(line, &(input_frame){.data.shapes = self->shapes});
    return json_add_device(line, &info);
}

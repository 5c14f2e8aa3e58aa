/* A rank searches its own entities where they lie, and then its border against the halos that it is
 * sent. No rank waits for another during the first, which is nearly all of the work. */
#include "base/sized_structs.h"
#include "halo.h"

#include <inttypes.h>

#define PAIRS_REQUEST STRUCT_KIND(npr_mpi_request, user)
#define PAIRS_RESULT STRUCT_KIND(npr_mpi_result, invalid_id)

enum { PAIR_BLOCK = 2048, LEAST_HALO_BATCH = 1 << 18 };

typedef struct {
    npr_mpi_context *context;
    npr_mpi_request request;
    npr_mpi_result result;
    EntityTable border, halo;
    npr_status delivery; /* Why a callback ended the library's search. */
} Search;

/* ---- Delivery ------------------------------------------------------------------------------- */

/* Turns rows into ids. Rows are in no spatial order, so nearly every id is a cache miss. */
static void look_up_ids(const EntityTable first, const EntityTable second, const npr_pair *pairs,
                        uint64_t count, npr_contact *contacts)
{
    enum { AHEAD = 32 };
    for (uint64_t k = 0; k < count; k++) {
        if (first.schema.has_ids && k + AHEAD < count) {
            __builtin_prefetch(value_at(first.ids, pairs[k + AHEAD].i), 0, 2);
            __builtin_prefetch(value_at(second.ids, pairs[k + AHEAD].j), 0, 2);
        }
        const uint64_t a = id_at(&first, pairs[k].i);
        const uint64_t b = id_at(&second, pairs[k].j);
        contacts[k] = (npr_contact){smaller(a, b), larger(a, b)};
    }
}

/* Gives pairs of rows in two tables to the caller, as ids. */
static npr_status deliver(Search *search, const EntityTable *first, const EntityTable *second,
                          const npr_pair *pairs, uint64_t count)
{
    Communicator *comm = &search->context->comm;
    Array *kept = &search->context->found.pairs;
    const npr_mpi_request *request = &search->request;
    search->result.count += count;
    if (request->output == NPR_OUTPUT_COUNT) return NPR_OK;
    const bool is_chunked = request->output == NPR_OUTPUT_CHUNKS;
    for (uint64_t length = 0; count > 0; pairs += length, count -= length) {
        length = is_chunked ? smaller(count, PAIR_BLOCK) : count;
        if (is_chunked) kept->count = 0;
        npr_contact *contacts = npr_mpi_append(comm, kept, length, sizeof *contacts);
        if (!contacts) return NPR_ERROR_MEMORY;
        look_up_ids(*first, *second, pairs, length, contacts);
        if (is_chunked && !request->on_pairs(request->user, contacts, length))
            return FAIL(comm, NPR_STOPPED, "the callback stopped the search");
    }
    return NPR_OK;
}

/* The status of a search by the library, which a failed delivery may have stopped. */
static npr_status outcome(Search *search, npr_status status)
{
    npr_mpi_context *context = search->context;
    return status == NPR_STOPPED ? search->delivery
                                 : relay(&context->comm, context->engine, status);
}

/* ---- This rank's own pairs ------------------------------------------------------------------ */

static bool take_own_pairs(void *user, const npr_chunk *chunk)
{
    Search *search = user;
    const EntityTable *table = &search->context->table;
    search->delivery = deliver(search, table, table, chunk->pairs, chunk->count);
    return search->delivery == NPR_OK;
}

static npr_status refuse_entity(npr_mpi_context *context, const npr_result *found)
{
    Communicator *comm = &context->comm;
    const uint64_t id = id_at(&context->table, found->invalid_index);
    const npr_status status =
        FAIL(comm, NPR_ERROR_ENTITY, "%s (id %" PRIu64 ")", npr_message(context->engine), id);
    comm->failure.invalid_reason = found->invalid_reason;
    comm->failure.invalid_id = id;
    return status;
}

static npr_status search_own(Search *search)
{
    npr_mpi_context *context = search->context;
    const npr_output output = search->request.output;
    const npr_request request = {.size = sizeof request,
                                 .output = output,
                                 .on_chunk = output == NPR_OUTPUT_CHUNKS ? take_own_pairs : NULL,
                                 .user = search};
    npr_shapes shapes = context->shapes;
    shapes.ids = (npr_view){0}; /* The set would copy them. */
    TRY(outcome(search, npr_set_update(context->own, &shapes)));
    npr_result found = {.size = sizeof found};
    const npr_status status = npr_search_run(context->own_search, context->own, &request, &found);
    TRY(status == NPR_ERROR_ENTITY ? refuse_entity(context, &found) : outcome(search, status));
    search->result.skipped = found.skipped;
    search->result.tests = found.tests;
    if (output == NPR_OUTPUT_CHUNKS) return NPR_OK;
    return deliver(search, &context->table, &context->table, found.pairs, found.count);
}

/* ---- Pairs across ranks --------------------------------------------------------------------- */

static npr_shapes shapes_in(const npr_mpi_context *context, const Array *records)
{
    return npr_mpi_shapes_of(&context->table.schema, records->items, records->count);
}

/* Appends the priorities of the records that have none yet. */
static npr_status add_priorities(npr_mpi_context *context, const Array *records, int owner,
                                 Array *priorities)
{
    const npr_shapes shapes = shapes_in(context, records);
    const EntityTable table = npr_mpi_table_of(&shapes);
    const size_t first = priorities->count;
    uint16_t *added =
        npr_mpi_append(&context->comm, priorities, table.count - first, sizeof *added);
    if (!added) return NPR_ERROR_MEMORY;
    Extents extents;
    for (size_t row = first; row < table.count; row += BLOCK) {
        npr_mpi_measure(&table, &context->space, NULL, row, table.count, &extents);
        for (size_t k = 0; k < extents.count; k++)
            *added++ = (uint16_t)priority_of(&context->comm, owner, size_class_in(&extents, k));
    }
    return NPR_OK;
}

static npr_status index_border(Search *search)
{
    npr_mpi_context *context = search->context;
    const Array *rows = &context->region.border;
    Array *records = &context->found.border_records;
    if (rows->count == 0) return NPR_OK;
    if (!refill(&context->comm, records, rows->count, npr_mpi_record_bytes(&context->table.schema)))
        return NPR_ERROR_MEMORY;
    npr_mpi_pack(&context->table, rows->items, rows->count, records->items);
    TRY(add_priorities(context, records, context->comm.rank, &context->found.border_priorities));
    const npr_shapes shapes = shapes_in(context, records);
    search->border = npr_mpi_table_of(&shapes);
    return outcome(search, npr_set_update(context->across.first, &shapes));
}

/* Both ranks can find a pair, since each of its entities may have been sent for another's sake.
 * Only the rank that received the one of higher priority reports it. */
static bool take_pairs_across(void *user, const npr_chunk *chunk)
{
    Search *search = user;
    const uint16_t *own = search->context->found.border_priorities.items;
    const uint16_t *theirs = search->context->found.halo_priorities.items;
    npr_pair ours[PAIR_BLOCK];
    for (uint64_t k = 0; k < chunk->count && search->delivery == NPR_OK;) {
        size_t count = 0;
        for (; k < chunk->count && count < PAIR_BLOCK; k++)
            if (theirs[chunk->pairs[k].j] > own[chunk->pairs[k].i]) ours[count++] = chunk->pairs[k];
        search->delivery = deliver(search, &search->border, &search->halo, ours, count);
    }
    return search->delivery == NPR_OK;
}

/* Searches the halo records that have arrived against the border, and then discards them. */
static npr_status search_halo(Search *search)
{
    npr_mpi_context *context = search->context;
    const TwoSetSearch *across = &context->across;
    const npr_shapes shapes = shapes_in(context, &context->found.halo_records);
    context->found.halo_records.count = context->found.halo_priorities.count = 0;
    if (shapes.count == 0 || search->border.count == 0) return NPR_OK;
    search->halo = npr_mpi_table_of(&shapes);
    const npr_request request = {.size = sizeof request,
                                 .output = NPR_OUTPUT_CHUNKS,
                                 .on_chunk = take_pairs_across,
                                 .user = search,
                                 .against = across->second};
    npr_result found = {.size = sizeof found};
    TRY(outcome(search, npr_set_update(across->second, &shapes)));
    TRY(outcome(search, npr_search_run(across->search, across->first, &request, &found)));
    search->result.tests += found.tests;
    return NPR_OK;
}

static void pack_halo(void *user, const uint32_t *rows, size_t count, char *items)
{
    const Search *search = user;
    npr_mpi_pack(&search->context->table, rows, count, items);
}

/* A halo is searched in batches, so it need not fit in memory. */
static npr_status unpack_halo(void *user, Piece piece)
{
    Search *search = user;
    npr_mpi_context *context = search->context;
    Array *records = &context->found.halo_records;
    const size_t record_bytes = npr_mpi_record_bytes(&context->table.schema);
    void *added = npr_mpi_append(&context->comm, records, piece.count, record_bytes);
    if (!added) return NPR_ERROR_MEMORY;
    memcpy(added, piece.items, piece.count * record_bytes);
    TRY(add_priorities(context, records, piece.from, &context->found.halo_priorities));
    const bool is_full = records->count >= larger(context->table.count / 4, LEAST_HALO_BATCH);
    return is_full ? search_halo(search) : NPR_OK;
}

/* ---- The call ------------------------------------------------------------------------------- */

static npr_status read_arguments(Search *search, const npr_mpi_request *given,
                                 const npr_mpi_result *result)
{
    Communicator *comm = &search->context->comm;
    TRY(record_failure(comm, npr_check_struct(&comm->cause, PAIRS_RESULT, result)));
    TRY(record_failure(comm,
                       npr_read_struct(&comm->cause, PAIRS_REQUEST, given, &search->request)));
    const npr_output output = search->request.output;
    if (output != NPR_OUTPUT_GROW && output != NPR_OUTPUT_COUNT && output != NPR_OUTPUT_CHUNKS) {
        return FAIL(comm, NPR_ERROR_ARGUMENT,
                    "request.output is not NPR_OUTPUT_GROW, NPR_OUTPUT_COUNT or NPR_OUTPUT_CHUNKS");
    }
    if ((output == NPR_OUTPUT_CHUNKS) == (search->request.on_pairs != NULL)) return NPR_OK;
    return FAIL(comm, NPR_ERROR_ARGUMENT, "request.on_pairs and NPR_OUTPUT_CHUNKS go together");
}

/* Collective, and ends in agreement. */
static npr_status find_pairs(Search *search)
{
    npr_mpi_context *context = search->context;
    Communicator *comm = &context->comm;
    const Traffic *traffic = &context->exchange.traffic;
    context->found.pairs.count = context->found.border_priorities.count = 0;
    context->found.halo_records.count = context->found.halo_priorities.count = 0;

    npr_status status = npr_mpi_route_halo(context);
    if (status == NPR_OK) status = index_border(search);
    if (status == NPR_OK) status = search_own(search);
    const Payload halo = {npr_mpi_record_bytes(&context->table.schema), pack_halo, unpack_halo,
                          search};
    status = npr_mpi_exchange(comm, &context->exchange, halo, status);
    TRY(npr_mpi_agree(comm, status == NPR_OK ? search_halo(search) : status));

    npr_mpi_result *result = &search->result;
    MPI_Allreduce(&result->count, &result->total, 1, MPI_UINT64_T, MPI_SUM, comm->handle);
    if (search->request.output == NPR_OUTPUT_GROW) result->pairs = context->found.pairs.items;
    result->halo_sent = traffic->sent;
    result->halo_received = traffic->received;
    result->bytes_sent = context->exchange.bytes_sent;
    result->partners = traffic->partners;
    return NPR_OK;
}

npr_status npr_mpi_find_pairs(npr_mpi_context *context, const npr_shapes *shapes,
                              const npr_mpi_request *request, npr_mpi_result *result)
{
    TRY(check_context(context));
    Search search = {.context = context, .result.failed_rank = -1};
    npr_status status =
        npr_mpi_begin_call(context, shapes, read_arguments(&search, request, result));
    if (status == NPR_OK) status = find_pairs(&search);
    if (status != NPR_OK) {
        const Failure *failure = &context->comm.failure;
        search.result = (npr_mpi_result){.failed_rank = failure->rank,
                                         .invalid_reason = failure->invalid_reason,
                                         .invalid_id = failure->invalid_id};
    }
    if (npr_check_struct(NULL, PAIRS_RESULT, result) == NPR_OK)
        npr_write_struct(PAIRS_RESULT, &search.result, result);
    return status;
}

/* Moving entities to the ranks that own their part of the Z-curve. */
#include "base/sized_structs.h"
#include "splitters.h"

#define PART STRUCT_KIND(npr_mpi_part, bytes_sent)

/* Which of the two buffers to write to. The other holds the last part, which may be the input. */
static int spare(const npr_mpi_context *context)
{
    return !context->partition.current;
}

static void pack_part(void *user, const uint32_t *rows, size_t count, char *items)
{
    const npr_mpi_context *context = user;
    npr_mpi_pack(&context->table, rows, count, items);
}

static npr_status unpack_part(void *user, Piece piece)
{
    npr_mpi_context *context = user;
    Array *records = &context->partition.records[spare(context)];
    const size_t record_bytes = npr_mpi_record_bytes(&context->table.schema);
    const size_t missing = larger(piece.first + piece.count, records->count) - records->count;
    if (!npr_mpi_append(&context->comm, records, missing, record_bytes)) return NPR_ERROR_MEMORY;
    memcpy((char *)records->items + piece.first * record_bytes, piece.items,
           piece.count * record_bytes);
    return NPR_OK;
}

/* Also makes room for the whole part, so that it is never copied as it grows. */
static npr_status route_all(npr_mpi_context *context, const int *destinations)
{
    Communicator *comm = &context->comm;
    Array *records = &context->partition.records[spare(context)];
    const size_t most = context->total_count / (uint64_t)comm->size + 1;
    if (!refill(comm, records, most, npr_mpi_record_bytes(&context->table.schema)))
        return NPR_ERROR_MEMORY;
    records->count = 0;
    for (uint32_t row = 0; row < context->table.count; row++)
        TRY(npr_mpi_route(comm, &context->exchange, row, destinations[row]));
    return NPR_OK;
}

npr_status npr_mpi_partition(npr_mpi_context *context, const npr_shapes *shapes, npr_mpi_part *part)
{
    TRY(check_context(context));
    Communicator *comm = &context->comm;
    Array *destinations = &context->partition.destinations[spare(context)];
    const Array *records = &context->partition.records[spare(context)];
    TRY(npr_mpi_begin_call(context, shapes,
                           record_failure(comm, npr_check_struct(&comm->cause, PART, part))));
    TRY(npr_mpi_choose_destinations(context, destinations));
    const Schema *schema = &context->table.schema;
    const Payload payload = {npr_mpi_record_bytes(schema), pack_part, unpack_part, context};
    const npr_status routed = route_all(context, destinations->items);
    TRY(npr_mpi_agree(comm, npr_mpi_exchange(comm, &context->exchange, payload, routed)));

    context->partition.current = spare(context);
    context->partition.shapes = npr_mpi_shapes_of(schema, records->items, records->count);
    const npr_mpi_part made = {.shapes = &context->partition.shapes,
                               .destinations = destinations->items,
                               .bytes_sent = context->exchange.bytes_sent};
    npr_write_struct(PART, &made, part);
    return NPR_OK;
}

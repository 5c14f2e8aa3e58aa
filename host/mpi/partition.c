/* Moving entities to the ranks that their places on the curve give them. */
#include "base/sized_structs.h"
#include "cuts.h"

#define PART STRUCT_KIND(npr_mpi_part, bytes_sent)

/* The last part may be the input, so the next one goes to the other arrays. */
static int spare(const npr_mpi_context *context)
{
    return !context->partition.current;
}

static void pack_part(void *user, const uint32_t *rows, size_t count, char *items)
{
    const npr_mpi_context *context = user;
    npr_mpi_pack(&context->table, rows, count, items);
}

static npr_status take_part(void *user, Piece piece)
{
    npr_mpi_context *context = user;
    Array *records = &context->partition.records[spare(context)];
    const size_t record_bytes = npr_mpi_record_bytes(&context->table.form);
    const size_t missing = larger(piece.first + piece.count, records->count) - records->count;
    if (!npr_mpi_append(&context->team, records, missing, record_bytes)) return NPR_ERROR_MEMORY;
    memcpy((char *)records->items + piece.first * record_bytes, piece.items,
           piece.count * record_bytes);
    return NPR_OK;
}

/* Also makes room for the whole part, so that it is never copied as it grows. */
static npr_status route_all(npr_mpi_context *context, const int *destinations)
{
    Team *team = &context->team;
    Array *records = &context->partition.records[spare(context)];
    const size_t most = context->total_count / (uint64_t)team->size + 1;
    if (!refill(team, records, most, npr_mpi_record_bytes(&context->table.form)))
        return NPR_ERROR_MEMORY;
    records->count = 0;
    for (uint32_t row = 0; row < context->table.count; row++)
        TRY(npr_mpi_route(team, &context->exchange, row, destinations[row]));
    return NPR_OK;
}

npr_status npr_mpi_partition(npr_mpi_context *context, const npr_shapes *shapes, npr_mpi_part *part)
{
    TRY(check_context(context));
    Team *team = &context->team;
    Array *destinations = &context->partition.destinations[spare(context)];
    const Array *records = &context->partition.records[spare(context)];
    TRY(npr_mpi_admit(context, shapes,
                      record_failure(team, npr_check_struct(&team->cause, PART, part))));
    TRY(npr_mpi_choose_destinations(context, destinations));
    const Form *form = &context->table.form;
    const Cargo cargo = {npr_mpi_record_bytes(form), pack_part, take_part, context};
    const npr_status routed = route_all(context, destinations->items);
    TRY(npr_mpi_agree(team, npr_mpi_exchange(team, &context->exchange, cargo, routed)));

    context->partition.current = spare(context);
    context->partition.shapes = npr_mpi_shapes_of(form, records->items, records->count);
    const npr_mpi_part made = {.shapes = &context->partition.shapes,
                               .destinations = destinations->items,
                               .bytes_sent = context->exchange.bytes_sent};
    npr_write_struct(PART, &made, part);
    return NPR_OK;
}

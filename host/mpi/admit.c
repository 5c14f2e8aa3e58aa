/* Checking that each rank's shapes are sound, and that they make one scene. */
#include "context.h"

#include "base/sized_structs.h"

/* The library's own checks of the views and the cell, at the cost of one entity. */
static npr_status read_shapes(npr_mpi_context *context, const npr_shapes *given)
{
    Team *team = &context->team;
    npr_shapes shapes;
    TRY(record_failure(team, npr_check_struct(&team->cause, SHAPES, given)));
    TRY(record_failure(team, npr_read_struct(&team->cause, SHAPES, given, &shapes)));
    shapes.size = sizeof shapes;
    if (shapes.count && (shapes.centres[0].buffer || shapes.min[0].buffer))
        return FAIL(team, NPR_ERROR_ARGUMENT,
                    "shapes are in a device's buffer, not in host memory");
    npr_shapes first = shapes;
    if (shapes.count <= NPR_MAX_ENTITIES) first.count = smaller(shapes.count, 1);
    TRY(relay(team, context->helper, npr_set_update(context->probe, &first)));
    context->shapes = shapes;
    context->table = npr_mpi_table_of(&shapes);
    return NPR_OK;
}

/* NULL if there is none. */
static const char *difference_between(const Form *a, const Form *b)
{
    const KernelVariant changed = a->variant ^ b->variant;
    if (changed & VARIANT_BOXES) return "kind";
    if (changed & VARIANT_3D) return "dimensions";
    if (changed & VARIANT_FLOAT64) return "type";
    if (a->reach != b->reach) return "reach";
    if (a->has_ids != b->has_ids) return "having ids";
    FOR_AXES (edge)
        FOR_AXES (axis)
            if (a->lattice[edge][axis] != b->lattice[edge][axis]) return "periods";
    return NULL;
}

/* The lowest rank that has entities sets the form. */
static npr_status combine_shares(npr_mpi_context *context)
{
    Team *team = &context->team;
    const Share *shares = context->shares.items;
    int model = 0;
    while (model + 1 < team->size && shares[model].count == 0) model++;
    Table *table = &context->table;
    const char *difference = difference_between(&table->form, &shares[model].form);
    if (difference && table->count) {
        return FAIL(team, NPR_ERROR_ARGUMENT, "its shapes differ from those of rank %d in %s",
                    model, difference);
    }
    table->form = shares[model].form;
    context->total_count = 0;
    for (int rank = 0; rank < team->size; context->total_count += shares[rank++].count) {
        if (rank == team->rank) table->first_id = context->total_count;
        for (int k = 0; k < FILTERS && shares[rank].count; k++)
            table->form.has_filter[k] |= shares[rank].form.has_filter[k];
    }
    context->space = npr_measure_cell(table->form.lattice, table->form.variant, table->form.reach);
    return NPR_OK;
}

npr_status npr_mpi_admit(npr_mpi_context *context, const npr_shapes *shapes, npr_status status)
{
    Team *team = &context->team;
    context->table = (Table){0};
    context->exchange.bytes_sent = 0;
    if (status == NPR_OK) status = read_shapes(context, shapes);
    const Share own = {context->table.count, context->table.form};
    MPI_Allgather(&own, sizeof own, MPI_BYTE, context->shares.items, sizeof own, MPI_BYTE,
                  team->comm);
    return npr_mpi_agree(team, status == NPR_OK ? combine_shares(context) : status);
}

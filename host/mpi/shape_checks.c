/* Checking that each rank's shapes are sound, and that they make one scene. */
#include "context.h"

#include "base/sized_structs.h"

/* The name of a member that the halos know nothing of, or NULL if none is set. */
static const char *unsupported_member(const npr_shapes *shapes)
{
    if (shapes->images != NPR_IMAGES_NEAREST) return "images";
    if (shapes->lattices || shapes->lattice_count) return "lattices";
    if (is_given(&shapes->types) || shapes->type_count || shapes->cutoffs)
        return "types and cutoffs";
    if (any_given(shapes->displacements)) return "displacements";
    return is_given(&shapes->asleep) ? "asleep" : NULL;
}

/* The library checks the views and the periodic cell, in an update of a set with one entity. */
static npr_status read_shapes(npr_mpi_context *context, const npr_shapes *given)
{
    Communicator *comm = &context->comm;
    npr_shapes shapes;
    TRY(record_failure(comm, npr_check_struct(&comm->cause, SHAPES, given)));
    TRY(record_failure(comm, npr_read_struct(&comm->cause, SHAPES, given, &shapes)));
    shapes.size = sizeof shapes;
    if (shapes.count && (shapes.centres[0].buffer || shapes.min[0].buffer))
        return FAIL(comm, NPR_ERROR_ARGUMENT,
                    "shapes are in a device's buffer, not in host memory");
    if (unsupported_member(&shapes))
        return FAIL(comm, NPR_ERROR_ARGUMENT, "MPI does not support shapes.%s",
                    unsupported_member(&shapes));
    npr_shapes first = shapes;
    if (shapes.count <= NPR_MAX_ENTITIES) first.count = smaller(shapes.count, 1);
    TRY(relay(comm, context->helper, npr_set_update(context->checked, &first)));
    context->shapes = shapes;
    context->table = npr_mpi_table_of(&shapes);
    return NPR_OK;
}

/* NULL if there is none. */
static const char *difference_between(const Schema *a, const Schema *b)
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

/* The lowest rank that has entities sets the schema, which the others must match. */
static npr_status combine_schemas(npr_mpi_context *context)
{
    Communicator *comm = &context->comm;
    const RankShapes *rank_shapes = context->rank_shapes.items;
    int model = 0;
    while (model + 1 < comm->size && rank_shapes[model].count == 0) model++;
    EntityTable *table = &context->table;
    const char *difference = difference_between(&table->schema, &rank_shapes[model].schema);
    if (difference && table->count) {
        return FAIL(comm, NPR_ERROR_ARGUMENT, "its shapes differ from those of rank %d in %s",
                    model, difference);
    }
    table->schema = rank_shapes[model].schema;
    context->total_count = 0;
    for (int rank = 0; rank < comm->size; context->total_count += rank_shapes[rank++].count) {
        if (rank == comm->rank) table->first_id = context->total_count;
        for (int k = 0; k < FILTERS && rank_shapes[rank].count; k++)
            table->schema.has_filter[k] |= rank_shapes[rank].schema.has_filter[k];
    }
    context->space =
        npr_measure_cell(table->schema.lattice, table->schema.variant, table->schema.reach);
    return NPR_OK;
}

npr_status npr_mpi_begin_call(npr_mpi_context *context, const npr_shapes *shapes, npr_status status)
{
    Communicator *comm = &context->comm;
    context->table = (EntityTable){0};
    context->exchange.bytes_sent = 0;
    if (status == NPR_OK) status = read_shapes(context, shapes);
    const RankShapes own = {context->table.count, context->table.schema};
    MPI_Allgather(&own, sizeof own, MPI_BYTE, context->rank_shapes.items, sizeof own, MPI_BYTE,
                  comm->handle);
    return npr_mpi_agree(comm, status == NPR_OK ? combine_schemas(context) : status);
}

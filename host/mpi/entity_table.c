#include "entity_table.h"

static const double ZERO = 0; /* In either type. */
static const uint32_t FILTER_DEFAULTS[FILTERS] = {UINT32_MAX, UINT32_MAX, 0,
                                                  NO_KEY,     NO_KEY,     NO_KEY};

static size_t back_values(const Schema *schema)
{
    return components_of(schema->variant) - dims_of(schema->variant);
}

static Column column_of(npr_view view, size_t packed_stride, const void *otherwise)
{
    if (!view.data) return (Column){.first = otherwise};
    return (Column){.first = (const char *)view.data + view.offset,
                    .stride = view.stride ? view.stride : packed_stride};
}

static void resolve_point(const Schema *schema, const npr_view *views, Column *columns)
{
    const size_t bytes = real_bytes(schema->variant);
    for (uint32_t axis = 0; axis < 3; axis++) {
        npr_view view =
            axis < dims_of(schema->variant) ? views[views[1].data ? axis : 0] : (npr_view){0};
        if (!views[1].data) view.offset += axis * bytes;
        columns[axis] =
            column_of(view, views[1].data ? bytes : dims_of(schema->variant) * bytes, &ZERO);
    }
}

static Schema schema_of(const npr_shapes *shapes)
{
    Schema schema = {.variant = (shapes->dims == 2 ? 0 : VARIANT_3D) |
                                (shapes->min[0].data ? VARIANT_BOXES : 0) |
                                (shapes->type == NPR_FLOAT64 ? VARIANT_FLOAT64 : 0),
                     .has_ids = shapes->ids.data != NULL,
                     .reach = shapes->reach};
    for (uint32_t edge = 0; edge < dims_of(schema.variant); edge++) {
        for (uint32_t axis = 0; axis < dims_of(schema.variant); axis++)
            schema.lattice[edge][axis] = shapes->lattice[edge][axis];
        schema.lattice[edge][edge] += shapes->periods[edge];
    }
    return schema;
}

EntityTable npr_mpi_table_of(const npr_shapes *shapes)
{
    EntityTable table = {.schema = schema_of(shapes),
                         .count = (uint32_t)shapes->count,
                         .ids = column_of(shapes->ids, sizeof(uint64_t), NULL)};
    Schema *schema = &table.schema;
    resolve_point(schema, is_boxes(schema->variant) ? shapes->min : shapes->centres, table.front);
    resolve_point(schema, shapes->max, table.back);
    if (!is_boxes(schema->variant))
        table.back[0] = column_of(shapes->radii, real_bytes(schema->variant), &ZERO);
    if (shapes->one_radius) table.back[0].stride = 0;
    npr_view filters[FILTERS] = {shapes->categories, shapes->masks, shapes->groups};
    for (size_t k = 0; shapes->count && k < shapes->exclusion_count; k++) {
        npr_view *key = &filters[FIRST_KEY + k];
        *key = shapes->exclusions;
        key->offset += k * sizeof(uint32_t);
        if (!key->stride) key->stride = shapes->exclusion_count * sizeof(uint32_t);
    }
    for (int k = 0; k < FILTERS; k++) {
        schema->has_filter[k] = filters[k].data != NULL;
        table.filters[k] = column_of(filters[k], sizeof(uint32_t), &FILTER_DEFAULTS[k]);
    }
    return table;
}

/* A multiple of 8, so that a caller can read the ids in place. */
size_t npr_mpi_record_bytes(const Schema *schema)
{
    size_t bytes = sizeof(uint64_t) + shape_bytes(schema->variant);
    for (int k = 0; k < FILTERS; k++) bytes += schema->has_filter[k] * sizeof(uint32_t);
    return (bytes + 7) / 8 * 8;
}

static char *put(char *to, Column column, uint32_t row, size_t bytes)
{
    if (bytes == sizeof(uint64_t))
        memcpy(to, value_at(column, row), sizeof(uint64_t));
    else
        memcpy(to, value_at(column, row), sizeof(uint32_t));
    return to + bytes;
}

void npr_mpi_pack(const EntityTable *table, const uint32_t *rows, size_t count, char *records)
{
    const Schema schema = table->schema;
    const size_t stride = npr_mpi_record_bytes(&schema);
    const size_t bytes = real_bytes(schema.variant);
    for (size_t n = 0; n < count; n++, records += stride) {
        const uint32_t row = rows[n];
        const uint64_t id = id_at(table, row);
        memcpy(records, &id, sizeof id);
        char *to = records + sizeof id;
        for (size_t k = 0; k < dims_of(schema.variant); k++)
            to = put(to, table->front[k], row, bytes);
        for (size_t k = 0; k < back_values(&schema); k++) to = put(to, table->back[k], row, bytes);
        for (size_t k = 0; k < FILTERS; k++)
            if (schema.has_filter[k]) to = put(to, table->filters[k], row, sizeof(uint32_t));
        if (to < records + stride) memset(to, 0, sizeof(uint32_t));
    }
}

/* The view of the next `bytes` of a record. */
static npr_view take(npr_view *rest, size_t bytes)
{
    const npr_view taken = *rest;
    rest->offset += bytes;
    return taken;
}

npr_shapes npr_mpi_shapes_of(const Schema *schema, const void *records, size_t count)
{
    npr_shapes shapes = {.size = sizeof shapes,
                         .count = count,
                         .dims = dims_of(schema->variant),
                         .type = schema->variant & VARIANT_FLOAT64 ? NPR_FLOAT64 : NPR_FLOAT32,
                         .reach = schema->reach};
    memcpy(shapes.lattice, schema->lattice, sizeof shapes.lattice);
    npr_view rest = {.data = records, .stride = npr_mpi_record_bytes(schema)};
    shapes.ids = take(&rest, sizeof(uint64_t));
    *(is_boxes(schema->variant) ? shapes.min : shapes.centres) =
        take(&rest, dims_of(schema->variant) * real_bytes(schema->variant));
    *(is_boxes(schema->variant) ? shapes.max : &shapes.radii) =
        take(&rest, back_values(schema) * real_bytes(schema->variant));
    npr_view *filters[FIRST_KEY] = {&shapes.categories, &shapes.masks, &shapes.groups};
    for (int k = 0; k < FIRST_KEY; k++)
        if (schema->has_filter[k]) *filters[k] = take(&rest, sizeof(uint32_t));
    for (int k = FIRST_KEY; k < FILTERS; k++) shapes.exclusion_count += schema->has_filter[k];
    if (shapes.exclusion_count) shapes.exclusions = rest;
    return shapes;
}

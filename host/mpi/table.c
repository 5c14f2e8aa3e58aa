#include "table.h"

static const double ZERO = 0; /* In either type. */
static const uint32_t FILTER_DEFAULTS[FILTERS] = {UINT32_MAX, UINT32_MAX, 0};

static size_t back_values(const Form *form)
{
    return components_of(form->variant) - dims_of(form->variant);
}

static Column column_of(npr_view view, size_t packed_stride, const void *otherwise)
{
    if (!view.data) return (Column){.first = otherwise};
    return (Column){.first = (const char *)view.data + view.offset,
                    .stride = view.stride ? view.stride : packed_stride};
}

static void resolve_point(const Form *form, const npr_view *views, Column *columns)
{
    const size_t bytes = real_bytes(form->variant);
    for (uint32_t axis = 0; axis < 3; axis++) {
        npr_view view =
            axis < dims_of(form->variant) ? views[views[1].data ? axis : 0] : (npr_view){0};
        if (!views[1].data) view.offset += axis * bytes;
        columns[axis] =
            column_of(view, views[1].data ? bytes : dims_of(form->variant) * bytes, &ZERO);
    }
}

static Form form_of(const npr_shapes *shapes)
{
    Form form = {.variant = (shapes->dims == 2 ? 0 : VARIANT_3D) |
                            (shapes->min[0].data ? VARIANT_BOXES : 0) |
                            (shapes->type == NPR_FLOAT64 ? VARIANT_FLOAT64 : 0),
                 .has_ids = shapes->ids.data != NULL,
                 .reach = shapes->reach};
    for (uint32_t edge = 0; edge < dims_of(form.variant); edge++) {
        for (uint32_t axis = 0; axis < dims_of(form.variant); axis++)
            form.lattice[edge][axis] = shapes->lattice[edge][axis];
        form.lattice[edge][edge] += shapes->periods[edge];
    }
    return form;
}

Table npr_mpi_table_of(const npr_shapes *shapes)
{
    Table table = {.form = form_of(shapes),
                   .count = (uint32_t)shapes->count,
                   .ids = column_of(shapes->ids, sizeof(uint64_t), NULL)};
    Form *form = &table.form;
    resolve_point(form, is_boxes(form->variant) ? shapes->min : shapes->centres, table.front);
    resolve_point(form, shapes->max, table.back);
    if (!is_boxes(form->variant))
        table.back[0] = column_of(shapes->radii, real_bytes(form->variant), &ZERO);
    if (shapes->one_radius) table.back[0].stride = 0;
    const npr_view filters[FILTERS] = {shapes->categories, shapes->masks, shapes->groups};
    for (int k = 0; k < FILTERS; k++) {
        form->has_filter[k] = filters[k].data != NULL;
        table.filters[k] = column_of(filters[k], sizeof(uint32_t), &FILTER_DEFAULTS[k]);
    }
    return table;
}

/* A multiple of 8, so that a caller can read the ids in place. */
size_t npr_mpi_record_bytes(const Form *form)
{
    size_t bytes = sizeof(uint64_t) + shape_bytes(form->variant);
    for (int k = 0; k < FILTERS; k++) bytes += form->has_filter[k] * sizeof(uint32_t);
    return (bytes + 7) / 8 * 8;
}

static char *put(char *to, Column column, uint32_t row, size_t bytes)
{
    if (bytes == sizeof(uint64_t))
        memcpy(to, cell_at(column, row), sizeof(uint64_t));
    else
        memcpy(to, cell_at(column, row), sizeof(uint32_t));
    return to + bytes;
}

void npr_mpi_pack(const Table *table, const uint32_t *rows, size_t count, char *records)
{
    const Form form = table->form;
    const size_t stride = npr_mpi_record_bytes(&form);
    const size_t bytes = real_bytes(form.variant);
    for (size_t n = 0; n < count; n++, records += stride) {
        const uint32_t row = rows[n];
        const uint64_t id = id_at(table, row);
        memcpy(records, &id, sizeof id);
        char *to = records + sizeof id;
        for (size_t k = 0; k < dims_of(form.variant); k++)
            to = put(to, table->front[k], row, bytes);
        for (size_t k = 0; k < back_values(&form); k++) to = put(to, table->back[k], row, bytes);
        for (size_t k = 0; k < FILTERS; k++)
            if (form.has_filter[k]) to = put(to, table->filters[k], row, sizeof(uint32_t));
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

npr_shapes npr_mpi_shapes_of(const Form *form, const void *records, size_t count)
{
    npr_shapes shapes = {.size = sizeof shapes,
                         .count = count,
                         .dims = dims_of(form->variant),
                         .type = form->variant & VARIANT_FLOAT64 ? NPR_FLOAT64 : NPR_FLOAT32,
                         .reach = form->reach};
    memcpy(shapes.lattice, form->lattice, sizeof shapes.lattice);
    npr_view rest = {.data = records, .stride = npr_mpi_record_bytes(form)};
    shapes.ids = take(&rest, sizeof(uint64_t));
    *(is_boxes(form->variant) ? shapes.min : shapes.centres) =
        take(&rest, dims_of(form->variant) * real_bytes(form->variant));
    *(is_boxes(form->variant) ? shapes.max : &shapes.radii) =
        take(&rest, back_values(form) * real_bytes(form->variant));
    npr_view *filters[FILTERS] = {&shapes.categories, &shapes.masks, &shapes.groups};
    for (int k = 0; k < FILTERS; k++)
        if (form->has_filter[k]) *filters[k] = take(&rest, sizeof(uint32_t));
    return shapes;
}

#include "table.h"

static const double ZERO = 0; /* In either type. */
static const uint32_t FILTER_DEFAULTS[FILTERS] = {UINT32_MAX, UINT32_MAX, 0};

static size_t value_bytes(const Form *form)
{
    return form->type == NPR_FLOAT64 ? sizeof(double) : sizeof(float);
}

static size_t back_values(const Form *form)
{
    return form->boxes ? form->dims : 1;
}

static Column column_of(npr_view view, size_t packed_stride, const void *otherwise)
{
    if (!view.data) return (Column){otherwise, 0};
    return (Column){(const char *)view.data + view.offset,
                    view.stride ? view.stride : packed_stride};
}

static void resolve_point(const Form *form, const npr_view *views, Column *columns)
{
    const size_t bytes = value_bytes(form);
    for (uint32_t axis = 0; axis < 3; axis++) {
        npr_view view = axis < form->dims ? views[views[1].data ? axis : 0] : (npr_view){0};
        if (!views[1].data) view.offset += axis * bytes;
        columns[axis] = column_of(view, views[1].data ? bytes : form->dims * bytes, &ZERO);
    }
}

static Form form_of(const npr_shapes *shapes)
{
    Form form = {.boxes = shapes->min[0].data != NULL,
                 .has_ids = shapes->ids.data != NULL,
                 .dims = shapes->dims == 2 ? 2 : 3,
                 .type = shapes->type,
                 .reach = shapes->reach};
    for (uint32_t edge = 0; edge < form.dims; edge++) {
        for (uint32_t axis = 0; axis < form.dims; axis++)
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
    resolve_point(form, form->boxes ? shapes->min : shapes->centres, table.front);
    resolve_point(form, shapes->max, table.back);
    if (!form->boxes) table.back[0] = column_of(shapes->radii, value_bytes(form), &ZERO);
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
    size_t bytes = sizeof(uint64_t) + (form->dims + back_values(form)) * value_bytes(form);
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
    const size_t bytes = value_bytes(&form);
    for (size_t n = 0; n < count; n++, records += stride) {
        const uint32_t row = rows[n];
        const uint64_t id = id_at(table, row);
        memcpy(records, &id, sizeof id);
        char *to = records + sizeof id;
        for (size_t k = 0; k < form.dims; k++) to = put(to, table->front[k], row, bytes);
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
                         .dims = form->dims,
                         .type = form->type,
                         .reach = form->reach};
    memcpy(shapes.lattice, form->lattice, sizeof shapes.lattice);
    npr_view rest = {.data = records, .stride = npr_mpi_record_bytes(form)};
    shapes.ids = take(&rest, sizeof(uint64_t));
    *(form->boxes ? shapes.min : shapes.centres) = take(&rest, form->dims * value_bytes(form));
    *(form->boxes ? shapes.max : &shapes.radii) =
        take(&rest, back_values(form) * value_bytes(form));
    npr_view *filters[FILTERS] = {&shapes.categories, &shapes.masks, &shapes.groups};
    for (int k = 0; k < FILTERS; k++)
        if (form->has_filter[k]) *filters[k] = take(&rest, sizeof(uint32_t));
    return shapes;
}

/* Entities as the caller laid them out, and as the records that travel: an id, the shape's values,
 * and the filters that any rank has. */
#ifndef NPR_MPI_TABLE_H
#define NPR_MPI_TABLE_H

#include "base/shape_source.h"

enum { FILTERS = 3 }; /* Categories, masks and groups. */

/* What the shapes of all ranks have in common. */
typedef struct {
    KernelVariant variant; /* Their kind, dimensions and type. */
    bool has_ids, has_filter[FILTERS];
    npr_reach reach;
    double lattice[3][3]; /* Also for periods. */
} Form;

/* A column that is not given repeats its default, and z is zero in 2D. */
typedef struct {
    Form form;
    uint32_t count;
    Column front[3], back[3]; /* A centre and, in back[0], a radius; or two corners. */
    Column filters[FILTERS];
    Column ids;
    uint64_t first_id; /* Of row 0, when the entities of all ranks are numbered in turn. */
} Table;

/* The shapes must have passed the library's checks. */
Table npr_mpi_table_of(const npr_shapes *shapes);

size_t npr_mpi_record_bytes(const Form *form);

void npr_mpi_pack(const Table *table, const uint32_t *rows, size_t count, char *records);

npr_shapes npr_mpi_shapes_of(const Form *form, const void *records, size_t count);

static inline const char *cell_at(Column column, size_t row)
{
    return column.first + row * column.stride;
}

/* An id need only be aligned to 4 bytes. */
static inline uint64_t id_at(const Table *table, size_t row)
{
    uint64_t id = table->first_id + row;
    if (table->form.has_ids) memcpy(&id, cell_at(table->ids, row), sizeof id);
    return id;
}

#endif

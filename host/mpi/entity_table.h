/* Entities as the caller laid them out, and as the records that travel: an id, the shape's values,
 * and the filters that any rank has. */
#ifndef NPR_MPI_ENTITY_TABLE_H
#define NPR_MPI_ENTITY_TABLE_H

#include "base/shape_source.h"

enum { FIRST_KEY = 3, FILTERS = FIRST_KEY + MAX_EXCLUSIONS }; /* Category, mask, group and keys. */

/* The description of the shapes, which is the same on all ranks. */
typedef struct {
    KernelVariant variant; /* Their kind, dimensions and type. */
    bool has_ids, has_filter[FILTERS];
    npr_reach reach;
    double lattice[3][3]; /* Periods are given as its diagonal. */
} Schema;

/* A column that is not given repeats its default, and z is zero in 2D. */
typedef struct {
    Schema schema;
    uint32_t count;
    Column front[3], back[3]; /* A centre and, in back[0], a radius; or two corners. */
    Column filters[FILTERS];
    Column ids;
    uint64_t first_id; /* Of row 0, when the entities of all ranks are numbered in turn. */
} EntityTable;

/* The shapes must have passed the library's checks. */
EntityTable npr_mpi_table_of(const npr_shapes *shapes);

size_t npr_mpi_record_bytes(const Schema *schema);

void npr_mpi_pack(const EntityTable *table, const uint32_t *rows, size_t count, char *records);

npr_shapes npr_mpi_shapes_of(const Schema *schema, const void *records, size_t count);

static inline const char *value_at(Column column, size_t row)
{
    return column.first + row * column.stride;
}

/* An id need only be aligned to 4 bytes. */
static inline uint64_t id_at(const EntityTable *table, size_t row)
{
    uint64_t id = table->first_id + row;
    if (table->schema.has_ids) memcpy(&id, value_at(table->ids, row), sizeof id);
    return id;
}

#endif

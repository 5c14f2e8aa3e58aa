/* Structs that start with their size, from programs built against older or newer headers. */
#ifndef NPR_MPI_STRUCTS_H
#define NPR_MPI_STRUCTS_H

#include "team.h"

typedef struct {
    const char *name;
    size_t first_size; /* Through the last field of the first release. */
    size_t size;
} StructKind;

#define STRUCT_KIND(type, last_field)                                                              \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the field may be a pointer. */                  \
    ((StructKind){#type, offsetof(type, last_field) + sizeof((type){0}.last_field), sizeof(type)})

#define CONTEXT_OPTIONS STRUCT_KIND(npr_context_options, build_options)
#define SHAPES STRUCT_KIND(npr_shapes, lattice)
#define REQUEST STRUCT_KIND(npr_mpi_request, user)
#define RESULT STRUCT_KIND(npr_mpi_result, invalid_id)
#define PART STRUCT_KIND(npr_mpi_part, bytes_sent)

/* Refuses NULL, and a size that no release had. */
npr_status npr_mpi_check_struct(Team *team, StructKind kind, const void *theirs);

/* Fields that `theirs` lacks are zero, as are all if it is NULL or refused. Refuses a field that is
 * set and that this release does not know. */
npr_status npr_mpi_read_struct(Team *team, StructKind kind, const void *theirs, void *ours);

/* Its size stays. Nothing is written to a struct that the check refuses. */
void npr_mpi_write_struct(StructKind kind, const void *ours, void *theirs);

#endif

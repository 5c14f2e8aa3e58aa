/* Structs that start with their size, from programs built against older or newer headers.
 *
 * A later field must begin at or past the earlier sizeof, never in its padding, which callers do
 * not clear. */
#ifndef NPR_SIZED_STRUCTS_H
#define NPR_SIZED_STRUCTS_H

#include "message.h"

typedef struct {
    const char *name;
    size_t first_size; /* Through the last field of the first release. */
    size_t size;
} StructKind;

#define STRUCT_KIND(type, last_field)                                                              \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the field may be a pointer. */                  \
    ((StructKind){#type, offsetof(type, last_field) + sizeof((type){0}.last_field), sizeof(type)})

#define CONTEXT_OPTIONS STRUCT_KIND(npr_context_options, build_options)
#define DEVICE_INFO STRUCT_KIND(npr_device_info, simd)
#define FEATURES STRUCT_KIND(npr_features, types)
#define SHAPES STRUCT_KIND(npr_shapes, lattice)
#define REQUEST STRUCT_KIND(npr_request, queries)
#define RESULT STRUCT_KIND(npr_result, method)
#define SET_OPTIONS STRUCT_KIND(npr_set_options, margin)
#define QUERIES STRUCT_KIND(npr_queries, exclude_self)
#define QUERY STRUCT_KIND(npr_query, excluded)
#define ENTITY STRUCT_KIND(npr_entity, id)
#define GRID_INFO STRUCT_KIND(npr_grid_info, cell_size)

/* Refuses NULL, and a size that no release had. `message` may be NULL. */
npr_status npr_check_struct(Message *message, StructKind kind, const void *theirs);

/* Fields that `theirs` lacks are zero, as are all if it is NULL. Refuses a field that is set and
 * that this release does not know. */
npr_status npr_read_struct(Message *message, StructKind kind, const void *theirs, void *ours);

/* Into a checked struct, whose size stays. Fields that this release does not know become zero. */
void npr_write_struct(StructKind kind, const void *ours, void *theirs);

#endif

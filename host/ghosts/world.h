/* The tables of a set that is searched through ghosts: its cells, and its cutoffs by type. */
#ifndef NPR_WORLD_H
#define NPR_WORLD_H

#include "cell.h"
#include "runtime/runtime.h"

typedef struct {
    void *memory;
    uint64_t bytes, room;
} HostArray;

typedef struct WorldTables {
    World world;
    KernelVariant variant;
    uint64_t generation; /* Differs for every change. Zero if the tables are not whole. */
    HostArray lattices, given_cutoffs; /* As the caller gave them. */
    HostArray cells, cutoffs;          /* As kernels read them, */
    Buffer cell_buffer, cutoff_buffer; /* from these. */
} WorldTables;

static inline bool needs_ghosts(const npr_shapes *shapes)
{
    return shapes->images || shapes->lattice_count || shapes->lattices || shapes->type_count ||
           shapes->cutoffs || is_given(&shapes->types);
}

/* Checks the shapes' tables, and makes them those of the set. `event` is after the last command
 * that reads the old ones from the host. */
npr_status npr_take_world(Engine *engine, const npr_shapes *shapes, KernelVariant variant,
                          Event *event, WorldTables *tables);

bool npr_same_world(const WorldTables *a, const WorldTables *b);

/* Also frees the struct, which may be NULL. */
void npr_release_world(Engine *engine, WorldTables *tables);

#endif

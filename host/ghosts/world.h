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
    double least_reach;  /* Between two spheres of the set. Zero if the host does not know it. */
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

/* Sets `least_reach`, after each npr_take_world. */
void npr_note_reach(WorldTables *tables, const Source *source);

/* A lower bound, wherever they are, on the ordered pairs that `count` valid spheres of the set make
 * with all images in reach, themselves included. Without lattices, they must be of one group. */
double npr_least_candidates(const WorldTables *tables, uint32_t count);

bool npr_same_world(const WorldTables *a, const WorldTables *b);

/* Also frees the struct, which may be NULL. */
void npr_release_world(Engine *engine, WorldTables *tables);

#endif

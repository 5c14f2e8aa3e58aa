/* Searches through ghost atoms, as molecular dynamics codes make them. They serve every set that
 * one minimum image in one cell cannot: see needs_ghosts.
 *
 * Such a set only keeps its shapes by row. A search wraps the first set into its cells, makes
 * ghosts of the second around that, and has an ordinary open-world search of its own list each
 * row's ghosts. Those lists are candidates, which image_stage.h turns into the outputs, and which a
 * margin keeps for later frames. The host waits for a device twice: for the numbers of ghosts and
 * of candidates. */
#ifndef NPR_GHOSTS_H
#define NPR_GHOSTS_H

#include "pipeline/search_state.h"
#include "pipeline/set.h"
#include "world.h"

/* What candidates depend on, apart from the entities themselves. It has no padding. */
typedef struct {
    uint64_t generation; /* Of the tables. */
    World world;
    Side sides[2];
    uint32_t is_within, is_sorted;
} GhostJob;

typedef enum {
    GHOST_HOMES, /* Each of these four is for two sides. */
    GHOST_SKINS = GHOST_HOMES + 2,
    GHOST_PROXIES = GHOST_SKINS + 2,
    GHOST_GROUPS = GHOST_PROXIES + 2,
    GHOST_RECORDS = GHOST_GROUPS + 2,
    GHOST_BOUNDS,
    GHOST_TOTALS, /* For prefix sums over the rows of either side. */
    GHOST_COUNTERS,
    GHOST_BUFFERS
} GhostBuffer;

typedef struct Ghosts {
    const WorldTables *tables;
    KernelVariant variant; /* Of the open world. */
    GhostJob job;
    Buffer buffers[GHOST_BUFFERS];
    npr_set sets[2]; /* The wrapped entities, and the ghosts. */
    SearchState search;
    uint64_t capacity;   /* The pairs that the request reserves room for. */
    bool has_candidates; /* That search has lists, for this job. */
    bool are_fresh;
    uint32_t searches_until_retry; /* Of a margin that did not fit. */
    Counters survey;               /* What the kernels found of the entities, */
    Counters opening;              /* and the part of that which each attempt starts from. */
    StageTimes times;
} Ghosts;

/* Lays out an index that is only its shapes by row, and copies them there. */
npr_status npr_keep_rows(Engine *engine, Index *index, const Source *source);

/* Checks the entities of the task's two indexes, and finds their candidates unless the last ones
 * serve. It leaves an invalid entity to the opening counters. `options` are those of the sets. */
npr_status npr_find_ghosts(Engine *engine, Ghosts *ghosts, const Task *task, GhostJob job,
                           const npr_set_options *options[2]);

static inline void *ghost_array(const Ghosts *ghosts, GhostBuffer buffer)
{
    return address_of(&ghosts->buffers[buffer]);
}

/* These initialise the members of WORLD_PARAMETERS. */
#define WORLD_ARGUMENTS(ghosts)                                                                    \
    .world = (ghosts)->job.world, .cells = address_of(&(ghosts)->tables->cell_buffer),             \
    .cutoffs = address_of(&(ghosts)->tables->cutoff_buffer)

/* Adds what it holds to the result's amounts. */
void npr_report_ghosts(const Ghosts *ghosts, npr_result *result);

/* Also frees the struct, which may be NULL. */
void npr_release_ghosts(Engine *engine, Ghosts *ghosts);

#endif

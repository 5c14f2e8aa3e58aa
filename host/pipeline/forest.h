/* The logarithmic method: a forest of small BVHs holds a set's edited entities, beside its base.
 *
 * Each level has eight times the room of the one before. Edited rows wait until a query comes, and
 * then go, with all lower levels, into the first that has room for them. An old copy of an entity
 * is never erased: it counts only in the BVH that its row's location names. */
#ifndef NPR_FOREST_H
#define NPR_FOREST_H

#include "index.h"

#define MAX_FOREST_LEVELS 10

/* A row's location is one of these, or k + 1 for level k. */
enum { IN_BASE = 0, IN_WAITING = 254, IN_NONE = 255 };

typedef struct {
    uint32_t count;
    uint32_t rooms[MAX_FOREST_LEVELS];
    Index bvhs[MAX_FOREST_LEVELS];
    Buffer waiting;
    uint32_t waiting_count;
    uint32_t edited_count; /* At least the rows that are not in the base as they are now. */
} Forest;

/* Leaves the BVH empty, with room for this many rows. */
npr_status npr_reserve_bvh_of_rows(Engine *engine, Index *bvh, KernelVariant variant,
                                   uint32_t room);

/* Builds it over the `count` rows of the edit table that the items in its ARRAY_SPARE name. */
void npr_build_bvh_of_rows(Engine *engine, Index *bvh, uint32_t count, const Source *table);

/* For a set of up to `rows`. What the levels held is lost. */
npr_status npr_reserve_forest(Engine *engine, Forest *forest, KernelVariant variant, uint32_t rows);

/* For a new base, which has every entity. */
void npr_clear_forest(Forest *forest, uint8_t *locations, uint32_t rows);

/* False once so much has changed that it is time for a new base. */
bool npr_note_edit(Forest *forest, uint8_t *location, uint32_t row, bool is_removed);

/* Gives the waiting rows a BVH. `source` is the whole set's, by row. */
void npr_fold_forest(Engine *engine, Forest *forest, uint8_t *locations, const Source *source);

void npr_release_forest(Engine *engine, Forest *forest);

#endif

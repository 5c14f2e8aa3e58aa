/* The small trees that hold a set's edited entities, beside its base tree.
 *
 * Each tier has eight times the room of the one before. Edited rows wait until a query comes, and
 * then go, with all lower tiers, into the first that has room for them. An old copy of an entity is
 * never erased: it counts only in the tree that is its row's home. */
#ifndef NPR_FOREST_H
#define NPR_FOREST_H

#include "index.h"

#define MAX_FOREST_LEVELS 10

/* Tier k is the home k + 1. */
enum { IN_BASE = 0, IN_WAITING = 254, IN_NONE = 255 };

typedef struct {
    uint32_t count;
    uint32_t rooms[MAX_FOREST_LEVELS];
    Index bvhs[MAX_FOREST_LEVELS];
    Buffer waiting;
    uint32_t waiting_count;
    uint32_t
        edited_count; /* No fewer than the rows that have left the base, or were never in it. */
} Forest;

/* For a set of up to `rows`. What the tiers held is lost. */
npr_status npr_reserve_forest(Engine *engine, Forest *forest, KernelVariant variant, uint32_t rows);

/* For a new base, which has every entity. */
void npr_clear_forest(Forest *forest, uint8_t *locations, uint32_t rows);

/* False once so much has changed that it is time for a new base. */
bool npr_note_edit(Forest *forest, uint8_t *location, uint32_t row, bool is_removed);

/* Gives the waiting rows a tree. `source` and `tags` are the whole set's, by row. */
void npr_fold_forest(Engine *engine, Forest *forest, uint8_t *locations, const Source *source,
                     const Buffer *tags);

void npr_release_forest(Engine *engine, Forest *forest);

#endif

/* The small trees that hold a set's edited entities, beside its base tree.
 *
 * Each tier has eight times the room of the one before. Edited rows wait until a query comes, and
 * then go, with all lower tiers, into the first that has room for them. An old copy of an entity is
 * never erased: it counts only in the tree that is its row's home. */
#ifndef NPR_TIERS_H
#define NPR_TIERS_H

#include "engine.h"

/* Tier k is the home k + 1. */
enum { HOME_BASE = 0, HOME_WAITING = 254, HOME_NONE = 255 };

typedef struct {
    uint32_t count;
    uint32_t rooms[MAX_TIERS];
    Workspace trees[MAX_TIERS];
    Buffer waiting;
    uint32_t waiting_count;
    uint32_t strays; /* No fewer than the rows that have left the base, or were never in it. */
} Tiers;

/* For a set of up to `rows`. What the tiers held is lost. */
npr_status npr_reserve_tiers(Engine *engine, Tiers *tiers, Form form, uint32_t rows);

/* For a new base, which has every entity. */
void npr_clear_tiers(Tiers *tiers, uint8_t *homes, uint32_t rows);

/* False once so much has changed that it is time for a new base. */
bool npr_note_edit(Tiers *tiers, uint8_t *home, uint32_t row, bool is_removed);

/* Gives the waiting rows a tree. `source` and `tags` are the whole set's, by row. */
void npr_fold_tiers(Engine *engine, Tiers *tiers, uint8_t *homes, const Source *source,
                    const Buffer *tags);

void npr_release_tiers(Engine *engine, Tiers *tiers);

#endif

/* Single edits, on the C path. From the first one to the next update, the truth is a table of the
 * entities by row, and every index is made from that when it is next needed. */
#ifndef NPR_EDIT_TABLE_H
#define NPR_EDIT_TABLE_H

#include "forest.h"

typedef enum {
    TABLE_SHAPES,
    TABLE_TAGS,
    TABLE_IDS,
    TABLE_LOCATIONS,     /* Which BVH has each row: see forest.h. */
    TABLE_HOLES,         /* The removed rows, the latest last. */
    TABLE_EXCLUSIONS,    /* MAX_EXCLUSIONS keys a row, once any entity has one. */
    TABLE_DISPLACEMENTS, /* Likewise. */
    TABLE_COLUMNS
} TableColumn;

typedef struct {
    bool is_open;
    bool index_is_stale; /* The one for pairs. */
    bool has_tags, has_groups, has_ids, has_exclusions, has_displacements;
    KernelVariant variant;
    PackedSpace space;
    uint32_t rows, room, hole_count;
    Buffer table[TABLE_COLUMNS];
    Forest forest;
} Edits;

/* Queries need no ids or displacements. */
Source npr_edited_source(const Edits *edits, bool for_pairs);

static inline uint32_t npr_holes_in(const Edits *edits)
{
    return edits->is_open ? edits->hole_count : 0;
}

/* Gives the edited rows that are waiting a place in the forest, whose BVHs are in this space. */
void npr_fold_edits(Engine *engine, Edits *edits, const PackedSpace *space);

void npr_release_edits(Engine *engine, Edits *edits);

#endif

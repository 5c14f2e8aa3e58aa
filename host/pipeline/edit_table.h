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
    TABLE_FLAGS,
    TABLE_CHANGED,   /* A list of the rows with ROW_CHANGED, */
    TABLE_UNINDEXED, /* and one of those with ROW_UNINDEXED. */
    TABLE_COLUMNS
} TableColumn;

enum {
    ROW_ASLEEP = 1,
    ROW_CHANGED = 2,  /* Edited since the last search within the set. */
    ROW_UNINDEXED = 4 /* Edited since the index for pairs was built. */
};

typedef struct {
    bool is_open;
    bool index_is_broken; /* The last build of the one for pairs failed. */
    bool is_held;         /* That index is being searched as it stands: see api/unindexed_rows.h. */
    bool ids_changed;     /* Since the last search within the set. */
    bool has_tags, has_groups, has_ids, has_exclusions, has_displacements;
    KernelVariant variant;
    PackedSpace space;
    uint32_t rows, room, hole_count;
    uint32_t sleeper_count, changed_count, unindexed_count;
    uint64_t edit_count; /* Ever. */
    Buffer table[TABLE_COLUMNS];
    Forest forest;
    Index view; /* See npr_table_as_index. */
    Plan view_plan;
} Edits;

/* Queries need no ids or displacements. */
Source npr_edited_source(const Edits *edits, bool for_pairs);

/* The table, for the stages of a search that read entities by row. It cannot be traversed. */
Index *npr_table_as_index(Edits *edits);

static inline uint8_t *flags_of(const Edits *edits)
{
    return edits->table[TABLE_FLAGS].host;
}

void npr_mark_asleep(Edits *edits, uint32_t row, bool is_asleep);

/* Gives the row ROW_CHANGED and ROW_UNINDEXED. The next two take one of them from every row. */
void npr_note_changed_row(Edits *edits, uint32_t row);
void npr_clear_changed_rows(Edits *edits);
void npr_clear_unindexed_rows(Edits *edits);

static inline uint32_t npr_holes_in(const Edits *edits)
{
    return edits->is_open ? edits->hole_count : 0;
}

/* Gives the edited rows that are waiting a place in the forest, whose BVHs are in this space. */
void npr_fold_edits(Engine *engine, Edits *edits, const PackedSpace *space);

void npr_release_edits(Engine *engine, Edits *edits);

#endif

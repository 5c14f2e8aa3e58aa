/* A set: its index for pairs, the BVH that answers its queries, and its edits. */
#ifndef NPR_SET_H
#define NPR_SET_H

#include "base/lattice.h"
#include "edit_table.h"
#include "kept_pairs.h"

/* See api/row_copies.h. */
typedef struct {
    npr_set *set; /* NULL until it is needed. */
    Buffer numbers;
} RowCopy;

/* See api/unindexed_rows.h. */
typedef struct {
    RowCopy copy;
    uint64_t edit_count;       /* As the copy was made. */
    uint64_t resting_searches; /* Of rows that had not been edited again. */
} UnindexedRows;

struct npr_set {
    npr_context *context;
    Engine *engine; /* The context's. */
    npr_set *next;
    npr_set_options options;
    enum { SET_NEW, SET_BUILT, SET_FAILED } state;
    Index index; /* The index for pairs. */
    Index bvh;   /* For queries, unless that index is a BVH of the shapes themselves. */
    Index *base; /* Whichever of the two answers them, or NULL if neither is up to date. */
    PackedSpace query_space;   /* The space of that base: see lattice.h. */
    Index pair_bvh;            /* The fallback for pairs, if that space is not theirs. */
    bool has_pair_bvh;         /* It is up to date. */
    Index motion_bvh;          /* See swept.h. */
    uint64_t swept_generation; /* Of the index, at the last search of that kind. */
    bool base_is_older;        /* Than the index for pairs. */
    Edits edits;
    KeptPairs kept;
    UnindexedRows unindexed;
    RowCopy changed_copy;         /* See api/changed_rows.h. */
    uint32_t updates_until_sleep; /* Before an update's marks count again. */
    struct WorldTables *tables;   /* NULL unless it has ever needed ghosts. */
    atomic_bool is_query_ready;   /* A single query has nothing to build or write. */
    bool was_queried, was_paired; /* Since the last update. */
    bool is_for_queries;          /* Its latest frames have had only queries. */
    uint32_t query_frames_left;   /* Before that is true again, after a frame with pairs. */
    uint32_t bvh_updates_left;    /* For which its grid is expected to be wasteful. */
    bool was_audited;             /* Ever. */
};

/* Counts the frames that have had only queries, which need no index for pairs. */
void npr_note_update(npr_set *set);

/* Builds the index for pairs. `follows` is true if it is sound, and of the frame before. */
npr_status npr_index_set(npr_set *set, const Source *source, bool follows);

/* For an edited set, once its index for pairs has every entity as it is now. */
void npr_note_new_index(npr_set *set);

/* Afterwards the set's base and the forest of its edits hold every entity between them. With
 * `alone`, the base does. */
npr_status npr_ready_base(npr_set *set, bool alone);

/* Lists the base and the levels of the forest that have entities. */
void npr_list_bvhs(const npr_set *set, HostForest *list);

/* The BVH that finds the set's pairs if its grid proves wasteful. */
static inline Index *fallback_bvh_of(npr_set *set)
{
    return npr_same_space(&set->index.layout.space, &set->query_space) ? &set->bvh : &set->pair_bvh;
}

/* Builds that BVH, unless it is up to date. */
npr_status npr_ready_fallback_bvh(npr_set *set);

/* `base` has every entity as it is now, or is NULL. */
void npr_adopt_base(npr_set *set, Index *base);

void npr_release_indexes(Engine *engine, npr_set *set);

/* Adds to the result the memory that the set holds beside the index that was searched. */
void npr_report_rest(const npr_set *set, const Index *searched, npr_result *result);

#endif

/* What the host and the kernels for ghosts share. As in records.h, nothing needs padding.
 *
 * A ghost is a copy of an entity in another image of the periodic cell. With enough of them, any
 * periodic world is an open one, whose pairs the ordinary indexes find as candidates. */
#ifndef NPR_GHOST_PARAMETERS_H
#define NPR_GHOST_PARAMETERS_H

#include "../parameters.h"

#define MAX_IMAGES (1U << 20)

/* 16 roundings of a coordinate, or of an edge in a shift: 4 each for the rule's offset and for the
 * wrap's, and the rest for their sums and for the fraction of the cell. */
#define WRAP_ROUNDING_32 0x1p-20F
#define WRAP_ROUNDING_64 0x1p-49

/* A periodic cell. Entities are wrapped and copied in a reduced basis, which the space's normals,
 * widths and duals are of. Its edges are the caller's, as all shifts are. */
typedef struct {
    PackedSpace space;
    int32_t basis[3][3]; /* Each reduced edge, as a shift. */
    float lengths[3];    /* The 1-norms of the caller's edges. */
    float span;          /* The sum of the reduced edges' 1-norms, if no part of them cancelled. */
    float skew;          /* The same sum, with each term over its reduced edge's width. */
} Cell;

typedef struct {
    uint32_t row;
    int32_t shift[3]; /* From where that row was wrapped to. */
} Ghost;

/* These records have a shape, and then this many bytes: see homes.h. */
#define HOME_BYTES 16
#define SKIN_BYTES 32
#define BOUNDS_WORDS 6 /* For each cell. */

/* What both sides of a search have in common. A table of cells begins with an open one whose reach
 * is max(ra, rb). The cutoffs are followed by a radius for each type. */
typedef struct {
    uint32_t cell_count; /* Zero if all groups have the same. */
    uint32_t type_count;
    uint32_t all_images, reach_is_max;
} World;

typedef struct {
    uint32_t set; /* 0 or 1. */
    uint32_t count;
    uint32_t is_searching; /* It is the first set, which has no ghosts. */
    uint32_t are_queries, excludes_self;
    float margin;
} Side;

/* What becomes of the pairs that pass the rule. */
enum {
    IMAGES_TO_LENGTHS,
    IMAGES_TO_SLOTS,    /* Those that the lengths were summed to. */
    IMAGES_IN_ONE_PASS, /* To the next slot. There is only one worker. */
    IMAGES_TO_HISTOGRAM
};

typedef struct {
    uint32_t sink;
    uint32_t count; /* Of the rows that search. */
    uint32_t is_within, is_half, is_sorted, are_queries;
    uint32_t nearest; /* Unless zero, a list has at most this many. */
    uint32_t entries_per_pair;
    uint32_t stores, capacity; /* In pairs. */
    uint32_t bin_count;
    uint32_t cancels_before;
} ImageSpec;

// clang-format off

#define WORLD_PARAMETERS(P) P(World, world) P(GLOBAL const Cell *, cells) P(ConstUntyped, cutoffs)

/* One pass over a side's rows. `labels` are its types, or the rows that its queries exclude. */
#define GHOST_PARAMETERS(P) \
    WORLD_PARAMETERS(P) P(Side, side) \
    P(ConstUntyped, shapes) P(GLOBAL const uint32_t *, labels) P(GLOBAL const Tag *, tags) \
    P(Untyped, homes) P(Untyped, skins) P(GLOBAL uint32_t *, bounds) P(GLOBAL uint32_t *, totals) \
    P(Untyped, proxies) P(GLOBAL uint32_t *, groups) P(GLOBAL Ghost *, ghosts) \
    P(GLOBAL Counters *, counters)

/* From each row's list of ghosts to the outputs, any of which may be NULL. */
#define IMAGE_PARAMETERS(P) \
    WORLD_PARAMETERS(P) P(ImageSpec, spec) \
    P(ConstUntyped, own_homes) P(ConstUntyped, other_homes) \
    P(GLOBAL const Tag *, own_tags) P(GLOBAL const Tag *, other_tags) \
    P(GLOBAL uint32_t *, own_exclusions) P(uint32_t, own_exclusion_count) \
    P(GLOBAL uint32_t *, other_exclusions) P(uint32_t, other_exclusion_count) \
    P(GLOBAL const uint64_t *, ids) P(GLOBAL const Ghost *, ghosts) \
    P(GLOBAL const uint64_t *, candidate_offsets) P(GLOBAL const uint32_t *, candidates) \
    P(GLOBAL uint32_t *, totals) P(GLOBAL uint32_t *, row_counts) P(GLOBAL Pair *, pairs) \
    P(GLOBAL uint64_t *, offsets) P(GLOBAL uint32_t *, neighbours) P(GLOBAL int32_t *, shifts) \
    P(Untyped, distances) P(Untyped, vectors) \
    P(GLOBAL uint64_t *, edge_i) P(GLOBAL uint64_t *, edge_j) \
    P(ConstUntyped, bin_edges) P(GLOBAL WideCount *, histogram) \
    P(GLOBAL Counters *, counters) P(GLOBAL const Cancels *, cancels)

#if ON_HOST
typedef struct GHOST_ARGUMENTS { GHOST_PARAMETERS(AS_MEMBER) } GhostArguments;
typedef struct IMAGE_ARGUMENTS { IMAGE_PARAMETERS(AS_MEMBER) } ImageArguments;
#endif

// clang-format on

#endif

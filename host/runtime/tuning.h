/* Values that change speed and never results. npr_context_options.tuning and --tuning override
 * them, as "name=value,name=value". tuning.c has their defaults and ranges. */
#ifndef NPR_TUNING_H
#define NPR_TUNING_H

#include "nearpairs.h"

#define CHUNKS_PER_CORE 4 /* By default. */

typedef enum { PROFILE_C_PATH, PROFILE_CPU, PROFILE_GPU, PROFILE_COUNT } Profile;

typedef struct {
    Profile profile;
    uint32_t cell_mates;   /* The entities for each vector lane in a cube as wide as a cell. */
    uint32_t window_pairs; /* The pairs that a chunked search finds in one scan. */

    /* On a device, one frame in this many has its launches timed, as do the first two of a new size
     * or request. With 0, none does. */
    uint32_t stage_times;
    uint32_t zero_copy; /* An OpenCL device works in host memory, with no pinned staging. */
    /* On by default on a GPU. A wait polls for 1 ms and then sleeps, in place of the driver's wait,
     * which may spin and passes on no cancel. */
    uint32_t wait_by_sleeping;

    /* For the C path and the cpu profile. */
    uint32_t part_bits;   /* A part of the sort has at least 2^this keys. */
    uint32_t chunks;      /* The most workers that share the input. */
    uint32_t least_chunk; /* The fewest entities that repay another worker; a quarter for a scan. */
    uint32_t scan_share;  /* The most entities that a worker scans at a time. */

    /* The rest are for the gpu profile. This is the work-items in a group, and the most values of a
     * sort digit. OpenCL halves it, down to 64, if a kernel cannot run in that many. */
    uint32_t group_size;
    uint32_t sort_items;   /* For each work-item, in the keys and the sort. */
    uint32_t gather_items; /* For each work-item, in the gather. */
    uint32_t hit_slots;    /* The hits that a group stages in local memory, to coalesce writes. */
    uint32_t solo_tests;   /* The most tests that one work-item takes on for one level. */
    uint32_t team_groups;  /* The groups that share the entities with more than that. */
    uint32_t gap_slice;    /* The sampled entities that one work-item compares with its own. */
    uint32_t lean_scan;    /* Plain pairs of one set have a scan kernel with fewer registers. */
    /* From this many pairs an entity, plain full lists are written by scanning again, and not from
     * the pairs with atomics. */
    uint32_t scanned_lists;
    /* Thousands of overlap tests, past which a traversal is split into more launches. Only
     * work-items that make 2,048 or more count. 0 is no limit. */
    uint32_t launch_tests;
    /* Ranks digits with NVIDIA's warp instructions: by default from compute capability 7. */
    uint32_t warp_ptx;
} Tuning;

Tuning npr_default_tuning(Profile profile);

/* The `launch_tests` of a GPU with this many lanes times their clock in MHz. */
uint32_t npr_launch_tests_for(uint64_t lane_megahertz);

/* How many workers of a CPU share `count` items of equal cost. */
uint32_t npr_chunks_for(const Tuning *tuning, uint64_t count);

struct Engine;

/* Applies "name=value,name=value", which may be NULL, to the engine's tuning. */
npr_status npr_override_tuning(struct Engine *engine, const char *overrides);

#endif

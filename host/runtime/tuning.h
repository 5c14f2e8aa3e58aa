/* Values that change speed and never results. docs/tuning.md describes each. */
#ifndef NPR_TUNING_H
#define NPR_TUNING_H

#include "nearpairs.h"

#define CHUNKS_PER_CORE 4 /* By default. */

typedef enum { PROFILE_C_PATH, PROFILE_CPU, PROFILE_GPU, PROFILE_COUNT } Profile;

typedef struct {
    Profile profile;
    uint32_t cell_mates, window_pairs, stage_times, zero_copy, wait_by_sleeping;
    uint32_t part_bits, chunks, least_chunk, scan_share;
    uint32_t group_size, sort_items, gather_items, hit_slots, solo_tests, team_groups, gap_slice;
    uint32_t lean_scan, scanned_lists, launch_tests, warp_ptx;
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

/* The command line, parsed and checked. */
#ifndef NEARPAIRS_OPTIONS_H
#define NEARPAIRS_OPTIONS_H

#include "read/source.h"
#include "scenes/scenes.h"

enum { MAX_LIST = 64 };

/* A command takes the options of some of these groups. */
typedef enum option_group {
    GROUP_INPUT = 1 << 0,
    GROUP_ENGINE = 1 << 1,
    GROUP_SCENE = 1 << 2,
    GROUP_SIZE = 1 << 3,
    GROUP_COUNT = 1 << 4,
    GROUP_SORTED = 1 << 5,
    GROUP_OUTPUT = 1 << 6,
    GROUP_FRAMES = 1 << 7,
    GROUP_TIMING = 1 << 8,
    GROUP_JSON = 1 << 9,
    GROUP_PLOT = 1 << 10,
    GROUP_PAIRING = 1 << 11,
    GROUP_REACH = 1 << 12,
    GROUP_WORLD = 1 << 13,
    GROUP_SHIFTS = 1 << 14,
    GROUP_DISTANCES = 1 << 15,
    GROUP_QUERY = 1 << 16,
    GROUP_BACKEND = 1 << 17, /* Only --backend, which GROUP_ENGINE also has. */
    GROUP_IMAGES = 1 << 18,
    GROUP_HELP = 1 << 19,
    /* Not options, but leave to take every core, which MPI ranks on one node would fight over. */
    GROUP_ALL_CORES = 1 << 20
} option_group;

/* Whether a timed frame includes the copies to and from a device. */
enum { TRANSFERS_WITH, TRANSFERS_WITHOUT };

typedef enum periodic_choice { PERIODIC_AS_FILE, PERIODIC_BOX, PERIODIC_GIVEN } periodic_choice;

typedef struct count_list {
    uint64_t items[MAX_LIST];
    size_t length;
} count_list;

typedef struct query_options {
    const char *file;    /* NULL except in `query`. */
    const char *option;  /* The one that named the file, without its dashes. */
    npr_query_kind kind; /* By that option, so never NPR_QUERY_FIRST_HIT. */
    const char *columns;
    uint64_t nearest;
    double within;
    npr_depth depth;
    bool has_within, has_depth, column_major, first_hit, exclude_self;
} query_options;

typedef struct options {
    const char *operand; /* The file, or the scene of `generate`; may be NULL. */
    const char *against; /* The second file, or NULL. */
    unsigned given;      /* The groups of the options that were given. */
    bool has_frame, has_backend, has_size_range, has_cutoff;
    read_options read;
    query_options query;
    uint64_t frame;
    periodic_choice periodic;
    double periods[3];
    npr_images images;
    npr_reach reach;
    bool float64;
    npr_context_options context; /* Its `threads` is zero without --threads. */
    uint32_t auto_threads;       /* What --backend auto then gives the C path. */
    bool has_all_threads;        /* --threads said `all`, which counts as the process's cores. */
    npr_set_options set;
    const scene *scenes[MAX_LIST];
    size_t scene_count;
    count_list sizes;
    uint64_t seed;
    bool count_only, sorted, shifts, distances, events, json;
    const char *output, *plot;

    /* What `bench` sweeps. The others take one method, thread count and tuning, from `set` and
     * `context`. */
    unsigned methods, transfers; /* A bit for each value listed; zero if none was. */
    count_list cores;
    count_list threads; /* Ascending, each count once. */
    const char *tunings[MAX_LIST];
    size_t tuning_count;
    bool sweep, async;
    npr_lists lists;
    double move, drift;
    uint64_t timed_frames;
} options;

/* `argv[0]` is the command's name. `out` points into `argv`. */
bool options_parse(const char *program, int argc, char **argv, unsigned groups, options *out,
                   failure *why);

void options_print_help(unsigned groups);

#endif

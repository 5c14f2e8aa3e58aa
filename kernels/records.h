/* The records that stages hand to each other and to the host. Their members need no padding, so
 * the layout is the same in C and on every device. */
#ifndef NPR_RECORDS_H
#define NPR_RECORDS_H

#include "platform/dialect.h"

#define MAX_COMPONENTS 6 /* Numbers in a shape. */
#define MAX_LEVELS 32    /* A set of levels is one word. */
#define MAX_LANES 16     /* Arrays that are read a vector at a time have this much slack. */
#define RUN_WORDS 3      /* Of a candidate, on a CPU. */
#define MIN_TABLE_BITS 6
#define SAMPLE_COLUMNS 5 /* Of numbers as wide as the shapes'. */
#define MAX_SHARES 1024  /* Of the sorted entities, when descents are weighed; and of events. */

/* Why an entity is invalid, in the two bits below its row. */
#define FAULT_NAN 0U
#define FAULT_CENTRE 1U
#define FAULT_SIZE 2U
#define FAULT_LABEL 3U
#define FAULT_DISPLACEMENT 3U /* No set can have both this and the one before. */
#define NO_FAULT UINT32_MAX

/* A hole, which is a removed row, has this NaN in its first two numbers. It is no fault. */
#define HOLE_BITS_32 0x7FE5A1C3U
#define HOLE_BITS_64 0x7FFD3C79B6E5A1C3U

#define NO_ROW UINT32_MAX
#define NO_SLOT UINT32_MAX

#define MAX_EXCLUSIONS 3 /* Keys of an entity: see geometry/exclusions.h. */
#define NO_KEY UINT32_MAX

/* The values of npr_status that a kernel reports. */
#define STATUS_OK 0U
#define STATUS_ENTITY 2U
#define STATUS_CAPACITY 3U

/* Rows, keys or sorted positions. */
typedef struct {
    uint32_t begin, end;
} Range;

typedef struct {
    uint32_t i, j;
} Pair;

/* The columns of an entity's input that are not its shape. */
enum { LABEL_CATEGORY, LABEL_MASK, LABEL_GROUP, LABEL_ID_LOW, LABEL_ID_HIGH, LABEL_COUNT };

typedef struct {
    uint32_t category, mask, group;
} Tag;

/* What the host decides about a grid, from its count and options alone. */
typedef struct {
    uint32_t count;
    uint32_t sample_count; /* A multiple of MAX_LANES. */
    uint32_t least_table_bits;
    uint32_t brute;
    uint32_t has_groups;
    float cell_size;  /* The caller's hint, or zero. */
    float cell_mates; /* The entities that a cubic cell should hold, for each lane. */
} Frame;

/* A level of a hierarchical grid: one class of sizes, and its spatial hash. Cell (x, y, z) has the
 * key first_key + ((x + stride[1] * y + stride[2] * z) & key_mask). */
typedef struct {
    float ceiling; /* The largest size that belongs here. */
    float cells_per_unit[3];
    uint32_t stride[3];
    uint32_t distinct[3]; /* In any block of this many cells, no two share a key. */
    uint32_t first_key;
    uint32_t key_mask;
    uint32_t bounds[9]; /* Of the entities that came here: see geometry/bounds.h. */
    uint32_t targets;   /* The levels that this one's entities search. */
} Level;

/* The periods and the kind of reach, with numbers of the shapes' type. Edge k is the one that
 * repeats, if any; normal k is perpendicular to the others, and width k is the period along it. */
#define SPACE_OF(Number)                                                                           \
    struct {                                                                                       \
        uint32_t periodic;   /* A bit for each edge, */                                            \
        uint32_t touched;    /* and for each axis on which some edge has a component. */           \
        uint32_t is_skewed;  /* Otherwise every matrix is diagonal. */                             \
        uint32_t is_reduced; /* From the caller's cell, for queries: see base/lattice.h. */        \
        uint32_t unused;                                                                           \
        uint32_t reach_is_max;                                                                     \
        Number edges_by_axis[3][3];                                                                \
        Number duals[3][3]; /* Each normal over its width, or zero where the world is open. */     \
        Number given_duals[3][3]; /* If reduced, the caller's, which bound positions. */           \
        Number normals[3][3];     /* Of unit length. */                                            \
        Number widths[3], inverse_widths[3];                                                       \
        Number near_squared; /* Of a distance just under half of the least width. */               \
        Number slack;        /* See proxies.h. */                                                  \
    }
#define SPACE_FLAGS 6
#define SPACE_NUMBERS 44

/* Room for a space of either type. Zeroed, it is the plain one. */
typedef struct {
    uint32_t flags[SPACE_FLAGS];
    uint64_t numbers[SPACE_NUMBERS];
} PackedSpace;

/* The entities that reach half a period. With none, every bit is set. */
typedef struct {
    uint32_t row;               /* The lowest. */
    uint32_t inverted_reach[3]; /* The longest along each normal, as a float. */
} Overreach;

#define NO_OVERREACH                                                                               \
    {                                                                                              \
        NO_ROW,                                                                                    \
        {                                                                                          \
            UINT32_MAX, UINT32_MAX, UINT32_MAX                                                     \
        }                                                                                          \
    }

FUNCTION Overreach no_overreach(void)
{
    const Overreach none = NO_OVERREACH;
    return none;
}

/* What kernels work out about an index. An empty set has only the members before `levels`. */
typedef struct {
    PackedSpace space;
    Overreach overreach;
    uint32_t count;
    uint32_t valid_count; /* The invalid entities come last in sorted order. */
    uint32_t level_count;
    uint32_t key_count;   /* Also the key of invalid entities, which therefore sort last. */
    uint32_t first_fault; /* The lowest (row << 2 | fault), or NO_FAULT. */
    uint32_t is_outgrown; /* These two are for a Verlet list: see verlet/skin.h. */
    uint32_t skin_is_too_wide;
    uint32_t bvh_rounds;   /* Of keys, that a BVH needs: see bvh/rounds.h. */
    uint32_t lacks_rounds; /* Its build had fewer, and could have more. */
    Level levels[MAX_LEVELS];
    uint32_t descent_cost[MAX_LEVELS][MAX_LEVELS]; /* [coarse][fine]: see schedule.h. */
} Plan;

/* How a CPU divides the keys for sorting: a key's part is key >> shift. */
typedef struct {
    uint32_t count, shift;
} Parts;

/* What one radix pass sorts two-word items by: item[word] >> shift & (values - 1). */
typedef struct {
    uint32_t word, shift, values;
} Digit;

/* Whose entities are searching: a set's within itself, or those of the first or second of two. */
#define SIDE_WITHIN 0U
#define SIDE_FIRST 1U
#define SIDE_SECOND 2U

/* A 64-bit count, for devices whose atomics are 32 bits wide. */
typedef struct {
    uint32_t low, high;
} WideCount;

FUNCTION uint64_t wide(WideCount count)
{
    return (uint64_t)count.high << 32 | count.low;
}

/* A grid's scan is wasteful if it makes more tests than these allow: a BVH is then faster. */
#define BEARABLE_TESTS_EACH 700 /* For an entity. */
#define BEARABLE_TESTS_PER_PAIR 8

/* What a wasteful scan does: run all the same, fail for lack of capacity, or leave its opened
 * counters to the BVH traversal that is queued after it. */
enum { GO_ON, GIVE_UP, HAND_OVER };

/* What a traversal does with its hits. */
enum {
    SINK_COUNT,
    SINK_PAIRS,      /* Stores them as pairs of rows. */
    SINK_CANDIDATES, /* Stores them by sorted position, as the candidates of a Verlet list. */
    /* Only a GPU's grid scan has these two, which repeat a scan that has succeeded. */
    SINK_LIST_LENGTHS, /* Counts them in the cursors of both rows. */
    SINK_LISTS         /* Stores them in the lists of both rows, at those cursors. */
};

/* Which pairs one traversal looks for. */
typedef struct {
    uint32_t side;
    uint32_t skip_invalid[2]; /* By set. */
    uint32_t partial;         /* Find only the pairs whose i is in [first_row, end_row). */
    uint32_t first_row;
    uint32_t end_row;
    uint32_t wants_both_ends; /* Then also those whose j is. */
    uint32_t cancels;         /* How often the context had been cancelled when the search began. */
    uint32_t audit_spacing;   /* Unless zero, one in this many entities is audited: see audit.h. */
    uint32_t if_wasteful;
    uint32_t is_directed; /* Each entity of the first set finds all its neighbours by itself. */
    uint32_t may_give_up; /* The host looks at the counters before anything is read. */
    uint32_t launch, launches; /* A heavy traversal is split: see sinks/stop.h. */
} Pass;

/* What one traversal found. It begins with the members of npr_cl_summary. */
typedef struct {
    WideCount pairs;
    uint32_t written; /* During the scan, the next free slot. */
    uint32_t status;
    uint32_t began, ended;
    WideCount tests;
    uint32_t skipped;
    uint32_t faults[2];       /* By set, as is the next. */
    uint32_t repeated_ids[2]; /* The lowest row whose id a lower row has, or NO_ROW. */
    uint32_t ids_changed[2];
    Overreach overreach[2];
    uint32_t job_counts[3][2]; /* By side: entities that the gpu profile left to teams. */
    uint32_t entries;          /* In the lists. */
    uint32_t has_failed;       /* As it was opened. Unlike the status, no scan writes to it. */
    uint32_t is_stopped;       /* The scan ended early: see stop.h. */
    uint32_t is_wasteful;      /* By the estimate of audit.h. */
    uint32_t is_too_heavy;     /* It ended because it needs more launches. */
    WideCount heavy_tests;     /* Those that count against the limit of a launch. */
    uint32_t bvh_rounds;       /* As in the plan of the BVH that was traversed, */
    uint32_t lacks_rounds;     /* and if the traversal gave up for that. */

    WideCount candidates;       /* In a Verlet list: how many there are, */
    WideCount scan_tests;       /* how many tests found them, */
    uint32_t candidates_tested; /* and how many were tested: all or none. */
    uint32_t is_outgrown[2], skin_is_too_wide;
} Counters;

/* Fails the counters if they name an entity that cannot be skipped. */
FUNCTION void judge_entities(Counters *counters, Pass pass)
{
    UNROLLED for (int set = 0; set < 2; set++)
    {
        if (counters->faults[set] != NO_FAULT && !pass.skip_invalid[set])
            counters->status = STATUS_ENTITY;
        if (counters->overreach[set].row != NO_ROW) counters->status = STATUS_ENTITY;
    }
    counters->has_failed = counters->status != STATUS_OK;
}

/* The rows of a pair. */
#define END_I 1U
#define END_J 2U

/* Neighbour lists in CSR form, for some rows: see sinks/csr_lists.h. */
typedef struct {
    uint32_t first_row, row_count;
    uint32_t has_all_rows;
    uint32_t first_slot; /* Not zero where the entries follow the cursors in one buffer. */
    uint32_t planes, shares_planes;
    uint32_t ends;    /* Whose lists a pair goes in. Zero if there are no lists. */
    uint32_t by_rank; /* Where planes are shared, entries still keep the order of their pairs. */
} ListLayout;

typedef struct {
    uint64_t a, b;
} Contact;

#define NEARBY_PROBES 8 /* The entries that a hash table has after its buckets. */

/* A pair cache is one buffer, which begins with this. */
typedef struct {
    uint32_t pair_count;
    uint32_t is_whole; /* False if its frame failed, or must be scanned again. */
    uint32_t began[MAX_SHARES], ended[MAX_SHARES];
} CacheHead;

/* Where the rest is, in words. */
typedef struct {
    uint64_t pairs, first_slots;
    uint64_t survivors; /* A byte for each pair, which the next frame sets if it has it too. */
    uint64_t ids[2], id_tables[2], former_rows[2];
    uint32_t counts[2], has_ids[2];
    uint32_t set_count;
    uint32_t is_by_id, unused; /* The pairs are oriented by id. */
    uint32_t capacity;         /* It holds no more pairs than this. */
} CacheLayout;

#endif

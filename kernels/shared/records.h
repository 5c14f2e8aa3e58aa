/* The records that stages hand to each other and to the host. Their members are 32 bits wide, so
 * the layout is the same in C and on every device. */
#ifndef NPR_RECORDS_H
#define NPR_RECORDS_H

#include "dialect.h"

#define MAX_COMPONENTS 6 /* Floats in a shape. */
#define MAX_LEVELS 32    /* A set of levels is one word. */
#define MAX_LANES 16     /* Arrays that are read a vector at a time have this much slack. */
#define MIN_TABLE_BITS 6
#define SAMPLE_COLUMNS 5
#define MAX_SHARES 1024 /* Of the sorted entities, when descents are weighed. */

/* Why an entity is invalid, in the two bits below its row. */
#define FAULT_NAN 0U
#define FAULT_CENTRE 1U
#define FAULT_SIZE 2U
#define NO_FAULT UINT32_MAX

/* What the host decides about a frame, from its count and options alone. */
typedef struct {
    uint32_t count;
    uint32_t sample_count; /* A multiple of MAX_LANES. */
    uint32_t least_table_bits;
    uint32_t brute;
    float cell_mates; /* How many entities a cube as wide as a cell should hold, a lane. */
} Frame;

/* One class of sizes and its grid. The key of cell (x, y, z) is
 * first_key + ((x + stride[1] * y + stride[2] * z) & key_mask). */
typedef struct {
    float ceiling; /* The largest size that belongs here. */
    float cells_per_unit[3];
    uint32_t stride[3];
    uint32_t distinct[3]; /* In any block of this many cells, no two share a key. */
    uint32_t first_key;
    uint32_t key_mask;
    uint32_t bounds[9]; /* Of the entities that came here: see bounds.h. */
    uint32_t targets;   /* The levels that this one's entities search. */
} Level;

typedef struct {
    uint32_t level_count;
    uint32_t key_count;   /* Also the key of invalid entities, which therefore sort last. */
    uint32_t first_fault; /* The lowest (row << 2 | fault), or NO_FAULT. */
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

/* What one scan is asked for. */
typedef struct {
    uint32_t capacity; /* Pairs beyond this many are only counted. At most 2^31. */
    uint32_t skip_invalid;
    uint32_t partial; /* Find only the pairs whose lower row is in [first_row, end_row). */
    uint32_t first_row;
    uint32_t end_row;
} Pass;

/* A 64-bit count, for devices whose atomics are 32 bits wide. */
typedef struct {
    uint32_t low, high;
} WideCount;

/* What one scan found. */
typedef struct {
    WideCount pairs;
    WideCount tests;
    uint32_t first_fault;
    uint32_t valid_count;
    uint32_t cursor;        /* The next free slot for a pair. */
    uint32_t job_counts[2]; /* Entities that the gpu profile left to teams of work-items. */
} Tally;

#endif

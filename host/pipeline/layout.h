/* What the host decides about a frame: its arrays and its passes. All of it follows from the count,
 * so nothing is read back from a device, and a smaller frame never needs a larger array. */
#ifndef NPR_LAYOUT_H
#define NPR_LAYOUT_H

#include "base/shape_source.h"
#include "bvh/bvh_records.h"
#include "runtime/tuning.h"

/* The most values of a digit, or parts, that a CPU sorts by at once. */
#define SERIAL_DIGIT_BITS 11

typedef enum {
    ARRAY_PLAN,
    ARRAY_SAMPLE,
    ARRAY_COUNTS, /* The sort's counters. */
    ARRAY_ITEMS,  /* On a GPU, (key, row) items. On a CPU, the keys, and later the sorted rows. */
    ARRAY_SPARE,  /* On a GPU, the sort's other side, and later the jobs. On a CPU, the records. */
    ARRAY_CELLS,  /* Cell starts. */
    ARRAY_SHAPES, /* In sorted order. */
    ARRAY_HEAD,   /* A tree's: see kernels/tree. It sorts its items in ARRAY_SPARE. */
    ARRAY_KEYS,
    ARRAY_NODES,
    ARRAY_TAGS,    /* By row, as are */
    ARRAY_IDS,     /* these. */
    ARRAY_CURRENT, /* With a margin, the shapes in the index's order, */
    ARRAY_BY_ROW,  /* the same by row, */
    ARRAY_WITH_SKIN,  /* and the larger ones that the index is built from. */
    ARRAY_INPUT,   /* The device's copy of shapes from the host, */
    ARRAY_STAGING, /* and the pinned memory that they come through. */
    ARRAY_COUNT
} Array;

typedef struct {
    npr_method kind; /* Not NPR_METHOD_AUTO. */
    uint32_t axis;   /* Of a sweep. */
} Method;

typedef struct {
    KernelVariant variant;
    npr_method method;
    BvhFrame bvh;
    PackedSpace space;
    Frame frame;
    uint32_t key_limit; /* No plan for this count has a higher key. */
    uint32_t column;    /* See Sorted, in kernels/shared/shapes.h. */
    Parts parts;
    float margin;
    uint64_t bytes[ARRAY_COUNT];
} Layout;

/* The plan of a set with no entities, whose only array that is. */
#define EMPTY_PLAN                                                                                 \
    {                                                                                              \
        .overreach = NO_OVERREACH, .first_fault = NO_FAULT                                         \
    }

Layout npr_lay_out(const Source *source, const Tuning *tuning, const npr_set_options *options,
                   Method method);

/* A tree for queries. */
Layout npr_lay_out_bvh(const Source *source, const Tuning *tuning);

/* Queries are put in order as a tree's entities are, or not at all. Their records are not included.
 */
Layout npr_lay_out_queries(KernelVariant variant, PackedSpace space, uint32_t count, bool is_ordered,
                           const Tuning *tuning);

/* A sweep has them too, for the searches that cannot follow its order. */
static inline bool has_nodes(const Layout *layout)
{
    return layout->method == NPR_METHOD_TREE || layout->method == NPR_METHOD_SWEEP;
}

/* The fewest radix passes, of equal width, that cover the values up to `highest`. */
typedef struct {
    uint32_t count, bits;
    bool by_halves; /* Items are sorted by the two halves of their first word, in place of two
                       words. */
} Passes;

Passes npr_radix_passes(uint32_t highest, const Tuning *tuning);
Passes npr_key_passes(uint32_t bits, const Tuning *tuning);

/* Pairs are sorted by j and then by i. That is an even number of passes, so they end up in the
 * buffer where they began. */
static inline Digit pair_digit(Passes each_word, uint32_t pass)
{
    if (each_word.by_halves) return (Digit){0, pass * each_word.bits, 1U << each_word.bits};
    uint32_t by_j = pass < each_word.count;
    return (Digit){.word = by_j,
                   .shift = (by_j ? pass : pass - each_word.count) * each_word.bits,
                   .values = 1U << each_word.bits};
}

/* The counters that sorting `count` items or pairs takes. */
uint64_t npr_counter_bytes(uint64_t count, const Tuning *tuning);

/* The counters that each row has while lists are made: see kernels/rows/lists.h. */
uint32_t npr_list_planes(const Tuning *tuning);

#endif

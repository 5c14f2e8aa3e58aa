/* What the host decides about an index: its arrays and their sizes. All of it follows from the
 * count, so nothing is read back from a device, and a smaller frame never needs a larger array. */
#ifndef NPR_LAYOUT_H
#define NPR_LAYOUT_H

#include "base/shape_source.h"
#include "bvh/bvh_records.h"

#define WORD sizeof(uint32_t)

typedef enum {
    ARRAY_PLAN,
    ARRAY_SAMPLE,
    ARRAY_COUNTS, /* The sort's counters. */
    ARRAY_ITEMS,  /* On a GPU, (key, row) items. On a CPU, the keys, and later the sorted rows. */
    ARRAY_SPARE,  /* On a GPU, the sort's other side, and later the jobs. On a CPU, the records. */
    ARRAY_CELLS,  /* Cell starts. */
    ARRAY_SHAPES, /* In sorted order. */
    ARRAY_HEAD,   /* These three are a BVH's. It sorts its items in ARRAY_SPARE. */
    ARRAY_KEYS,
    ARRAY_NODES,
    ARRAY_TAGS,       /* By row, as are */
    ARRAY_IDS,        /* these, */
    ARRAY_ATTRIBUTES, /* and an array for each Attribute. */
    ARRAY_DISPLACEMENTS = ARRAY_ATTRIBUTES + ATTRIBUTE_DISPLACEMENT,
    ARRAY_EXCLUSIONS = ARRAY_ATTRIBUTES + ATTRIBUTE_EXCLUSIONS,
    ARRAY_LAST_ATTRIBUTE = ARRAY_ATTRIBUTES + ATTRIBUTE_COUNT - 1,
    ARRAY_CURRENT,   /* With a margin, the shapes in the index's order, */
    ARRAY_BY_ROW,    /* the same by row, */
    ARRAY_WITH_SKIN, /* and the larger ones that the index is built from. */
    ARRAY_SWEPT,     /* These three are a motion BVH's: the swept AABBs that it is built from, */
    ARRAY_NODE_ENDS, /* its nodes' AABBs at the end of the step, */
    ARRAY_LEAF_DISPLACEMENTS, /* and the displacements in its order. */
    ARRAY_QUERIES,      /* The records of a batch of queries, whose index only gives their order. */
    ARRAY_QUERY_FAULTS, /* If a kernel packed those, a plan that names the first invalid one. */
    ARRAY_INPUT,        /* The device's copy of shapes from the host, */
    ARRAY_STAGING,      /* and the pinned memory that they come through. */
    ARRAY_COUNT
} Array;

typedef struct {
    npr_method kind; /* Not NPR_METHOD_AUTO. */
    uint32_t axis;   /* Of a sweep. */
} Method;

typedef struct {
    Frame frame;
    uint32_t key_limit; /* No plan for this count has a higher key. */
    Parts parts;
} GridLayout;

typedef struct {
    KernelVariant variant;
    npr_method method;
    uint32_t count;
    bool has_groups;
    uint32_t exclusion_count;
    bool sorts_exclusions;       /* See kernels/geometry/exclusions.h. */
    bool has_ghosts, all_images; /* It is only its shapes by row: see ghosts/ghosts.h. */
    PackedSpace space;
    float margin;
    uint32_t column; /* See Sorted, in kernels/geometry/shapes.h. */
    GridLayout grid; /* The method decides which of these two is set. */
    BvhFrame bvh;
    uint64_t bytes[ARRAY_COUNT];
} Layout;

/* The plan of a set with no entities, whose only array that is. */
#define EMPTY_PLAN                                                                                 \
    {                                                                                              \
        .overreach = NO_OVERREACH, .first_fault = NO_FAULT                                         \
    }

static inline bool has_invalid_entity(const Plan *plan)
{
    return plan->first_fault != NO_FAULT || plan->overreach.row != NO_ROW;
}

/* A sweep has a BVH too, for the searches that cannot follow its order. */
static inline bool is_bvh(const Layout *layout)
{
    return layout->method == NPR_METHOD_TREE || layout->method == NPR_METHOD_SWEEP;
}

#endif

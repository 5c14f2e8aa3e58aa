/* The families of the kernels for swept shapes. See ../parameters.h. */
#ifndef NPR_SWEPT_PARAMETERS_H
#define NPR_SWEPT_PARAMETERS_H

#include "../parameters.h"

#define MAX_DISPLACEMENT 0x1p60F /* So that no product in the rule overflows. */
#define NODE_ENDS_BYTES(dims, real) (FANOUT * (2 * (dims) + 1) * (real))

/* An array of spheres or of boxes. Component c of slot k is number k * step + c * column. */
typedef struct {
    uint32_t step, column;
    uint32_t is_boxes;
    uint32_t is_by_row; /* Otherwise a slot is a position. */
} ShapeLayout;

// clang-format off

/* A set's shapes, and its displacements by row, which may be NULL. */
#define BODY_PARAMETERS(P, name) \
    P(ConstUntyped, name##_numbers) P(ShapeLayout, name##_layout) \
    P(ConstUntyped, name##_displacements)

/* Building `own`, the motion BVH of the set whose index is `other`. */
#define MOTION_PARAMETERS(P) \
    INDEX_PARAMETERS(P, own) INDEX_PARAMETERS(P, other) BODY_PARAMETERS(P, other) \
    P(BvhFrame, frame) P(Range, levels) P(GLOBAL BvhHead *, head) P(Untyped, nodes) \
    P(Untyped, by_row) P(Untyped, swept_boxes) P(Untyped, node_ends) P(Untyped, leaf_displacements)

/* A search in which `other` is a motion BVH. */
#define SWEPT_PARAMETERS(P) SEARCH_PARAMETERS(P) BEYOND_SEARCH_PARAMETERS(P)
#define BEYOND_SEARCH_PARAMETERS(P) \
    BODY_PARAMETERS(P, own) BODY_PARAMETERS(P, other) \
    P(ConstUntyped, node_ends) P(ConstUntyped, leaf_displacements) P(uint32_t, is_for_candidates)

/* The time and the shift of each pair or, given offsets, of each entry. Either may be NULL. */
#define IMPACT_PARAMETERS(P) \
    BODY_PARAMETERS(P, own) BODY_PARAMETERS(P, other) P(GLOBAL const Plan *, plan) \
    P(GLOBAL const Pair *, pairs) P(GLOBAL const Counters *, counters) P(ListLayout, layout) \
    P(GLOBAL const uint64_t *, offsets) P(GLOBAL const uint32_t *, neighbours) \
    P(Untyped, times) P(GLOBAL int32_t *, shifts)

#if ON_HOST
typedef struct MOTION_ARGUMENTS { MOTION_PARAMETERS(AS_MEMBER) } MotionArguments;
typedef struct SWEPT_ARGUMENTS {
    union {
        SearchArguments search;
        struct { SEARCH_PARAMETERS(AS_MEMBER) };
    };
    BEYOND_SEARCH_PARAMETERS(AS_MEMBER)
} SweptArguments;
typedef struct IMPACT_ARGUMENTS { IMPACT_PARAMETERS(AS_MEMBER) } ImpactArguments;
#endif

// clang-format on

#endif

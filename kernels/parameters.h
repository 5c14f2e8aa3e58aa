/* What kernels are given. Kernels of one family take the same parameters, which are listed once
 * here. The host fills in the family's struct by name, and a runtime passes its members on. A
 * buffer that a kernel does not use may be NULL.
 *
 * In a list, P(type, name) stands for one parameter. */
#ifndef NPR_PARAMETERS_H
#define NPR_PARAMETERS_H

#include "bvh/bvh_records.h"
#include "neighbourhoods/neighbour_records.h"

/* Where an entity's numbers are in each column's buffer, in bytes. */
typedef struct {
    uint64_t offsets[MAX_COMPONENTS], strides[MAX_COMPONENTS];
} ColumnLayout;

// clang-format off

/* The caller's shapes or labels, with a buffer for each column. Several are usually the same. */
#define INPUT_PARAMETERS(P) \
    P(GLOBAL const char *, in0) P(GLOBAL const char *, in1) P(GLOBAL const char *, in2) \
    P(GLOBAL const char *, in3) P(GLOBAL const char *, in4) P(GLOBAL const char *, in5) \
    P(ColumnLayout, columns)

/* What every index has: see grid/index_view.h. */
#define INDEX_PARAMETERS(P, name) \
    P(GLOBAL Plan *, name##_plan) P(Untyped, name##_shapes) P(uint32_t, name##_column) \
    P(Untyped, name##_items) P(GLOBAL uint32_t *, name##_cells) P(GLOBAL Tag *, name##_tags) \
    P(GLOBAL uint32_t *, name##_exclusions) P(uint32_t, name##_exclusion_count) \
    P(uint32_t, name##_sorts_exclusions)

/* One pass over a set's entities, from the input or the index to another array. */
#define SET_PARAMETERS(P) \
    INPUT_PARAMETERS(P) INDEX_PARAMETERS(P, own) \
    P(uint32_t, count) P(float, margin) P(PackedSpace, space) \
    P(ConstUntyped, from) P(Untyped, to)

/* Building a grid. */
#define GRID_PARAMETERS(P) \
    INPUT_PARAMETERS(P) INDEX_PARAMETERS(P, own) \
    P(Frame, frame) P(Untyped, sample) P(uint32_t, gap_slice) \
    P(Untyped, unsorted) P(GLOBAL uint32_t *, counts) \
    P(Parts, parts) P(uint32_t, chunks) P(Digit, digit)

/* Building a BVH. */
#define BVH_PARAMETERS(P) \
    INPUT_PARAMETERS(P) INDEX_PARAMETERS(P, own) \
    P(BvhFrame, frame) P(Step, step) P(Range, levels) P(PackedSpace, space) \
    P(GLOBAL BvhHead *, head) P(GLOBAL Item *, items) P(GLOBAL uint32_t *, keys) \
    P(Untyped, nodes)

/* One radix pass over two-word items. With `counters`, it is they that say how many there are. */
#define SORT_PARAMETERS(P) \
    P(Untyped, from) P(Untyped, to) P(uint32_t, room) P(GLOBAL Counters *, counters) \
    P(Digit, digit) P(GLOBAL uint32_t *, counts) P(uint32_t, chunks) \
    P(GLOBAL const Cancels *, cancels) P(uint32_t, cancels_before)

/* The entities or queries of `own` search the index `other`, and their hits go to a sink. */
#define SEARCH_PARAMETERS(P) \
    INDEX_PARAMETERS(P, own) INDEX_PARAMETERS(P, other) P(Pass, pass) \
    P(uint32_t, count) P(Range, owners) P(uint32_t, share) P(Untyped, jobs) \
    P(GLOBAL const Plan *, bvh_plan) P(ConstUntyped, nodes) P(GLOBAL const uint32_t *, keys) \
    P(QuerySpec, spec) P(GLOBAL const char *, queries) \
    P(ConstUntyped, candidates) P(uint32_t, candidate_room) \
    P(GLOBAL const Counters *, candidate_counters) \
    P(uint32_t, sink_kind) P(uint32_t, capacity) P(uint64_t, max_pairs) P(uint64_t, max_tests) \
    P(NeighbourSpec, neighbour_spec) P(GLOBAL uint32_t *, list_totals) P(ConstUntyped, callback) \
    P(GLOBAL int32_t *, shifts) P(Untyped, distances) \
    P(ConstUntyped, bin_edges) P(GLOBAL WideCount *, histogram) \
    P(GLOBAL uint32_t *, pairs) P(GLOBAL Counters *, counters) P(GLOBAL const Cancels *, cancels)

/* From pairs to neighbour lists, shifts and distances. The shapes are by row. */
#define LIST_PARAMETERS(P) \
    P(GLOBAL Pair *, pairs) P(GLOBAL Counters *, counters) \
    P(ListLayout, layout) P(GLOBAL uint32_t *, totals) \
    P(GLOBAL uint64_t *, offsets) P(GLOBAL uint32_t *, neighbours) P(GLOBAL uint32_t *, unsorted) \
    P(GLOBAL const Plan *, plan) P(ConstUntyped, first_shapes) \
    P(ConstUntyped, second_shapes) P(QuerySpec, spec) P(GLOBAL const char *, queries) \
    P(GLOBAL int32_t *, shifts) P(Untyped, distances)

/* From pairs and the previous frame's pair cache to contact events. */
#define CONTACT_PARAMETERS(P) \
    P(GLOBAL Pair *, pairs) P(GLOBAL Counters *, counters) \
    P(GLOBAL uint32_t *, now) P(CacheLayout, now_layout) \
    P(GLOBAL uint32_t *, then) P(CacheLayout, then_layout) \
    P(GLOBAL const uint64_t *, first_ids) P(GLOBAL const uint64_t *, second_ids) \
    P(GLOBAL uint32_t *, previous_slots) P(GLOBAL Contact *, began) P(GLOBAL Contact *, ended)

#if ON_HOST
#define AS_MEMBER(type, name) type name;
typedef struct SET_ARGUMENTS { SET_PARAMETERS(AS_MEMBER) } SetArguments;
typedef struct GRID_ARGUMENTS { GRID_PARAMETERS(AS_MEMBER) } GridArguments;
typedef struct BVH_ARGUMENTS { BVH_PARAMETERS(AS_MEMBER) } BvhArguments;
typedef struct SORT_ARGUMENTS { SORT_PARAMETERS(AS_MEMBER) } SortArguments;
typedef struct SEARCH_ARGUMENTS { SEARCH_PARAMETERS(AS_MEMBER) } SearchArguments;
typedef struct LIST_ARGUMENTS { LIST_PARAMETERS(AS_MEMBER) } ListArguments;
typedef struct CONTACT_ARGUMENTS { CONTACT_PARAMETERS(AS_MEMBER) } ContactArguments;
#endif

// clang-format on

#endif

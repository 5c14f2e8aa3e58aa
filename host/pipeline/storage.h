/* A search's room for pairs, and for all that it makes of them. */
#ifndef NPR_STORAGE_H
#define NPR_STORAGE_H

#include "runtime/runtime.h"

typedef enum {
    STORE_PAIRS, /* The outputs. */
    STORE_SLOTS,
    STORE_BEGAN,
    STORE_ENDED,
    STORE_OFFSETS,
    STORE_NEIGHBOURS,
    STORE_SHIFTS,
    STORE_DISTANCES,
    STORE_VECTORS,
    STORE_EDGE_I,
    STORE_EDGE_J,
    STORE_TIMES,
    STORE_ROW_COUNTS,
    STORE_HISTOGRAM,
    OUTPUT_COUNT,
    STORE_STAGING = OUTPUT_COUNT,               /* Where each arrives on the host from a device. */
    STORE_SPARE = STORE_STAGING + OUTPUT_COUNT, /* The other side of the sort, */
    STORE_COUNTS,                               /* and its counters. */
    STORE_LIST_CURSORS,
    STORE_BIN_EDGES,
    STORE_SHAPES, /* Of each of two sets, by row. */
    STORE_COUNT = STORE_SHAPES + 2
} Store;

/* The bytes that a request needs in each store. Any value for STORE_COUNTS means that it sorts. */
typedef struct {
    uint64_t fixed[STORE_COUNT];
    uint32_t per_pair[STORE_COUNT];
} Needs;

/* Each store is empty, or meets `held` for `capacity` pairs. */
typedef struct {
    Buffer counters, staged_counters;
    Buffer stores[STORE_COUNT];
    Needs held;
    uint64_t capacity;
} Storage;

/* Room for a count that is likely to grow. */
static inline uint64_t with_headroom(uint64_t count)
{
    return count + count / 4 + 256;
}

/* Allocates the counters, unless they are there. */
npr_status npr_storage_open(Engine *engine, Storage *storage);

/* The pairs that fit as things are. */
uint64_t npr_storage_room(const Engine *engine, const Storage *storage, const Needs *needs);

bool npr_storage_would_fit(const Engine *engine, const Storage *storage, const Needs *needs,
                           uint64_t pairs);

/* Refuses pairs that would fill more host memory than is left. */
npr_status npr_storage_check_host(Engine *engine, const Storage *storage, const Needs *needs,
                                  uint64_t pairs);

/* The most pairs that could be made to fit. */
uint64_t npr_storage_most(const Engine *engine, const Storage *storage, const Needs *needs);

/* Unless `least` pairs fit, makes room for `wanted` or as many as can fit: `least` or more. */
npr_status npr_storage_reserve(Engine *engine, Storage *storage, const Needs *needs, uint64_t least,
                               uint64_t wanted);

void npr_storage_release(Engine *engine, Storage *storage);

#endif

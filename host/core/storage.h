/* A search's room for pairs and events. */
#ifndef NPR_STORAGE_H
#define NPR_STORAGE_H

#include "engine.h"

/* The most pairs in one piece of memory, and in a history. */
#define MAX_PAIRS (UINT64_C(1) << 31)
#define MAX_HISTORY_PAIRS (UINT64_C(1) << 29)

typedef enum {
    STORE_PAIRS, /* The outputs. */
    STORE_SLOTS,
    STORE_BEGAN,
    STORE_ENDED,
    OUTPUT_COUNT,
    STORE_STAGING = OUTPUT_COUNT,               /* Where each arrives on the host from a device. */
    STORE_SPARE = STORE_STAGING + OUTPUT_COUNT, /* The other side of the sort, */
    STORE_COUNTS,                               /* and its counters. */
    STORE_COUNT
} Store;

/* Which stores a request uses. */
typedef struct {
    bool uses[STORE_COUNT];
} Needs;

/* Each store is empty, or has room for `capacity` pairs. */
typedef struct {
    Buffer tally, staged_tally;
    Buffer stores[STORE_COUNT];
    uint64_t capacity;
} Storage;

/* Of one value of an output. */
uint64_t npr_value_bytes(Store output);

/* Allocates the tally, unless it is there. */
npr_status npr_storage_open(Engine *engine, Storage *storage);

/* The pairs that fit as things are. */
uint64_t npr_storage_room(const Storage *storage, Needs needs);

/* The most pairs that could be made to fit. */
uint64_t npr_storage_most(const Engine *engine, const Storage *storage, Needs needs);

/* Unless `least` pairs fit, makes room for `wanted` or as many as can fit. Fails if that is under
 * `least`. */
npr_status npr_storage_reserve(Engine *engine, Storage *storage, Needs needs, uint64_t least,
                               uint64_t wanted);

void npr_storage_release(Engine *engine, Storage *storage);

#endif

/* A search's room for pairs. */
#ifndef NPR_STORAGE_H
#define NPR_STORAGE_H

#include "engine.h"

/* The most pairs in one piece of memory. */
#define MAX_PAIRS (UINT64_C(1) << 31)

typedef enum {
    STORE_PAIRS,   /* What the scan writes. */
    STORE_SPARE,   /* The other side of the sort, */
    STORE_COUNTS,  /* and its counters. */
    STORE_STAGING, /* Where a device's pairs arrive on the host. */
    STORE_COUNT
} Store;

/* Which stores a request uses. */
typedef struct {
    bool uses[STORE_COUNT];
} Needs;

/* Each store is empty, or has room for `capacity` pairs. */
typedef struct {
    Buffer stores[STORE_COUNT];
    uint64_t capacity;
} Storage;

/* The pairs that fit as things are. */
uint64_t npr_storage_room(const Storage *storage, Needs needs);

/* The most pairs that could be made to fit. */
uint64_t npr_storage_most(const Engine *engine, const Storage *storage, Needs needs);

/* Makes room for `wanted` pairs, or as many as can fit; fails if that is under `least`. */
npr_status npr_storage_grow(Engine *engine, Storage *storage, Needs needs, uint64_t least,
                            uint64_t wanted);

void npr_storage_release(Engine *engine, Storage *storage);

uint64_t npr_storage_bytes(const Storage *storage);

#endif

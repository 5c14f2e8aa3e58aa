/* A lock that needs no setting up, for what threads seldom do at once. */
#ifndef NPR_LOCK_H
#define NPR_LOCK_H

#include "system.h"

#include <stdatomic.h>

/* Zeroed, it is free. */
typedef atomic_bool Lock;

static inline void acquire_lock(Lock *lock)
{
    while (atomic_exchange(lock, true)) npr_sleep_ms(0.05);
}

static inline void release_lock(Lock *lock)
{
    atomic_store(lock, false);
}

static inline bool is_held(const Lock *lock)
{
    return atomic_load(lock);
}

#endif

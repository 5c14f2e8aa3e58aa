/* Built programs on disk, so that a later process need not compile them. Nothing here can fail:
 * whatever is wrong with the cache, the program is built from its source. */
#ifndef NPR_PROGRAM_CACHE_H
#define NPR_PROGRAM_CACHE_H

#include "base/files.h"
#include "runtime.h"

typedef struct {
    char folder[MAX_PATH_BYTES]; /* Empty if the cache is off. */
} ProgramCache;

/* The place of one program. */
typedef struct {
    const ProgramCache *cache;
    uint64_t name; /* Of its file. */
    uint64_t key;  /* A hash of all that the program was built from. */
} CacheEntry;

/* A built program, in the driver's own format. Zeroed, it is none. */
typedef struct {
    unsigned char *bytes;
    size_t size;
} Binary;

/* Takes the folder from the options or else from the environment. If neither has a say, it is the
 * user's own where `is_on_by_default`. */
void npr_open_cache(ProgramCache *cache, const npr_context_options *options, bool is_on_by_default);

/* `compiler` is the version of one that is not part of the driver, or zero. */
CacheEntry npr_cache_entry(const Engine *engine, const ProgramCache *cache, ProgramKind kind,
                           const char *const *options, int option_count, int compiler);

/* None, unless the file has exactly what was stored for this entry. */
Binary npr_read_cached(Engine *engine, CacheEntry entry);

/* False if there is no use in asking a driver for a binary. */
bool npr_can_store(CacheEntry entry);

void npr_store_cached(CacheEntry entry, Binary binary);

/* None if there is no room, which sets no message. */
Binary npr_new_binary(Engine *engine, uint64_t size);

void npr_release_binary(Engine *engine, Binary binary);

#endif

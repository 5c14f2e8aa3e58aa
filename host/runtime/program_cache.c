/* A file is a checksum and then the binary. The checksum begins from the entry's key, so one
 * comparison turns down a file that is damaged, cut short, stale or another program's. */
#include "program_cache.h"

#include "device_programs.h"
#include "memory.h"

#include <inttypes.h>
#include <string.h>

#define LARGEST_BINARY (UINT64_C(1) << 28)

/* FNV-1a. */
#define HASH_BASIS UINT64_C(0xCBF29CE484222325)
#define HASH_PRIME UINT64_C(0x100000001B3)

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ ((const unsigned char *)bytes)[k]) * HASH_PRIME;
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static bool find_folder(char folder[MAX_PATH_BYTES], const npr_context_options *options,
                        bool is_on_by_default)
{
    char above[MAX_PATH_BYTES];
    if (options->no_cache) return false;
    if (options->cache_folder)
        return snprintf(folder, MAX_PATH_BYTES, "%s", options->cache_folder) < MAX_PATH_BYTES;
    if (npr_path_in_variable("NEARPAIRS_CACHE", folder)) return strcmp(folder, "off") != 0;
    return is_on_by_default && npr_user_cache_folder(above) &&
           snprintf(folder, MAX_PATH_BYTES, "%s/nearpairs", above) < MAX_PATH_BYTES;
}

void npr_open_cache(ProgramCache *cache, const npr_context_options *options, bool is_on_by_default)
{
    if (!find_folder(cache->folder, options, is_on_by_default)) cache->folder[0] = '\0';
}

/* The name leaves out the driver, so that after an upgrade new files replace the stale ones. */
CacheEntry npr_cache_entry(const Engine *engine, const ProgramCache *cache, ProgramKind kind,
                           const char *const *options, int option_count, int compiler)
{
    if (!*cache->folder) return (CacheEntry){cache, 0, 0};
    const npr_device_info *device = &engine->info;
    const uint32_t program[] = {NPR_VERSION_MAJOR, NPR_VERSION_MINOR,      NPR_VERSION_PATCH,
                                device->backend,   engine->tuning.profile, kind};
    uint64_t name = hash_bytes(HASH_BASIS, program, sizeof program);
    name = hash_text(hash_text(name, device->platform), device->name);
    for (int k = 0; k < option_count; k++) name = hash_text(name, options[k]);
    const uint64_t tools = hash_bytes(hash_text(name, device->driver), &compiler, sizeof compiler);
    return (CacheEntry){cache, name, hash_text(tools, npr_source_of(engine->tuning.profile, kind))};
}

static bool path_of(CacheEntry entry, char path[MAX_PATH_BYTES])
{
    return *entry.cache->folder && snprintf(path, MAX_PATH_BYTES, "%s/%016" PRIx64 ".program",
                                            entry.cache->folder, entry.name) < MAX_PATH_BYTES;
}

static uint64_t checksum_of(CacheEntry entry, Binary binary)
{
    return hash_bytes(entry.key, binary.bytes, binary.size);
}

Binary npr_new_binary(Engine *engine, uint64_t size)
{
    const npr_allocator *allocator = &engine->allocator;
    if (size == 0 || size > LARGEST_BINARY) return (Binary){0};
    unsigned char *bytes = allocator->allocate(allocator->user, (size_t)size, CACHE_LINE_BYTES);
    return (Binary){bytes, bytes ? (size_t)size : 0};
}

void npr_release_binary(Engine *engine, Binary binary)
{
    npr_release(engine, binary.bytes, binary.size);
}

Binary npr_read_cached(Engine *engine, CacheEntry entry)
{
    char path[MAX_PATH_BYTES];
    uint64_t length = 0;
    uint64_t checksum = 0;
    FILE *file = path_of(entry, path) ? npr_open_regular_file(path, &length) : NULL;
    if (!file) return (Binary){0};
    const Binary binary =
        npr_new_binary(engine, length > sizeof checksum ? length - sizeof checksum : 0);
    const bool is_sound = binary.bytes && fread(&checksum, sizeof checksum, 1, file) == 1 &&
                          fread(binary.bytes, binary.size, 1, file) == 1 &&
                          checksum == checksum_of(entry, binary);
    fclose(file);
    if (is_sound) return binary;
    npr_release_binary(engine, binary);
    return (Binary){0};
}

bool npr_can_store(CacheEntry entry)
{
    return *entry.cache->folder && npr_make_folder(entry.cache->folder);
}

void npr_store_cached(CacheEntry entry, Binary binary)
{
    char path[MAX_PATH_BYTES];
    if (!path_of(entry, path)) return;
    const uint64_t checksum = checksum_of(entry, binary);
    npr_replace_file(path, &checksum, sizeof checksum, binary.bytes, binary.size);
}

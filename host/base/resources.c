/* The memory and the cores that this process may use. */
/* Not _GNU_SOURCE, with which a recent glibc gives strtoull a name that the wheel's old one lacks.
 */
#define _DEFAULT_SOURCE

#include "affinity.h"
#include "nearpairs.h"
#include "numbers.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint64_t npr_host_memory_left(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPageFile : UINT64_MAX;
}

uint32_t npr_host_cores(void)
{
    return (uint32_t)larger(npr_allowed_cores(), 1);
}

#else

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number after `label` at the start of a line of the file, or else `otherwise`. */
static uint64_t number_in(const char *path, const char *label, uint64_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file) return otherwise;
    char line[256];
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    if (!is_found) return otherwise;
    char *end = NULL;
    const uint64_t number = strtoull(line + strlen(label), &end, 10);
    return end == line + strlen(label) ? otherwise : number;
}

/* Only Linux says what is available. In a container, the cgroup's limit applies too. */
uint64_t npr_host_memory_left(void)
{
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t available =
        1024 * (number_in("/proc/meminfo", "MemAvailable:", physical / 1024) +
                number_in("/proc/meminfo", "SwapFree:", 0));
    const uint64_t limit =
        smaller(number_in("/sys/fs/cgroup/memory.max", "", UINT64_MAX),
                number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", UINT64_MAX));
    const uint64_t used = 1024 * number_in("/proc/self/status", "RssAnon:", 0);
    return smaller(available, limit - smaller(used, limit));
}

/* A cgroup's quota is a time in each period. Version 2 has both numbers in one file. */
static uint64_t cores_by_quota(void)
{
    char label[32];
    uint64_t quota = number_in("/sys/fs/cgroup/cpu.max", "", 0);
    snprintf(label, sizeof label, "%" PRIu64 " ", quota);
    uint64_t period = number_in("/sys/fs/cgroup/cpu.max", label, 0);
    if (!period) {
        quota = number_in("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "", 0);
        period = number_in("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "", 0);
    }
    return period && quota ? (quota - 1) / period + 1 : UINT64_MAX;
}

uint32_t npr_host_cores(void)
{
    const uint64_t cores = npr_allowed_cores();
    return (uint32_t)larger(smaller(smaller(cores, cores_by_quota()), NPR_MAX_THREADS), 1);
}

#endif

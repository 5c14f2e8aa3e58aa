#define _GNU_SOURCE

#include "system.h"

#include "numbers.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

double npr_now_ms(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart * 1e3 / (double)per_second.QuadPart;
}

/* Sleep rounds up to a tick, which can be a whole frame, so it serves only where Windows is too old
 * to have precise timers. */
void npr_sleep_ms(double ms)
{
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(ms * 1e4)}; /* From now, in units of 100 ns. */
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)ms + 1);
    if (timer) CloseHandle(timer);
}

static void *allocate(void *user, size_t bytes, size_t alignment)
{
    (void)user;
    return _aligned_malloc(bytes, alignment);
}

static void release(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
    _aligned_free(memory);
}

uint64_t npr_host_memory_left(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPageFile : UINT64_MAX;
}

uint32_t npr_host_cores(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    uint32_t cores = 0;
    for (; allowed; allowed &= allowed - 1) cores++;
    return cores ? cores : 1;
}

/* From the program's folder or the system's, never from the current one. */
void *npr_open_loader(void)
{
    return LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *npr_find_symbol(void *library, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(library, name);
}

#else

#include <dlfcn.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

double npr_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void npr_sleep_ms(double ms)
{
    time_t seconds = (time_t)(ms / 1e3);
    nanosleep(&(struct timespec){seconds, (long)((ms - 1e3 * (double)seconds) * 1e6)}, NULL);
}

/* The sort writes to thousands of places at once, which small pages make several times slower. */
static void *allocate(void *user, size_t bytes, size_t alignment)
{
    (void)user;
    void *memory = NULL;
    if (posix_memalign(&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : alignment, bytes)) return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

static void release(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
    free(memory);
}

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
    uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = (uint64_t)CPU_COUNT(&allowed);
#endif
    return (uint32_t)larger(smaller(smaller(cores, cores_by_quota()), NPR_MAX_THREADS), 1);
}

void *npr_open_loader(void)
{
#ifdef __APPLE__
    return dlopen("/System/Library/Frameworks/OpenCL.framework/OpenCL", RTLD_LAZY);
#else
    return dlopen("libOpenCL.so.1", RTLD_LAZY);
#endif
}

void *npr_find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

#endif

npr_allocator npr_system_allocator(void)
{
    return (npr_allocator){allocate, release, NULL};
}

#define _GNU_SOURCE

#include "system.h"

#include <math.h>
#include <string.h>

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

/* From the program's folder or the system's, never from the current one. */
void *npr_open_library(const char *name)
{
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

static void *find_symbol(void *library, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(library, name);
}

#else

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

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

void *npr_open_library(const char *name)
{
    return dlopen(name, RTLD_LAZY);
}

static void *find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

#endif

npr_allocator npr_system_allocator(void)
{
    return (npr_allocator){allocate, release, NULL};
}

bool npr_find_symbols(void *library, const Symbol *symbols, size_t count, void *functions)
{
    for (size_t k = 0; k < count; k++) {
        void *function = find_symbol(library, symbols[k].name);
        if (!function) return false;
        memcpy((char *)functions + symbols[k].offset, &function, sizeof function);
    }
    return true;
}

/* A sleep takes long beside a short frame, so a wait polls at first. After that, it oversleeps by a
 * small share of the time so far. */
void npr_pause_between_polls(double start_ms)
{
    enum { POLLING_MS = 1, LONGEST_SLEEP_MS = 1, SHARE = 32 };
    const double waited = npr_now_ms() - start_ms;
    if (waited > POLLING_MS) npr_sleep_ms(fmin(waited / SHARE, LONGEST_SLEEP_MS));
}

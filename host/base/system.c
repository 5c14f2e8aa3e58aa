#define _GNU_SOURCE

#include "system.h"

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

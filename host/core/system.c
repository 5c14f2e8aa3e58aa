#define _DEFAULT_SOURCE

#include "system.h"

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

npr_allocator npr_system_allocator(void)
{
    return (npr_allocator){allocate, release, NULL};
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

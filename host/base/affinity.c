#define _GNU_SOURCE

#include "affinity.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint32_t npr_allowed_cores(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    uint32_t cores = 0;
    for (; allowed; allowed &= allowed - 1) cores++;
    return cores;
}

#else

#include <sched.h>
#include <unistd.h>

uint32_t npr_allowed_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

#endif

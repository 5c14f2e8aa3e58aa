/* The two functions of POSIX with which the tests look for CUDA. No Windows library has the name
 * that they ask for, so it is never found. */
#ifndef TESTS_DLFCN_H
#define TESTS_DLFCN_H

#include <stddef.h>

#define RTLD_LAZY 1

static inline void *dlopen(const char *name, int mode)
{
    (void)name, (void)mode;
    return NULL;
}

static inline void *dlsym(void *library, const char *name)
{
    (void)library, (void)name;
    return NULL;
}

#endif

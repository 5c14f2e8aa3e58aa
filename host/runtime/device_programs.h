/* What a device's compiler is given: the source of a program, and the macros that it depends on. */
#ifndef NPR_DEVICE_PROGRAMS_H
#define NPR_DEVICE_PROGRAMS_H

#include "runtime.h"

#define MAX_DEFINES 10

typedef struct {
    int count;
    char options[MAX_DEFINES][32]; /* Such as "-DDIMS=3". */
} Defines;

const char *npr_source_of(Profile profile, ProgramKind kind);

Defines npr_defines_for(const Tuning *tuning, KernelVariant variant);

#endif

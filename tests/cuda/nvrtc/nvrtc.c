/* A stand-in for NVRTC, whose programs are shared objects for the stand-in driver. */
#define _POSIX_C_SOURCE 200809L

#include "../driver/exports.h"
#include "../machine.h"
#include "cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AS_PROTOTYPE(name, ...) EXPORTED nvrtcResult name(__VA_ARGS__);
NVRTC_FUNCTIONS(AS_PROTOTYPE)

#define MAY_FAIL()                                                                                 \
    if (stand_in_must_fail(__func__)) return NVRTC_ERROR_OUT_OF_MEMORY

struct _nvrtcProgram {
    char *source;
    char log[LOG_BYTES];
    char cubin[PATH_BYTES + 32], ptx[PATH_BYTES + 32];
};

static const int ARCHITECTURES[] = {50, 60, 70, 75, 80, 86, 89, 90};
enum { ARCHITECTURE_COUNT = sizeof ARCHITECTURES / sizeof *ARCHITECTURES };

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = 12;
    *minor = 8;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    MAY_FAIL();
    *count = ARCHITECTURE_COUNT;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    MAY_FAIL();
    memcpy(architectures, ARCHITECTURES, sizeof ARCHITECTURES);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    (void)name, (void)header_count, (void)headers, (void)header_names;
    MAY_FAIL();
    *program = calloc(1, sizeof **program);
    (*program)->source = strdup(source);
    stand_in_count_objects(1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!*program) return NVRTC_ERROR_INVALID_PROGRAM;
    free((*program)->source);
    free(*program);
    *program = NULL;
    stand_in_count_objects(-1);
    return NVRTC_SUCCESS;
}

static bool begins_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Zero unless the option is the prefix and then a known architecture. */
static int architecture_in(const char *option, const char *prefix)
{
    const long wanted = begins_with(option, prefix) ? strtol(option + strlen(prefix), NULL, 10) : 0;
    for (int k = 0; k < ARCHITECTURE_COUNT; k++)
        if (ARCHITECTURES[k] == wanted) return ARCHITECTURES[k];
    return 0;
}

static nvrtcResult refuse(nvrtcProgram program, const char *reason, const char *option)
{
    snprintf(program->log, sizeof program->log, "the stand-in %s %s", reason, option);
    return NVRTC_ERROR_INVALID_OPTION;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    MAY_FAIL();
    stand_in.compilations++;
    const char *passed_on[MOST_OPTIONS + 1] = {NULL};
    int passed_count = 0, real = 0, virtual = 0;
    bool fuses = true;
    for (const char *const *option = options; option < options + count; option++) {
        const bool is_common = begins_with(*option, "-D") || begins_with(*option, "-std=") ||
                               strcmp(*option, "-w") == 0;
        if (is_common && passed_count < MOST_OPTIONS)
            passed_on[passed_count++] = *option;
        else if (strcmp(*option, "--fmad=false") == 0)
            fuses = false;
        else if (architecture_in(*option, "-arch=sm_"))
            real = virtual = architecture_in(*option, "-arch=sm_");
        else if (architecture_in(*option, "-arch=compute_"))
            virtual = architecture_in(*option, "-arch=compute_");
        else
            return refuse(program, "does not know", *option);
    }
    if (fuses || !virtual) return refuse(program, "needs", "--fmad=false and -arch");
    char path[PATH_BYTES];
    if (!find_or_compile(program->source, passed_on, path, program->log))
        return NVRTC_ERROR_COMPILATION;
    snprintf(program->ptx, sizeof program->ptx, IMAGE_FORMAT, "compute", virtual, path);
    if (real) snprintf(program->cubin, sizeof program->cubin, IMAGE_FORMAT, "sm", real, path);
    return NVRTC_SUCCESS;
}

#define GETTERS(What, member)                                                                      \
    nvrtcResult nvrtcGet##What##Size(nvrtcProgram program, size_t *size)                           \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        *size = strlen(program->member) + 1;                                                       \
        return NVRTC_SUCCESS;                                                                      \
    }                                                                                              \
    nvrtcResult nvrtcGet##What(nvrtcProgram program, char *text)                                   \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        memcpy(text, program->member, strlen(program->member) + 1);                                \
        return NVRTC_SUCCESS;                                                                      \
    }

GETTERS(ProgramLog, log)
GETTERS(CUBIN, cubin)
GETTERS(PTX, ptx)

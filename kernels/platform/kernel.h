/* KERNEL(name, FAMILY) { ... } defines a kernel with the parameters of a family in parameters.h.
 *
 * On a device that is an ordinary kernel. In C it is the function run_NAME, which takes the
 * family's struct and runs one group. A list of parameters ends with a comma, so one more follows
 * it. On an OpenCL device, that one is zero in an idle launch, which only makes the driver compile
 * the kernel. cmake/embed_program.cmake begins each kernel with RETURN_IF_IDLE. */
#ifndef NPR_KERNEL_H
#define NPR_KERNEL_H

#include "../parameters.h"
#include "group.h"

#if !ON_HOST

#define AS_PARAMETER(type, name) type name,
#define KERNEL(name, FAMILY)                                                                       \
    ENTRY_POINT void name(FAMILY##_PARAMETERS(AS_PARAMETER) uint32_t has_work)

#ifdef IDLE_LAUNCHES
#define RETURN_IF_IDLE                                                                             \
    if (!has_work) return;
#else
#define RETURN_IF_IDLE
#endif

#else

#ifdef __GNUC__
#define MAYBE_UNUSED __attribute__((unused))
#else
#define MAYBE_UNUSED
#endif

#define AS_PARAMETER(type, name) type name MAYBE_UNUSED,
#define AS_ARGUMENT(type, name) arguments->name,
#define KERNEL(name, FAMILY)                                                                       \
    FUNCTION void name##_body(FAMILY##_PARAMETERS(AS_PARAMETER) uint32_t unused MAYBE_UNUSED);     \
    static void run_##name(const void *given)                                                      \
    {                                                                                              \
        const struct FAMILY##_ARGUMENTS *arguments = given;                                        \
        name##_body(FAMILY##_PARAMETERS(AS_ARGUMENT) 0);                                           \
    }                                                                                              \
    FUNCTION void name##_body(FAMILY##_PARAMETERS(AS_PARAMETER) uint32_t unused MAYBE_UNUSED)

#endif

#endif

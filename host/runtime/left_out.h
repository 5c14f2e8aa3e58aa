/* Refusing what the build's options leave out. cmake/features.cmake lists the options. */
#ifndef NPR_LEFT_OUT_H
#define NPR_LEFT_OUT_H

#include "runtime.h"

/* The build defines each option that is off as 0. */
#ifndef NPR_WITH_FLOAT64
#define NPR_WITH_FLOAT64 1
#endif
#ifndef NPR_WITH_2D
#define NPR_WITH_2D 1
#endif
#ifndef NPR_WITH_QUERIES
#define NPR_WITH_QUERIES 1
#endif

static inline npr_status refuse_left_out(Engine *engine, const char *what, const char *option)
{
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "this build of the library leaves out %s: build it with the CMake option %s=ON",
                what, option);
}

static inline npr_status check_variant_is_built(Engine *engine, KernelVariant variant)
{
    if (!NPR_WITH_FLOAT64 && (variant & VARIANT_FLOAT64))
        return refuse_left_out(engine, "float64", "NPR_WITH_FLOAT64");
    if (!NPR_WITH_2D && dims_of(variant) == 2) return refuse_left_out(engine, "2D", "NPR_WITH_2D");
    return NPR_OK;
}

static inline npr_status check_queries_are_built(Engine *engine)
{
    return NPR_WITH_QUERIES ? NPR_OK : refuse_left_out(engine, "queries", "NPR_WITH_QUERIES");
}

/* A program that an option leaves out. Both members are NULL if it is built. */
typedef struct {
    const char *what, *option;
} LeftOutProgram;

/* CMake writes this from host/programs.cmake. */
extern const LeftOutProgram npr_left_out_programs[PROGRAM_KINDS];

static inline npr_status check_program_is_built(Engine *engine, ProgramKind kind)
{
    const LeftOutProgram *program = &npr_left_out_programs[kind];
    return program->option ? refuse_left_out(engine, program->what, program->option) : NPR_OK;
}

#endif

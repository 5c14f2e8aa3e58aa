/* The steps whose kernels differ between the profiles. The cpu profile, which is also the C path,
 * gives few workers much to do each, and the gpu profile gives many work-items little. */
#ifndef NPR_PROFILE_H
#define NPR_PROFILE_H

#include "launch.h"

typedef struct {
    void (*measure_gaps)(const Chain *chain, GridArguments *grid);
    /* From the input to keys that are sorted far enough for the gather. */
    void (*key_and_sort)(Chain *chain, const Index *index, GridArguments *grid);
    void (*gather)(const Chain *chain, const GridArguments *grid);
    /* Returns the array that then holds the sorted rows. */
    const Buffer *(*list_rows)(const Chain *chain, const Index *index);
    /* One stable radix pass. */
    void (*sort_pass)(const Chain *chain, SortArguments *sort);
    /* One side, which has entities, scans the other's grids. */
    void (*scan)(const Chain *chain, SearchArguments *search);
    /* Tests one side's candidates of a Verlet list again. */
    void (*filter)(const Chain *chain, const SearchArguments *search);
} KernelProfile;

extern const KernelProfile npr_cpu_profile, npr_gpu_profile;

static inline const KernelProfile *profile_of(const Chain *chain)
{
    return is_gpu_profile(chain->engine) ? &npr_gpu_profile : &npr_cpu_profile;
}

#endif

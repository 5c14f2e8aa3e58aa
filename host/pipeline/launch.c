#include "launch.h"

#include "base/numbers.h"

/* A search costs several times what a stage of the build does, so fewer entities repay a thread.
 * Its groups are smaller too, so that threads end at about the same time. */
#define SEARCH_COST 4
#define SEARCH_GROUPS_PER_CHUNK 4

uint32_t npr_groups_sharing(const Engine *engine, uint64_t count)
{
    const Tuning *tuning = &engine->tuning;
    if (is_gpu_profile(engine))
        return (uint32_t)smaller(count / tuning->group_size + 1, MAX_SHARES);
    return npr_chunks_for(tuning, count);
}

uint32_t npr_groups_searching(const Engine *engine, uint64_t count)
{
    if (is_gpu_profile(engine)) return npr_groups_sharing(engine, count);
    const uint32_t chunks = npr_groups_sharing(engine, count * SEARCH_COST);
    return chunks == 1 ? 1 : chunks * SEARCH_GROUPS_PER_CHUNK;
}

SetArguments npr_set_arguments(const Index *index, const KernelInput *input)
{
    static const KernelInput none;
    if (!input) input = &none;
    return (SetArguments){INPUT_ARGUMENTS(input), INDEX_ARGUMENTS(own, index, ARRAY_SHAPES),
                          .count = count_of(index), .margin = index->layout.margin,
                          .space = index->layout.space};
}

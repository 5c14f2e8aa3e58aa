/* How the stages launch kernels, on any runtime. */
#ifndef NPR_LAUNCH_H
#define NPR_LAUNCH_H

#include "index.h"
#include "runtime/left_out.h"

#define AS_ARGUMENTS_TYPE(name, FAMILY) typedef struct FAMILY##_ARGUMENTS name##_arguments;
ALL_KERNELS(AS_ARGUMENTS_TYPE)

/* Runs `groups` groups of a kernel. The compiler checks that `arguments` is of its family. */
#define LAUNCH(chain, name, groups, arguments)                                                     \
    (chain)->engine->runtime->launch(chain, KERNEL_##name, groups,                                 \
                                     (const name##_arguments *){arguments})

/* The columns of shapes or of labels, where kernels can read them. */
typedef struct {
    const char *buffers[MAX_COMPONENTS];
    ColumnLayout layout;
} KernelInput;

/* These initialise the members of INPUT_PARAMETERS and INDEX_PARAMETERS. */
#define INPUT_ARGUMENTS(input)                                                                     \
    .in0 = (input)->buffers[0], .in1 = (input)->buffers[1], .in2 = (input)->buffers[2],            \
    .in3 = (input)->buffers[3], .in4 = (input)->buffers[4], .in5 = (input)->buffers[5],            \
    .columns = (input)->layout
#define INDEX_ARGUMENTS(name, index, shapes)                                                       \
    .name##_plan = array_at(index, ARRAY_PLAN), .name##_shapes = array_at(index, shapes),          \
    .name##_column = (index)->layout.column, .name##_items = array_at(index, ARRAY_ITEMS),         \
    .name##_cells = array_at(index, ARRAY_CELLS), .name##_tags = array_at(index, ARRAY_TAGS),      \
    .name##_exclusions = array_at(index, ARRAY_EXCLUSIONS),                                        \
    .name##_exclusion_count = (index)->layout.exclusion_count,                                     \
    .name##_sorts_exclusions = (index)->layout.sorts_exclusions

/* The address of an array for a kernel, or NULL if this frame has none. */
static inline void *array_at(const Index *index, Array array)
{
    return address_of(array_in_use(index, array));
}

static inline Chain chain_for(Engine *engine, Index *index, npr_stage stage)
{
    return (Chain){engine, index->layout.variant, &index->times, stage};
}

static inline npr_status prepare(const Chain *chain, ProgramKind program)
{
    TRY(check_program_is_built(chain->engine, program));
    return chain->engine->runtime->prepare(chain->engine, program, chain->variant);
}

static inline npr_status end_chain(const Chain *chain)
{
    return chain->engine->runtime->end_chain(chain->engine);
}

static inline bool is_gpu_profile(const Engine *engine)
{
    return engine->tuning.profile == PROFILE_GPU;
}

/* How many groups share `count` items of equal cost: at most MAX_SHARES. */
uint32_t npr_groups_sharing(const Engine *engine, uint64_t count);

/* The same for entities or queries that search, whose costs are higher and uneven. */
uint32_t npr_groups_searching(const Engine *engine, uint64_t count);

/* The arguments for a pass over an index's entities. `input` may be NULL. */
SetArguments npr_set_arguments(const Index *index, const KernelInput *input);

#endif

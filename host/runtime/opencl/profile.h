/* A kernel profile: its program, and the launches that make up each stage. */
#ifndef NPR_PROFILE_H
#define NPR_PROFILE_H

#include "device.h"

/* The arguments of INPUT_PARAMETERS, in kernels/input.cl. */
typedef struct {
    cl_mem buffers[MAX_COMPONENTS];
    cl_ulong offsets[8], strides[8]; /* A kernel takes each as a ulong8. */
} DeviceInput;

#define INPUT_BUFFER(input, c)                                                                     \
    {                                                                                              \
        sizeof(cl_mem), &(input)->buffers[c]                                                       \
    }
#define INPUT(input)                                                                               \
    INPUT_BUFFER(input, 0), INPUT_BUFFER(input, 1), INPUT_BUFFER(input, 2),                        \
        INPUT_BUFFER(input, 3), INPUT_BUFFER(input, 4), INPUT_BUFFER(input, 5),                    \
        VALUE((input)->offsets), VALUE((input)->strides)

/* The arguments of INDEX_PARAMETERS, in kernels/shared/index.h. */
#define INDEX_WITH(index, shapes)                                                                   \
    BUFFER(&(index)->arrays[ARRAY_PLAN]), BUFFER(&(index)->arrays[shapes]),                          \
        VALUE((index)->layout.column), BUFFER(&(index)->arrays[ARRAY_ITEMS]),                        \
        BUFFER(&(index)->arrays[ARRAY_CELLS]), BUFFER(array_in_use(index, ARRAY_TAGS))
#define INDEX(index) INDEX_WITH(index, ARRAY_SHAPES)

/* The kernels that both profiles have. A profile numbers its own after these. */
enum {
    LABEL_ENTITIES = FIRST_COMMON_KERNEL,
    OPEN_EVENTS,
    TRACE_ENTITIES,
    MATCH_CONTACTS,
    COUNT_EVENTS,
    WRITE_EVENTS,
    FIRST_OWN_COMMON_KERNEL,

    OPEN_PLAN = FIRST_INDEX_KERNEL,
    PLAN_LEVELS,
    WEIGH_LEVELS,
    SCHEDULE_LEVELS,
    UNSORT_SHAPES,
    FOLLOW_ENTITIES,
    FIRST_OWN_INDEX_KERNEL,

    COPY_ENTITIES = FIRST_ROW_KERNEL,
    TRACK_LABELS,
    PAD_ENTITIES,
    BEGIN_SIFT,
    WRITE_MEASURES,
    CLEAR_LISTS,
    COUNT_LISTS,
    TOTAL_LISTS,
    WRITE_OFFSETS,
    WRITE_LISTS,

    BUILD_BVH = FIRST_BVH_KERNEL,
    OPEN_COUNTERS,
    PAIR_BY_BVH,
    ANSWER_BATCH,
    MEASURE_ANSWERS
};

#define SHARED_KERNEL_NAMES                                                                        \
    [LABEL_ENTITIES] = "label_entities", [OPEN_EVENTS] = "open_events",                            \
    [TRACE_ENTITIES] = "trace_entities", [MATCH_CONTACTS] = "match_contacts",                      \
    [COUNT_EVENTS] = "count_events", [WRITE_EVENTS] = "write_events", [OPEN_PLAN] = "open_plan",   \
    [PLAN_LEVELS] = "plan_levels", [WEIGH_LEVELS] = "weigh_levels",                                \
    [SCHEDULE_LEVELS] = "schedule_levels", [UNSORT_SHAPES] = "unsort_shapes",                      \
    [FOLLOW_ENTITIES] = "follow_entities", [COPY_ENTITIES] = "copy_entities",                      \
    [TRACK_LABELS] = "track_labels", [PAD_ENTITIES] = "pad_entities", [BEGIN_SIFT] = "begin_sift", \
    [WRITE_MEASURES] = "write_measures", [CLEAR_LISTS] = "clear_lists",                            \
    [COUNT_LISTS] = "count_lists", [TOTAL_LISTS] = "total_lists",                                  \
    [WRITE_OFFSETS] = "write_offsets", [WRITE_LISTS] = "write_lists", [BUILD_BVH] = "build_tree", \
    [OPEN_COUNTERS] = "open_tally", [PAIR_BY_BVH] = "pair_by_tree", [ANSWER_BATCH] = "answer_batch", \
    [MEASURE_ANSWERS] = "measure_lists"

/* How many groups share `count` items, at most MAX_SHARES. */
uint32_t npr_groups_sharing(const Chain *chain, uint64_t count);

void npr_launch_labels(Chain *chain, const DeviceInput *labels);
void npr_launch_space(Chain *chain);
void npr_launch_following(Chain *chain, const DeviceInput *shapes);
void npr_launch_schedule(Chain *chain, const Task *task);
void npr_launch_events(Chain *chain, const Task *task, const Events *events);

typedef struct {
    const unsigned char *sources[PROGRAM_KINDS];
    const char *const *kernel_names; /* By number. */
    void (*build)(Chain *chain, const DeviceInput *input);
    /* The array that then holds the sorted rows. */
    const Buffer *(*list_rows)(Chain *chain);
    /* The entities of `own`, which has some, search in `other`. */
    void (*scan)(Chain *chain, const Task *task, const Index *own, const Index *other,
                 Pass pass);
    /* One stable radix pass over two-word items. */
    void (*sort_pass)(Chain *chain, PairSort sort, Digit digit);
    void (*sift)(Chain *chain, const Task *task, Kept kept);
} KernelProfile;

extern const KernelProfile npr_gpu_profile, npr_cpu_profile;

const KernelProfile *npr_profile_of(const Engine *engine);

/* Some of the radix passes that sort pairs. Returns the sort with its sides as they are left. */
PairSort npr_launch_passes(Chain *chain, const KernelProfile *profile, PairSort sort, Range passes);

/* Builds one of a form's programs and the common one, unless they are there. It lowers the
 * tuning's group size if a kernel needs that. */
npr_status npr_build_program(Engine *engine, ProgramKind kind, KernelVariant variant);
void npr_release_program(Device *device, Program *program);

/* Brings shapes from the host to the workspace, or checks those that are on the device. */
npr_status npr_prepare_input(Engine *engine, Chain *chain, const Source *source,
                             DeviceInput *shapes, DeviceInput *labels);

#endif

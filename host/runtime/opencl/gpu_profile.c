/* The launches of the gpu profile, whose kernels are in kernels/gpu. */
#include "profile.h"

#include "base/numbers.h"

enum {
    COUNT_DIGITS = FIRST_OWN_COMMON_KERNEL,
    SCAN_COUNTS,
    SCATTER_DIGITS,

    SAMPLE_ENTITIES = FIRST_OWN_INDEX_KERNEL,
    SAMPLE_GAPS,
    KEY_ENTITIES,
    GATHER_SHAPES,
    LIST_ROWS,
    SCAN_ENTITIES,
    SCAN_IN_TEAMS,
    SIFT_PAIRS
};

static const char *const KERNEL_NAMES[KERNEL_NUMBERS] = {
    SHARED_KERNEL_NAMES,
    [SAMPLE_ENTITIES] = "sample_entities",
    [SAMPLE_GAPS] = "sample_gaps",
    [KEY_ENTITIES] = "key_entities",
    [COUNT_DIGITS] = "count_digits",
    [SCAN_COUNTS] = "scan_counts",
    [SCATTER_DIGITS] = "scatter_digits",
    [GATHER_SHAPES] = "gather_shapes",
    [LIST_ROWS] = "list_rows",
    [SCAN_ENTITIES] = "scan_entities",
    [SCAN_IN_TEAMS] = "scan_in_teams",
    [SIFT_PAIRS] = "sift_pairs",
};

static uint32_t groups_for(const Chain *chain, uint64_t items, uint32_t each)
{
    return (uint32_t)divide_up(items, (uint64_t)chain->tuning->group_size * each);
}

static void count_digits(Chain *chain, PairSort sort, Digit digit)
{
    LAUNCH(chain, COUNT_DIGITS, groups_for(chain, sort.room, chain->tuning->sort_items),
           BUFFER(sort.pairs), VALUE(sort.room), BUFFER(sort.counters), VALUE(digit),
           BUFFER(sort.counts));
}

static void scatter_digits(Chain *chain, PairSort sort, Digit digit)
{
    const uint32_t tiles = groups_for(chain, sort.room, chain->tuning->sort_items);
    LAUNCH(chain, SCAN_COUNTS, digit.values, BUFFER(sort.counts), VALUE(tiles));
    LAUNCH(chain, SCATTER_DIGITS, tiles, BUFFER(sort.pairs), VALUE(sort.room), BUFFER(sort.counters),
           VALUE(digit), BUFFER(sort.counts), BUFFER(sort.spare));
}

static void sort_pass(Chain *chain, PairSort sort, Digit digit)
{
    count_digits(chain, sort, digit);
    scatter_digits(chain, sort, digit);
}

static void plan(Chain *chain, const DeviceInput *input)
{
    const Frame frame = chain->index->layout.frame;
    const uint32_t slice = chain->tuning->gap_slice;
    const uint32_t groups = groups_for(chain, frame.sample_count, 1);
    chain->stage = NPR_STAGE_PLAN;
    if (!frame.brute) {
        LAUNCH(chain, SAMPLE_ENTITIES, groups, INPUT(input), VALUE(frame), ARRAY(chain, PLAN),
               ARRAY(chain, SAMPLE));
        LAUNCH(chain, SAMPLE_GAPS, groups * divide_up(frame.sample_count / 2, slice), VALUE(frame),
               ARRAY(chain, SAMPLE), VALUE(slice));
    }
    LAUNCH(chain, PLAN_LEVELS, 1, VALUE(frame), ARRAY(chain, SAMPLE), ARRAY(chain, PLAN));
}

/* The keys start on whichever side makes the sort end in ARRAY_ITEMS. */
static void key_and_sort(Chain *chain, const DeviceInput *input)
{
    const Index *index = chain->index;
    const uint32_t count = index->layout.frame.count;
    const Passes passes = npr_radix_passes(index->layout.key_limit, chain->tuning);
    const Buffer *sides[2] = {&index->arrays[ARRAY_ITEMS], &index->arrays[ARRAY_SPARE]};
    Digit digit = {0, 0, 1U << passes.bits};
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, KEY_ENTITIES, groups_for(chain, count, chain->tuning->sort_items), INPUT(input),
           BUFFER(array_in_use(index, ARRAY_TAGS)), VALUE(count), ARRAY(chain, PLAN),
           BUFFER(sides[passes.count % 2]), VALUE(digit), ARRAY(chain, COUNTS));
    chain->stage = NPR_STAGE_SORT;
    for (uint32_t pass = 0; pass < passes.count; pass++, digit.shift += passes.bits) {
        uint32_t from = (passes.count - pass) % 2;
        PairSort sort = {sides[from],  sides[1 - from], &index->arrays[ARRAY_COUNTS],
                         &(Buffer){0}, count,           passes};
        if (pass > 0) count_digits(chain, sort, digit);
        scatter_digits(chain, sort, digit);
    }
}

static void build(Chain *chain, const DeviceInput *input)
{
    const Layout *layout = &chain->index->layout;
    const uint32_t count = layout->frame.count;
    plan(chain, input);
    key_and_sort(chain, input);
    chain->stage = NPR_STAGE_GATHER;
    LAUNCH(chain, GATHER_SHAPES, groups_for(chain, count + 1, chain->tuning->gather_items),
           INPUT(input), VALUE(count), ARRAY(chain, PLAN), ARRAY(chain, ITEMS), ARRAY(chain, CELLS),
           ARRAY(chain, SHAPES));
}

static const Buffer *list_rows(Chain *chain)
{
    const uint32_t count = chain->index->layout.frame.count;
    LAUNCH(chain, LIST_ROWS, groups_for(chain, count, 1), ARRAY(chain, ITEMS), VALUE(count),
           ARRAY(chain, SPARE));
    return &chain->index->arrays[ARRAY_SPARE];
}

static void scan(Chain *chain, const Task *task, const Index *own, const Index *other,
                 Pass pass)
{
    const uint32_t count = count_of(own);
    const Argument arguments[] = {
        INDEX(own),  INDEX(other),        VALUE(count),         BUFFER(&own->arrays[ARRAY_SPARE]),
        VALUE(pass), BUFFER(task->counters), BUFFER(&task->pairs), CANCELS(chain),
        {0, NULL}};
    const uint64_t team_groups =
        smaller(chain->tuning->team_groups, UINT64_C(1) << bit_width(count / 32));
    npr_launch(chain, SCAN_ENTITIES, groups_for(chain, count, 1), arguments);
    npr_launch(chain, SCAN_IN_TEAMS, team_groups, arguments);
}

static void sift(Chain *chain, const Task *task, Kept kept)
{
    LAUNCH(chain, SIFT_PAIRS, npr_groups_sharing(chain, kept.room),
           INDEX_WITH(task->sets[0], ARRAY_CURRENT), INDEX_WITH(task->sets[1], ARRAY_CURRENT),
           BUFFER(kept.candidates), VALUE(task->pass), BUFFER(task->counters), BUFFER(&task->pairs));
}

extern const unsigned char npr_gpu_common[], npr_gpu_program[], npr_gpu_rows[], npr_gpu_bvh[];

const KernelProfile npr_gpu_profile = {
    {npr_gpu_common, npr_gpu_program, npr_gpu_rows, npr_gpu_bvh},
    KERNEL_NAMES,
    build,
    list_rows,
    scan,
    sort_pass,
    sift};

/* The launches of the cpu profile, whose kernels are in kernels/cpu. */
#include "profile.h"

#include "core/numbers.h"

/* Parts and shares differ in cost, so there are more workers for them than for chunks. */
#define WORKERS_PER_CHUNK 4

enum {
    SAMPLE_ENTITIES,
    SAMPLE_GAPS,
    PLAN_LEVELS,
    KEY_CHUNKS,
    PLACE_CHUNKS,
    PARTITION_CHUNKS,
    GATHER_PARTS,
    WEIGH_LEVELS,
    SCHEDULE_LEVELS,
    SCAN_SHARES,
    COUNT_PAIR_CHUNKS,
    SCATTER_PAIR_CHUNKS
};

static const char *const KERNEL_NAMES[MAX_KERNELS + 1] = {
    [SAMPLE_ENTITIES] = "sample_entities",
    [SAMPLE_GAPS] = "sample_gaps",
    [PLAN_LEVELS] = "plan_levels",
    [KEY_CHUNKS] = "key_chunks",
    [PLACE_CHUNKS] = "place_chunks",
    [PARTITION_CHUNKS] = "partition_chunks",
    [GATHER_PARTS] = "gather_parts",
    [WEIGH_LEVELS] = "weigh_levels",
    [SCHEDULE_LEVELS] = "schedule_levels",
    [SCAN_SHARES] = "scan_shares",
    [COUNT_PAIR_CHUNKS] = "count_pair_chunks",
    [SCATTER_PAIR_CHUNKS] = "scatter_pair_chunks",
};

static void plan(Chain *chain, const DeviceInput *input)
{
    const Frame frame = chain->work->layout.frame;
    chain->stage = NPR_STAGE_PLAN;
    if (!frame.brute) {
        LAUNCH(chain, SAMPLE_ENTITIES, chain->tuning->chunks, INPUT(input), VALUE(frame),
               ARRAY(chain, SAMPLE));
        LAUNCH(chain, SAMPLE_GAPS, chain->tuning->chunks, VALUE(frame), ARRAY(chain, SAMPLE));
    }
    LAUNCH(chain, PLAN_LEVELS, 1, VALUE(frame), ARRAY(chain, SAMPLE), ARRAY(chain, PLAN));
}

static void build(Chain *chain, const DeviceInput *input)
{
    const Layout *layout = &chain->work->layout;
    const uint32_t count = layout->frame.count;
    const uint32_t chunks = chain->tuning->chunks;
    const uint32_t share = (uint32_t)divide_up(count, chunks);
    plan(chain, input);
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, KEY_CHUNKS, chunks, INPUT(input), VALUE(count), VALUE(layout->parts),
           ARRAY(chain, PLAN), ARRAY(chain, ITEMS), ARRAY(chain, COUNTS));
    chain->stage = NPR_STAGE_SORT;
    LAUNCH(chain, PLACE_CHUNKS, 1, ARRAY(chain, COUNTS), VALUE(layout->parts.count), VALUE(chunks));
    LAUNCH(chain, PARTITION_CHUNKS, chunks, INPUT(input), VALUE(count), VALUE(layout->parts),
           ARRAY(chain, ITEMS), ARRAY(chain, COUNTS), ARRAY(chain, SPARE));
    chain->stage = NPR_STAGE_GATHER;
    LAUNCH(chain, GATHER_PARTS, chunks * WORKERS_PER_CHUNK, ARRAY(chain, PLAN),
           VALUE(layout->parts), ARRAY(chain, COUNTS), VALUE(chunks), ARRAY(chain, SPARE),
           ARRAY(chain, CELLS), ARRAY(chain, SHAPES), VALUE(layout->column), ARRAY(chain, ITEMS));
    chain->stage = NPR_STAGE_PLAN;
    LAUNCH(chain, WEIGH_LEVELS, chunks, ARRAY(chain, PLAN), ARRAY(chain, SHAPES),
           VALUE(layout->column), ARRAY(chain, CELLS), VALUE(share));
}

static const Buffer *list_rows(Chain *chain)
{
    return &chain->work->arrays[ARRAY_ITEMS];
}

static void scan(Chain *chain, Pass pass, const Buffer *pairs)
{
    const Layout *layout = &chain->work->layout;
    LAUNCH(chain, SCHEDULE_LEVELS, 1, ARRAY(chain, PLAN), ARRAY(chain, CELLS), VALUE(pass),
           ARRAY(chain, TALLY));
    LAUNCH(chain, SCAN_SHARES, chain->tuning->chunks * WORKERS_PER_CHUNK, ARRAY(chain, PLAN),
           ARRAY(chain, SHAPES), VALUE(layout->column), ARRAY(chain, ITEMS), ARRAY(chain, CELLS),
           VALUE(layout->frame.count), VALUE(pass), ARRAY(chain, TALLY), BUFFER(pairs));
}

static void sort_pass(Chain *chain, PairSort sort, Digit digit)
{
    const uint32_t chunks = chain->tuning->chunks;
    LAUNCH(chain, COUNT_PAIR_CHUNKS, chunks, BUFFER(sort.pairs), VALUE(sort.count), VALUE(digit),
           BUFFER(sort.counts));
    LAUNCH(chain, PLACE_CHUNKS, 1, BUFFER(sort.counts), VALUE(digit.values), VALUE(chunks));
    LAUNCH(chain, SCATTER_PAIR_CHUNKS, chunks, BUFFER(sort.pairs), VALUE(sort.count), VALUE(digit),
           BUFFER(sort.counts), BUFFER(sort.spare));
}

extern const unsigned char npr_cpu_source[];

const KernelProfile npr_cpu_profile = {npr_cpu_source, KERNEL_NAMES, build,
                                       list_rows,      scan,         sort_pass};

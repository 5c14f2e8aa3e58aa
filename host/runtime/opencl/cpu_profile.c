/* The launches of the cpu profile, whose kernels are in kernels/cpu. */
#include "profile.h"

#include "base/numbers.h"

/* Parts and shares differ in cost, so there are more workers for them than for chunks. */
#define WORKERS_PER_CHUNK 4

enum {
    PLACE_CHUNKS = FIRST_OWN_COMMON_KERNEL,
    COUNT_PAIR_CHUNKS,
    SCATTER_PAIR_CHUNKS,

    SAMPLE_ENTITIES = FIRST_OWN_INDEX_KERNEL,
    SAMPLE_GAPS,
    KEY_CHUNKS,
    PARTITION_CHUNKS,
    GATHER_PARTS,
    SCAN_SHARES,
    SIFT_CHUNKS
};

static const char *const KERNEL_NAMES[KERNEL_NUMBERS] = {
    SHARED_KERNEL_NAMES,
    [SAMPLE_ENTITIES] = "sample_entities",
    [SAMPLE_GAPS] = "sample_gaps",
    [KEY_CHUNKS] = "key_chunks",
    [PLACE_CHUNKS] = "place_chunks",
    [PARTITION_CHUNKS] = "partition_chunks",
    [GATHER_PARTS] = "gather_parts",
    [SCAN_SHARES] = "scan_shares",
    [SIFT_CHUNKS] = "sift_chunks",
    [COUNT_PAIR_CHUNKS] = "count_pair_chunks",
    [SCATTER_PAIR_CHUNKS] = "scatter_pair_chunks",
};

static void plan(Chain *chain, const DeviceInput *input)
{
    const Frame frame = chain->index->layout.frame;
    chain->stage = NPR_STAGE_PLAN;
    if (!frame.brute) {
        LAUNCH(chain, SAMPLE_ENTITIES, chain->tuning->chunks, INPUT(input), VALUE(frame),
               ARRAY(chain, PLAN), ARRAY(chain, SAMPLE));
        LAUNCH(chain, SAMPLE_GAPS, chain->tuning->chunks, VALUE(frame), ARRAY(chain, SAMPLE));
    }
    LAUNCH(chain, PLAN_LEVELS, 1, VALUE(frame), ARRAY(chain, SAMPLE), ARRAY(chain, PLAN));
}

static void build(Chain *chain, const DeviceInput *input)
{
    const Layout *layout = &chain->index->layout;
    const uint32_t count = layout->frame.count;
    const uint32_t chunks = chain->tuning->chunks;
    plan(chain, input);
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, KEY_CHUNKS, chunks, INPUT(input), BUFFER(array_in_use(chain->index, ARRAY_TAGS)),
           VALUE(count), VALUE(layout->parts), ARRAY(chain, PLAN), ARRAY(chain, ITEMS),
           ARRAY(chain, COUNTS));
    chain->stage = NPR_STAGE_SORT;
    LAUNCH(chain, PLACE_CHUNKS, 1, ARRAY(chain, COUNTS), VALUE(layout->parts.count), VALUE(chunks));
    LAUNCH(chain, PARTITION_CHUNKS, chunks, INPUT(input), VALUE(count), VALUE(layout->parts),
           ARRAY(chain, ITEMS), ARRAY(chain, COUNTS), ARRAY(chain, SPARE));
    chain->stage = NPR_STAGE_GATHER;
    LAUNCH(chain, GATHER_PARTS, chunks * WORKERS_PER_CHUNK, ARRAY(chain, PLAN),
           VALUE(layout->parts), ARRAY(chain, COUNTS), VALUE(chunks), ARRAY(chain, SPARE),
           ARRAY(chain, CELLS), ARRAY(chain, SHAPES), VALUE(layout->column), ARRAY(chain, ITEMS));
}

static const Buffer *list_rows(Chain *chain)
{
    return &chain->index->arrays[ARRAY_ITEMS];
}

static void scan(Chain *chain, const Task *task, const Index *own, const Index *other,
                 Pass pass)
{
    LAUNCH(chain, SCAN_SHARES, chain->tuning->chunks * WORKERS_PER_CHUNK, INDEX(own), INDEX(other),
           VALUE(own->layout.frame.count), VALUE(pass), BUFFER(task->counters), BUFFER(&task->pairs),
           CANCELS(chain));
}

static void sort_pass(Chain *chain, PairSort sort, Digit digit)
{
    const uint32_t chunks = chain->tuning->chunks;
    LAUNCH(chain, COUNT_PAIR_CHUNKS, chunks, BUFFER(sort.pairs), BUFFER(sort.counters), VALUE(digit),
           BUFFER(sort.counts));
    LAUNCH(chain, PLACE_CHUNKS, 1, BUFFER(sort.counts), VALUE(digit.values), VALUE(chunks));
    LAUNCH(chain, SCATTER_PAIR_CHUNKS, chunks, BUFFER(sort.pairs), BUFFER(sort.counters), VALUE(digit),
           BUFFER(sort.counts), BUFFER(sort.spare));
}

static void sift(Chain *chain, const Task *task, Kept kept)
{
    for (uint32_t set = 0; set <= has_two_sets(task); set++) {
        Pass pass = task->pass;
        pass.side += set;
        LAUNCH(chain, SIFT_CHUNKS, chain->tuning->chunks,
               INDEX_WITH(task->sets[set], ARRAY_CURRENT),
               INDEX_WITH(task->sets[1 - set], ARRAY_CURRENT), BUFFER(kept.candidates),
               VALUE(kept.room), VALUE(pass), BUFFER(task->counters), BUFFER(&task->pairs),
               CANCELS(chain));
    }
}

extern const unsigned char npr_cpu_common[], npr_cpu_program[], npr_cpu_rows[], npr_cpu_bvh[];

const KernelProfile npr_cpu_profile = {
    {npr_cpu_common, npr_cpu_program, npr_cpu_rows, npr_cpu_bvh},
    KERNEL_NAMES,
    build,
    list_rows,
    scan,
    sort_pass,
    sift};

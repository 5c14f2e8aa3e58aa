/* OpenCL as a backend: each call is one chain of launches. */
#include "backend.h"

#include "buffers.h"
#include "fences.h"
#include "rows.h"
#include "tree.h"

const KernelProfile *npr_profile_of(const Engine *engine)
{
    return engine->tuning.profile == PROFILE_GPU ? &npr_gpu_profile : &npr_cpu_profile;
}

static Chain set_chain(Engine *engine, Index *index, npr_stage stage)
{
    return (Chain){engine->device, &engine->tuning, index->layout.variant, index, index->stage_ms, stage};
}

/* Sets that are both empty need no program of their own. */
static KernelVariant variant_for(const Device *device, const Task *task)
{
    for (int set = 0; set < 2; set++) {
        if (count_of(task->sets[set])) return task->sets[set]->layout.variant;
    }
    for (KernelVariant variant = 0; variant < VARIANT_COUNT; variant++) {
        if (device->programs[PROGRAM_INDEX][variant].program) return variant;
    }
    return VARIANT_3D;
}

static Chain task_chain(Engine *engine, Task *task, npr_stage stage)
{
    Device *device = engine->device;
    return (Chain){device, &engine->tuning, variant_for(device, task), NULL, task->stage_ms, stage};
}

static npr_status read_buffer(Engine *engine, double *stage_ms, const Buffer *from, uint64_t offset,
                              uint64_t bytes, void *to)
{
    Chain chain = {engine->device, &engine->tuning, .stage_ms = stage_ms,
                   .stage = NPR_STAGE_DOWNLOAD};
    npr_read(&chain, from, (size_t)offset, (size_t)bytes, to);
    return npr_end_chain(engine);
}

/* The fence tells the next update when it may overwrite the copy of the host's shapes. */
static npr_status end_update(Engine *engine, Index *index, const Source *source)
{
    Device *device = engine->device;
    if (!source->on_device) return npr_mark(engine, &index->event);
    (void)CALL(device, clFlush, device->queue);
    return npr_end_chain(engine);
}

static npr_status write_buffer(Engine *engine, const Buffer *to, uint64_t bytes, const void *from)
{
    npr_write(&(Chain){.device = engine->device}, to, 0, (size_t)bytes, from);
    return npr_end_chain(engine);
}

static ProgramKind index_program(const Index *index)
{
    return has_nodes(&index->layout) ? PROGRAM_BVH : PROGRAM_INDEX;
}

static void launch_index(Engine *engine, Chain *chain, const DeviceInput *shapes)
{
    if (has_nodes(&chain->index->layout))
        npr_launch_bvh(chain, npr_profile_of(engine), shapes);
    else
        npr_profile_of(engine)->build(chain, shapes);
}

static npr_status build(Engine *engine, Index *index, const Source *source)
{
    static const Plan empty = EMPTY_PLAN;
    Chain chain = set_chain(engine, index, NPR_STAGE_UPLOAD);
    npr_forget_times(chain.device, index->stage_ms);
    if (source->count == 0) {
        npr_write(&chain, &index->arrays[ARRAY_PLAN], 0, sizeof empty, &empty);
        return npr_end_chain(engine);
    }
    DeviceInput shapes;
    DeviceInput labels;
    TRY(npr_build_program(engine, index_program(index), source->variant));
    TRY(npr_prepare_input(engine, &chain, source, &shapes, &labels));
    npr_launch_labels(&chain, &labels);
    if (!has_nodes(&index->layout)) npr_launch_space(&chain);
    launch_index(engine, &chain, &shapes);
    return end_update(engine, index, source);
}

static npr_status track(Engine *engine, Index *index, const Source *source, bool compare)
{
    Chain chain = set_chain(engine, index, NPR_STAGE_UPLOAD);
    npr_forget_times(chain.device, index->stage_ms);
    DeviceInput shapes;
    DeviceInput labels;
    TRY(npr_build_program(engine, PROGRAM_INDEX, source->variant));
    TRY(npr_build_program(engine, PROGRAM_ROWS, source->variant));
    TRY(npr_build_program(engine, index_program(index), source->variant));
    TRY(npr_prepare_input(engine, &chain, source, &shapes, &labels));
    if (!compare) npr_launch_space(&chain);
    npr_launch_tracking(&chain, &shapes, &labels, compare);
    npr_launch_labels(&chain, &labels);
    return end_update(engine, index, source);
}

static npr_status rebuild(Engine *engine, Index *index, bool with_skin)
{
    Chain chain = set_chain(engine, index, NPR_STAGE_MARGIN);
    const Source by_row = source_in(index, ARRAY_BY_ROW);
    const Source indexed = with_skin ? source_in(index, ARRAY_WITH_SKIN) : by_row;
    DeviceInput shapes;
    DeviceInput labels;
    if (with_skin) npr_launch_padding(&chain);
    TRY(npr_prepare_input(engine, &chain, &indexed, &shapes, &labels));
    launch_index(engine, &chain, &shapes);
    TRY(npr_prepare_input(engine, &chain, &by_row, &shapes, &labels));
    if (with_skin) npr_launch_following(&chain, &shapes);
    return npr_end_chain(engine);
}

static const Buffer *list_rows(Engine *engine, Index *index)
{
    Chain chain = set_chain(engine, index, NPR_STAGE_DOWNLOAD);
    chain.stage_ms = NULL;
    if (npr_build_program(engine, PROGRAM_INDEX, chain.variant) != NPR_OK) return NULL;
    return npr_profile_of(engine)->list_rows(&chain);
}

static npr_status scan(Engine *engine, Task *task)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_PLAN);
    TRY(npr_build_program(engine, PROGRAM_INDEX, chain.variant));
    npr_launch_schedule(&chain, task);
    chain.stage = NPR_STAGE_SCAN;
    for (uint32_t set = 0; set < 1U + has_two_sets(task); set++) {
        Pass pass = task->pass;
        pass.side += set;
        if (count_of(task->sets[set]))
            npr_profile_of(engine)->scan(&chain, task, task->sets[set], task->sets[1 - set], pass);
    }
    return npr_end_chain(engine);
}

static npr_status walk(Engine *engine, Task *task)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_SCAN);
    TRY(npr_build_program(engine, PROGRAM_BVH, chain.variant));
    npr_launch_walk(&chain, task);
    return npr_end_chain(engine);
}

static npr_status measure(Engine *engine, Task *task, const Details *details)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_LISTS);
    npr_launch_measuring(&chain, task, details);
    return npr_end_chain(engine);
}

static npr_status sift(Engine *engine, Task *task, Kept kept)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_MARGIN);
    npr_launch_sifting(&chain, npr_profile_of(engine), task, kept);
    return npr_end_chain(engine);
}

static npr_status order(Engine *engine, Task *task, PairSort sort)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_ORDER);
    npr_launch_passes(&chain, npr_profile_of(engine), sort, (Range){0, 2 * sort.each_word.count});
    return npr_end_chain(engine);
}

static npr_status unsort(Engine *engine, double *stage_ms, const Index *index, Array from,
                         const Buffer *to)
{
    Chain chain = {engine->device, &engine->tuning, index->layout.variant,
                   NULL,           stage_ms,        NPR_STAGE_LISTS};
    TRY(npr_build_program(engine, PROGRAM_INDEX, chain.variant));
    const uint32_t count = count_of(index);
    LAUNCH(&chain, UNSORT_SHAPES, npr_groups_sharing(&chain, count), INDEX_WITH(index, from),
           VALUE(count), BUFFER(to));
    return npr_end_chain(engine);
}

static npr_status describe(Engine *engine, Task *task, const Details *details)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_LISTS);
    TRY(npr_build_program(engine, PROGRAM_ROWS, chain.variant));
    /* That build may have made groups smaller, and with them the widest digit. */
    Details fitted = *details;
    if (details->lists.ends & END_J)
        fitted.sort.each_word =
            npr_radix_passes(max_uint(count_of(task->sets[0]), 1) - 1, &engine->tuning);
    npr_launch_details(&chain, npr_profile_of(engine), task, &fitted);
    return npr_end_chain(engine);
}

static npr_status compare(Engine *engine, Task *task, const Events *events)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_EVENTS);
    npr_launch_events(&chain, task, events);
    return npr_end_chain(engine);
}

const Backend npr_opencl_backend = {
    .allocate = npr_allocate_on_device,
    .release = npr_release_on_device,
    .read = read_buffer,
    .write = write_buffer,
    .build = build,
    .list_rows = list_rows,
    .scan = scan,
    .walk = walk,
    .order = order,
    .compare = compare,
    .unsort = unsort,
    .describe = describe,
    .measure = measure,
    .track = track,
    .rebuild = rebuild,
    .sift = sift,
    .mark = npr_mark,
    .reach = npr_reach_event,
    .forget = npr_forget,
    .drain = npr_drain,
    .follow = npr_follow,
};

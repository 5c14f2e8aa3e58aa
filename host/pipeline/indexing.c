#include "indexing.h"

#include "base/numbers.h"
#include "bvh.h"
#include "digits.h"
#include "grid.h"
#include "profile.h"
#include "swept.h"
#include "upload.h"

/* Columns that are a whole number of pages apart would compete for the same lines of cache. */
static uint32_t column_for(uint32_t count)
{
    return (uint32_t)round_up(count, 1024) + 11 * MAX_LANES;
}

Layout npr_lay_out(const Source *source, const Tuning *tuning, const npr_set_options *options,
                   Method method)
{
    const uint64_t count = source->count;
    const uint64_t components = components_of(source->variant);
    const uint64_t real = real_bytes(source->variant);
    Layout layout = {.variant = source->variant,
                     .method = method.kind,
                     .space = source->space,
                     .count = source->count,
                     .has_groups = is_present(&source->labels[LABEL_GROUP])};
    uint64_t *bytes = layout.bytes;
    bytes[ARRAY_PLAN] = sizeof(Plan);
    if (count == 0) return layout;
    layout.column = column_for(source->count);
    bytes[ARRAY_COUNTS] = npr_counter_bytes(count, tuning);
    bytes[ARRAY_SHAPES] = tuning->profile == PROFILE_GPU ? real * round_up(components, 4) * count
                                                         : real * components * layout.column;
    if (is_bvh(&layout))
        npr_lay_out_bvh(&layout, method.axis);
    else
        npr_lay_out_grid(&layout, tuning, options->cell_size);
    /* A swept shape would not stay inside a skin. */
    layout.margin =
        words_in(source->attributes[ATTRIBUTE_DISPLACEMENT]) ? 0 : (float)options->margin;
    if (layout.margin > 0) {
        bytes[ARRAY_CURRENT] = bytes[ARRAY_SHAPES];
        bytes[ARRAY_BY_ROW] = bytes[ARRAY_WITH_SKIN] = real * components * count;
    }
    uint64_t labels = 0;
    for (int k = 0; k < LABEL_COUNT; k++) {
        if (!is_present(&source->labels[k])) continue;
        labels++;
        if (k < LABEL_ID_LOW)
            bytes[ARRAY_TAGS] = sizeof(Tag) * count;
        else
            bytes[ARRAY_IDS] = sizeof(uint64_t) * count;
    }
    for (int k = 0; k < ATTRIBUTE_COUNT; k++) {
        labels += words_in(source->attributes[k]);
        bytes[ARRAY_ATTRIBUTES + k] = WORD * words_in(source->attributes[k]) * count;
    }
    layout.exclusion_count = words_in(source->attributes[ATTRIBUTE_EXCLUSIONS]);
    layout.sorts_exclusions = layout.exclusion_count && tuning->profile != PROFILE_GPU;
    if (layout.sorts_exclusions)
        bytes[ARRAY_EXCLUSIONS] = WORD * 2 * layout.exclusion_count * layout.column;
    if (tuning->profile != PROFILE_C_PATH && !source->on_device) {
        bytes[ARRAY_INPUT] = (real * components + WORD * labels) * count;
        bytes[ARRAY_STAGING] = tuning->zero_copy ? 0 : bytes[ARRAY_INPUT];
    }
    return layout;
}

Layout npr_lay_out_for_queries(const Source *source, const Tuning *tuning)
{
    return npr_lay_out(source, tuning, &(npr_set_options){0}, (Method){NPR_METHOD_TREE, 0});
}

Layout npr_lay_out_batch(KernelVariant variant, PackedSpace space, uint32_t count, bool is_ordered,
                         const Tuning *tuning)
{
    const Source source = {
        .count = is_ordered ? count : 0, .variant = variant, .on_device = true, .space = space};
    Layout layout = npr_lay_out_for_queries(&source, tuning);
    layout.count = count;
    layout.bvh.levels = 0;
    if (tuning->profile == PROFILE_GPU) layout.bvh.rounds = min_uint(layout.bvh.rounds, 2);
    layout.bytes[ARRAY_SHAPES] = layout.bytes[ARRAY_NODES] = 0;
    return layout;
}

npr_status npr_begin_update(Chain *chain, Index *index, const Source *source, KernelInput *shapes,
                            KernelInput *labels)
{
    TRY(prepare(chain, is_bvh(&index->layout) ? PROGRAM_BVH : PROGRAM_GRID));
    return npr_upload(chain, index, source, shapes, labels);
}

void npr_copy_labels(Chain *chain, const Index *index, const KernelInput *labels)
{
    if (!array_at(index, ARRAY_TAGS) && !array_at(index, ARRAY_IDS)) return;
    SetArguments set = npr_set_arguments(index, labels);
    set.to = array_at(index, ARRAY_IDS);
    chain->stage = NPR_STAGE_KEYS;
    LAUNCH(chain, copy_labels, npr_groups_sharing(chain->engine, set.count), &set);
}

/* A device's programs for the plain space never read the plan's, which saves a launch. */
void npr_open_plan(Chain *chain, const Index *index)
{
    const bool is_plain = !(chain->variant & VARIANT_IN_SPACE) && index->layout.margin == 0;
    if (is_plain && is_on_device(chain->engine)) return;
    const SetArguments set = npr_set_arguments(index, NULL);
    chain->stage = NPR_STAGE_PLAN;
    LAUNCH(chain, open_plan, 1, &set);
}

void npr_sort_into_index(Chain *chain, const Index *index, const KernelInput *shapes)
{
    (is_bvh(&index->layout) ? npr_build_bvh : npr_build_grid)(chain, index, shapes);
    if (!index->layout.sorts_exclusions) return;
    const SetArguments set = npr_set_arguments(index, NULL);
    chain->stage = NPR_STAGE_GATHER;
    LAUNCH(chain, sort_exclusions, npr_groups_sharing(chain->engine, set.count), &set);
}

/* The event tells the next update when it may overwrite the copy of the host's shapes. */
npr_status npr_end_update(const Chain *chain, Index *index, const Source *source)
{
    Engine *engine = chain->engine;
    return source->on_device && is_on_device(engine)
               ? engine->runtime->flush(engine)
               : engine->runtime->record(engine, &index->event);
}

npr_status npr_build_index(Engine *engine, Index *index, const Source *source)
{
    static const Plan empty = EMPTY_PLAN;
    Chain chain = chain_for(engine, index, NPR_STAGE_UPLOAD);
    if (source->count == 0) {
        engine->runtime->write(&chain, &index->arrays[ARRAY_PLAN], 0, sizeof empty, &empty);
        return end_chain(&chain);
    }
    KernelInput shapes;
    KernelInput labels;
    TRY(npr_begin_update(&chain, index, source, &shapes, &labels));
    npr_copy_labels(&chain, index, &labels);
    if (!is_bvh(&index->layout)) npr_open_plan(&chain, index);
    npr_sort_into_index(&chain, index, &shapes);
    return npr_end_update(&chain, index, source);
}

npr_status npr_traverse(Chain *chain, const Task *task, const SinkBuffers *sink)
{
    if (task->traversal == TRAVERSE_SWEEPS) return npr_traverse_sweeps(chain->engine, task, sink);
    if (task->traversal == TRAVERSE_GRIDS) TRY(npr_scan_grids(chain, task, sink));
    if (!task->fallback.bvh)
        return task->traversal == TRAVERSE_BVH ? npr_traverse_bvh(chain, task, sink) : NPR_OK;
    Task with_bvh = *task;
    for (int set = 0; set < 2; set++) {
        if (task->sets[set] == task->fallback.index) with_bvh.sets[set] = task->fallback.bvh;
    }
    npr_choose_traversal(chain->engine, &with_bvh);
    return npr_traverse_bvh(chain, &with_bvh, sink);
}

npr_status npr_unsort(Engine *engine, StageTimes *times, const Index *index, Array from,
                      const Buffer *to)
{
    const Chain chain = {engine, index->layout.variant, times, NPR_STAGE_LISTS};
    TRY(prepare(&chain, PROGRAM_GRID));
    SetArguments set = npr_set_arguments(index, NULL);
    set.own_shapes = array_at(index, from);
    set.to = address_of(to);
    LAUNCH(&chain, unsort_shapes, npr_groups_sharing(engine, set.count), &set);
    return end_chain(&chain);
}

npr_status npr_list_rows(Engine *engine, const Index *index, const Buffer **rows)
{
    const Chain chain = {.engine = engine, .variant = index->layout.variant};
    TRY(prepare(&chain, PROGRAM_GRID));
    *rows = profile_of(&chain)->list_rows(&chain, index);
    return end_chain(&chain);
}

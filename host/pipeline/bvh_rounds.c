#include "bvh_rounds.h"

#include "bvh.h"
#include "indexing.h"
#include "runtime/memory.h"
#include "upload.h"

static Index *traversed_bvh(const Task *task)
{
    return task->fallback.bvh ? task->fallback.bvh : task->sets[1 - task->querying];
}

/* A search that cannot give up needs every round from then on. So does a Verlet list, whose
 * candidates would not survive a second build. */
bool npr_note_rounds(const Engine *engine, const Task *task, const Counters *counters)
{
    if (!counters->bvh_rounds || !is_gpu_profile(engine)) return false;
    Index *bvh = traversed_bvh(task);
    const bool needs_all = !task->pass.may_give_up || bvh->layout.margin > 0;
    bvh->bvh_rounds = needs_all ? MAX_ROUNDS : max_uint(counters->bvh_rounds, bvh->bvh_rounds);
    if (counters->lacks_rounds) bvh->bvh_rounds = 0;
    return counters->lacks_rounds;
}

npr_status npr_rebuild_bvh(Engine *engine, Task *task)
{
    Index *bvh = traversed_bvh(task);
    Buffer *by_row = &bvh->arrays[ARRAY_BY_ROW];
    const uint64_t bytes = shape_bytes(bvh->layout.variant) * count_of(bvh);
    if (by_row->bytes < bytes) {
        const Bytes held = {{[MEMORY_WORKING] = by_row->bytes}};
        if (bytes > npr_memory_left(engine, held, 0)) {
            task->pass.may_give_up = false; /* It is traversed as it is. */
            return NPR_OK;
        }
        TRY(npr_buffer_resize(engine, by_row, bytes, MEMORY_WORKING));
    }
    TRY(npr_unsort(engine, task->times, bvh, ARRAY_SHAPES, by_row));
    const Source source = source_in(bvh, ARRAY_BY_ROW);
    const KernelInput shapes = npr_shapes_in_place(&source);
    Chain chain = {engine, bvh->layout.variant, task->times, NPR_STAGE_KEYS};
    npr_build_bvh(&chain, bvh, &shapes);
    return end_chain(&chain);
}

npr_status npr_complete_rounds(Engine *engine, Task *task)
{
    const bool has_bvh = task->traversal == TRAVERSE_BVH || task->fallback.bvh;
    if (task->pass.may_give_up || !has_bvh || engine->is_capturing) return NPR_OK;
    Index *bvh = traversed_bvh(task);
    if (!bvh->bvh_rounds || bvh->bvh_rounds >= bvh->layout.bvh.rounds) return NPR_OK;
    bvh->bvh_rounds = MAX_ROUNDS;
    return npr_rebuild_bvh(engine, task);
}

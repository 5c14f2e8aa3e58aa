#include "motion_bvh.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "bvh.h"
#include "indexing.h"
#include "upload.h"

KernelBodies npr_sorted_bodies(const Engine *engine, const Index *index)
{
    const KernelVariant variant = index->layout.variant;
    const bool on_gpu = is_gpu_profile(engine); /* See Sorted, in kernels/geometry/shapes.h. */
    const ShapeLayout layout = {.step = on_gpu ? (uint32_t)round_up(components_of(variant), 4) : 1,
                                .column = on_gpu ? 1 : index->layout.column,
                                .is_boxes = is_boxes(variant)};
    return (KernelBodies){array_at(index, ARRAY_SHAPES), layout,
                          array_at(index, ARRAY_DISPLACEMENTS)};
}

KernelBodies npr_bodies_by_row(const Index *index, const void *shapes)
{
    const KernelVariant variant = index->layout.variant;
    const ShapeLayout layout = {components_of(variant), 1, is_boxes(variant), .is_by_row = true};
    return (KernelBodies){shapes, layout, array_at(index, ARRAY_DISPLACEMENTS)};
}

/* The AABB of a valid shape can be too wide or too far out for a box of its own. A reduced cell
 * sets no limit on size, and with no `given_duals` none on position. */
static PackedSpace without_limits(PackedSpace space)
{
    space.flags[offsetof(WideSpace, is_reduced) / WORD] = npr_is_periodic(&space);
    return space;
}

npr_status npr_reserve_motion_bvh(Engine *engine, Index *bvh, const Index *index)
{
    const Layout *own = &index->layout;
    const Source boxes = {.count = own->count,
                          .variant = own->variant | VARIANT_BOXES,
                          .on_device = true,
                          .space = without_limits(own->space)};
    const uint64_t dims = dims_of(own->variant);
    const uint64_t real = real_bytes(own->variant);
    bvh->layout = npr_lay_out_for_queries(&boxes, &engine->tuning);
    uint64_t *bytes = bvh->layout.bytes;
    bytes[ARRAY_TAGS] = own->bytes[ARRAY_TAGS];
    bytes[ARRAY_BY_ROW] = shape_bytes(own->variant) * own->count;
    bytes[ARRAY_SWEPT] = shape_bytes(boxes.variant) * own->count;
    if (has_displacements(index)) {
        bytes[ARRAY_NODE_ENDS] = bvh->layout.bvh.node_room * NODE_ENDS_BYTES(dims, real);
        bytes[ARRAY_LEAF_DISPLACEMENTS] = real * dims * bvh->layout.column;
    }
    if (!npr_index_fits(bvh, &bvh->layout)) bvh->generation = 0;
    return npr_reserve_index(engine, bvh);
}

static MotionArguments motion_arguments(const Index *bvh, const Index *index, KernelBodies bodies)
{
    return (MotionArguments){INDEX_ARGUMENTS(own, bvh, ARRAY_SHAPES),
                             INDEX_ARGUMENTS(other, index, ARRAY_SHAPES),
                             BODY_ARGUMENTS(other, bodies),
                             .frame = bvh->layout.bvh,
                             .head = array_at(bvh, ARRAY_HEAD),
                             .nodes = array_at(bvh, ARRAY_NODES),
                             .by_row = array_at(bvh, ARRAY_BY_ROW),
                             .swept_boxes = array_at(bvh, ARRAY_SWEPT),
                             .node_ends = array_at(bvh, ARRAY_NODE_ENDS),
                             .leaf_displacements = array_at(bvh, ARRAY_LEAF_DISPLACEMENTS)};
}

static void bound_ends(Chain *chain, const Index *bvh, const Index *index)
{
    const KernelBodies bodies = npr_bodies_by_row(index, array_at(bvh, ARRAY_BY_ROW));
    MotionArguments motion = motion_arguments(bvh, index, bodies);
    chain->stage = NPR_STAGE_CELLS;
    LAUNCH(chain, gather_starts, npr_groups_sharing(chain->engine, count_of(bvh)), &motion);
    for (uint32_t end = motion.frame.levels; end > 0; end = motion.levels.begin) {
        const LevelLaunch launch = npr_launch_for_level(chain->engine, motion.frame, end - 1);
        motion.levels = launch.levels;
        LAUNCH(chain, fit_motions, launch.groups, &motion);
    }
}

/* A graph builds it every time, since its set may be updated between launches. */
npr_status npr_ready_motion_bvh(Engine *engine, StageTimes *times, Index *bvh, const Index *index)
{
    if (bvh->generation == generation_of(index) && !engine->is_capturing) return NPR_OK;
    bvh->generation = 0;
    Chain chain = {engine, bvh->layout.variant, times, NPR_STAGE_KEYS};
    TRY(prepare(&chain, PROGRAM_BVH));
    TRY(prepare(&chain, PROGRAM_SWEPT));
    const MotionArguments motion = motion_arguments(bvh, index, npr_sorted_bodies(engine, index));
    const Source swept = source_in(bvh, ARRAY_SWEPT);
    const KernelInput boxes = npr_shapes_in_place(&swept);
    LAUNCH(&chain, bound_sweeps, npr_groups_sharing(engine, count_of(bvh)), &motion);
    npr_build_bvh(&chain, bvh, &boxes);
    if (has_displacements(index)) bound_ends(&chain, bvh, index);
    TRY(end_chain(&chain));
    if (!engine->is_capturing) bvh->generation = generation_of(index);
    return NPR_OK;
}

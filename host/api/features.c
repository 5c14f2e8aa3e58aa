/* Preparing features: from their names to the programs that they can come to need. */
#include "base/sized_structs.h"
#include "capture.h"
#include "objects.h"
#include "runtime/left_out.h"

#include <inttypes.h>

#define BIT(program) (1U << (program))

/* The data decide between a grid and a BVH, and whether pairs are sorted by way of lists. */
#define USUAL_PROGRAMS (BIT(PROGRAM_GRID) | BIT(PROGRAM_BVH) | BIT(PROGRAM_ROWS))

static bool needs_ghosts_for(const npr_features *features)
{
    return features->all_images || features->lattices || features->types;
}

static npr_status check_features(Engine *engine, const npr_features *features)
{
    if (features->dims == 1 || features->dims > 3)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "features.dims is %" PRIu32 ", not 2 or 3",
                    features->dims);
    if ((unsigned)features->type > NPR_FLOAT64)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "features.type %d is not an npr_type",
                    (int)features->type);
    if (!features->spheres && !features->boxes)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the features name neither spheres nor boxes");
    if ((features->max_reach || features->types) && !features->spheres)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the feature %s is for spheres, and only boxes are named",
                    features->types ? "types" : "max_reach");
    if (features->displacements && needs_ghosts_for(features))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the feature displacements does not go with all_images, lattices or types");
    if (!is_being_captured(engine)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the stream is being captured: prepare the features before that");
}

static npr_status prepare_programs(Engine *engine, uint32_t programs, KernelVariant variant)
{
    for (ProgramKind kind = 0; kind < PROGRAM_KINDS; kind++) {
        if (!(programs & BIT(kind))) continue;
        TRY(check_program_is_built(engine, kind));
        if (is_on_device(engine)) TRY(engine->runtime->prepare_fully(engine, kind, variant));
    }
    return NPR_OK;
}

/* Here and below, `shapes` is a variant in the plain space. Ghosts are searched in an open world,
 * and only the reach of their pairs, never of their queries, can make it another space. */
static npr_status prepare_ghosts(Engine *engine, const npr_features *features, KernelVariant shapes)
{
    const uint32_t programs = USUAL_PROGRAMS | BIT(PROGRAM_GHOSTS);
    TRY(prepare_programs(engine, programs, shapes));
    if (!features->max_reach || is_boxes(shapes)) return NPR_OK;
    return prepare_programs(engine, programs, shapes | VARIANT_IN_SPACE);
}

static npr_status prepare_shapes(Engine *engine, const npr_features *features, KernelVariant shapes)
{
    if (needs_ghosts_for(features)) return prepare_ghosts(engine, features, shapes);
    const bool is_in_space = features->periodic || (features->max_reach && !is_boxes(shapes));
    const KernelVariant variant = shapes | (is_in_space ? VARIANT_IN_SPACE : 0);
    const bool may_mix =
        features->spheres && features->boxes && !npr_left_out_programs[PROGRAM_SWEPT].option;
    TRY(prepare_programs(engine, USUAL_PROGRAMS, variant));
    if (features->neighbourhoods)
        TRY(prepare_programs(engine, BIT(PROGRAM_NEIGHBOURHOODS), variant));
    if (features->displacements || may_mix) /* Their BVH is of boxes, whatever the shapes. */
        TRY(prepare_programs(engine, BIT(PROGRAM_BVH) | BIT(PROGRAM_SWEPT),
                             variant | VARIANT_BOXES));
    if (is_on_device(engine)) engine->variant_if_empty = variant;
    return NPR_OK;
}

npr_status npr_context_prepare(npr_context *context, const npr_features *given)
{
    TRY(check_context(context));
    Engine *engine = &context->engine;
    npr_features features;
    TRY(npr_check_struct(message_of(engine), FEATURES, given));
    TRY(npr_read_struct(message_of(engine), FEATURES, given, &features));
    TRY(check_features(engine, &features));
    const KernelVariant spheres = (features.dims == 2 ? 0 : VARIANT_3D) |
                                  (features.type == NPR_FLOAT64 ? VARIANT_FLOAT64 : 0);
    TRY(npr_admit_variant(context, &(Source){.variant = spheres}));
    if (features.spheres) TRY(prepare_shapes(engine, &features, spheres));
    if (features.boxes) TRY(prepare_shapes(engine, &features, spheres | VARIANT_BOXES));
    return NPR_OK;
}

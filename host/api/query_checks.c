/* Checking a caller's queries, whether a batch or a single one. */
#include "query_checks.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "views.h"

#include <inttypes.h>

_Static_assert((int)QUERY_SPHERE == NPR_QUERY_SPHERE && (int)QUERY_FRUSTUM == NPR_QUERY_FRUSTUM,
               "kernels take the API's own values");

enum {
    POINTS = 1,
    DIRECTIONS = 2,
    CORNERS = 4,
    LIMITS = 8,
    K = 16,
    FRUSTA = 32,
    RADII = 64,
    HALF_EXTENTS = 128
};

static const char *const MEMBER_NAMES[] = {
    "points", "directions",         "min and max",          "a limit",
    "k",      "planes or a matrix", "the radius of a cast", "half extents"};

static const struct {
    const char *name;
    uint32_t needed, optional;
} KINDS[] = {
    [NPR_QUERY_SPHERE] = {"a sphere query", POINTS | LIMITS, 0},
    [NPR_QUERY_BOX] = {"a box query", CORNERS, 0},
    [NPR_QUERY_NEAREST] = {"a nearest query", POINTS | K, LIMITS},
    [NPR_QUERY_RAY] = {"a ray", POINTS | DIRECTIONS, LIMITS | RADII | HALF_EXTENTS},
    [NPR_QUERY_FIRST_HIT] = {"a ray", POINTS | DIRECTIONS, LIMITS | RADII | HALF_EXTENTS},
    [NPR_QUERY_FRUSTUM] = {"a frustum query", FRUSTA, 0},
};

/* The members in `implied` count as given where they are needed. */
static npr_status check_kind(Engine *engine, npr_query_kind kind, uint32_t given, uint32_t implied,
                             const Layout *set)
{
    if (kind < NPR_QUERY_SPHERE || kind > NPR_QUERY_FRUSTUM) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the kind %d is not an npr_query_kind", (int)kind);
    }
    const uint32_t missing = KINDS[kind].needed & ~(given | implied);
    const uint32_t spare = given & ~(KINDS[kind].needed | KINDS[kind].optional);
    if (missing || spare) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "%s %s %s", KINDS[kind].name,
                    missing ? "needs" : "does not take",
                    MEMBER_NAMES[lowest_bit(missing ? missing : spare)]);
    }
    if (given & RADII && given & HALF_EXTENTS)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "a cast takes a radius or half extents, not both");
    if (kind < NPR_QUERY_RAY || !npr_is_periodic(&set->space)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "%s makes no sense in a periodic world, which has no end: give the set no periods",
                KINDS[kind].name);
}

static npr_status check_frustum(Engine *engine, const Batch *batch, bool has_planes)
{
    const uint32_t planes = batch->spec.plane_count;
    if (batch->is_matrix && (has_planes || planes))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "a frustum takes planes or a matrix, but not both");
    if (has_planes && (planes < 1 || planes > NPR_MAX_PLANES)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "plane_count is %" PRIu32 ", not from 1 to %d",
                    planes, NPR_MAX_PLANES);
    }
    if ((unsigned)batch->depth <= NPR_DEPTH_ZERO_TO_ONE) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "the depth %d is not an npr_depth", (int)batch->depth);
}

static void complete_spec(Batch *batch, uint32_t given, const Layout *set, const PackedSpace *space)
{
    QuerySpec *spec = &batch->spec;
    const uint32_t dims = dims_of(batch->variant);
    if (spec->kind == QUERY_FIRST_HIT) spec->k = 1;
    if (batch->is_matrix) spec->plane_count = 6;
    spec->cast = given & RADII ? CAST_SPHERE : given & HALF_EXTENTS ? CAST_BOX : CAST_POINT;
    const bool has_box =
        spec->kind == QUERY_BOX || (spec->kind == QUERY_SPHERE && is_boxes(batch->variant));
    if (has_box && batch->variant == set->variant && npr_is_periodic(space)) batch->space = space;
    uint32_t numbers = spec->kind == QUERY_FRUSTUM ? spec->plane_count * (dims + 2) : 2 * dims + 2;
    if (batch->space && npr_is_skewed(space)) numbers += IMAGE_VECTORS * dims;
    if (spec->cast) numbers += dims;
    spec->stride = (uint32_t)(sizeof(QueryHead) + numbers * real_bytes(batch->variant));
    spec->slices = 1;
}

static npr_status check_variant(Engine *engine, const npr_queries *queries, const Layout *set,
                                KernelVariant *variant)
{
    if (queries->dims == 1 || queries->dims > 3 || (unsigned)queries->type > NPR_FLOAT64) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "queries.dims is not 2 or 3, or queries.type is not an npr_type");
    }
    if (queries->count > NPR_MAX_ENTITIES) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "queries.count is %" PRIu64 ", and a batch holds at most %" PRIu64,
                    queries->count, NPR_MAX_ENTITIES);
    }
    *variant = (set->variant & ~(VARIANT_3D | VARIANT_FLOAT64)) |
               (queries->dims == 2 ? 0 : VARIANT_3D) |
               (queries->type == NPR_FLOAT64 ? VARIANT_FLOAT64 : 0);
    if (*variant == set->variant || !set->count) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the queries are %" PRIu32 "D in float%zu, and the set is %" PRIu32 "D in float%zu",
                dims_of(*variant), 8 * real_bytes(*variant), dims_of(set->variant),
                8 * real_bytes(set->variant));
}

static npr_status resolve_numbers(Engine *engine, const npr_queries *queries, Batch *batch)
{
    const KernelVariant variant = batch->variant;
    if (queries->kind == NPR_QUERY_FRUSTUM) {
        Column columns[MAX_QUERY_NUMBERS];
        TRY(batch->is_matrix ? npr_resolve_view(engine, "queries.matrices", &queries->matrices, 16,
                                                real_bytes(variant), columns)
                             : npr_resolve_view(engine, "queries.planes", &queries->planes,
                                                queries->plane_count * (dims_of(variant) + 1),
                                                real_bytes(variant), columns));
        batch->first[0] = columns[0];
        return NPR_OK;
    }
    if (queries->kind == NPR_QUERY_BOX) {
        TRY(npr_resolve_point(engine, "queries.min", queries->min, variant, batch->first));
        return npr_resolve_point(engine, "queries.max", queries->max, variant, batch->second);
    }
    TRY(npr_resolve_point(engine, "queries.points", queries->points, variant, batch->first));
    if (is_ray(queries->kind))
        TRY(npr_resolve_point(engine, "queries.directions", queries->directions, variant,
                              batch->second));
    if (is_given(&queries->limits) || queries->one_limit)
        TRY(npr_resolve_view(engine, "queries.limits", &queries->limits, 1, real_bytes(variant),
                             &batch->limit));
    if (queries->one_limit) batch->limit.stride = 0;
    return NPR_OK;
}

static npr_status resolve_sizes(Engine *engine, const npr_queries *queries, Batch *batch)
{
    Column *sizes = batch->sizes;
    if (batch->spec.cast == CAST_BOX)
        return npr_resolve_point(engine, "queries.half_extents", queries->half_extents,
                                 batch->variant, sizes);
    TRY(npr_resolve_view(engine, "queries.radii", &queries->radii, 1, real_bytes(batch->variant),
                         sizes));
    if (queries->one_radius) sizes->stride = 0;
    sizes[1] = sizes[2] = sizes[0];
    return NPR_OK;
}

static npr_status resolve_labels(Engine *engine, const npr_queries *queries, Batch *batch)
{
    const char *const names[] = {"queries.masks", "queries.groups", "queries.excluded"};
    const npr_view *const views[] = {&queries->masks, &queries->groups, &queries->excluded};
    if (queries->exclude_self && is_given(&queries->excluded))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "queries: give excluded or exclude_self, not both");
    for (int k = 0; k < QUERY_LABELS; k++) {
        if (is_given(views[k]))
            TRY(npr_resolve_view(engine, names[k], views[k], 1, sizeof(uint32_t),
                                 &batch->labels[k]));
    }
    return NPR_OK;
}

static npr_status check_location(Engine *engine, Batch *batch)
{
    const bool on_device = batch->on_device = batch->first[0].buffer != NULL;
    if (any_elsewhere(batch->first, 3, on_device) || any_elsewhere(batch->second, 3, on_device) ||
        any_elsewhere(&batch->limit, 1, on_device) || any_elsewhere(batch->sizes, 3, on_device) ||
        any_elsewhere(batch->labels, QUERY_LABELS, on_device)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "queries: some views are in host memory and some on the device");
    }
    const char *refused = !is_on_device(engine)               ? "on the C path, queries"
                          : batch->spec.kind == QUERY_FRUSTUM ? "frusta"
                          : batch->space ? "in a periodic world, box queries and sphere queries of "
                                           "a set of boxes"
                                         : NULL;
    if (!on_device || !refused) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "%s must be in host memory, not in a buffer", refused);
}

npr_status npr_resolve_queries(Engine *engine, const npr_queries *queries, const Layout *set,
                               const PackedSpace *space, Batch *batch)
{
    const bool has_planes = is_given(&queries->planes);
    *batch = (Batch){.spec = {.kind = queries->kind,
                              .count = (uint32_t)queries->count,
                              .k = queries->k,
                              .plane_count = queries->plane_count},
                     .exclude_self = queries->exclude_self,
                     .is_matrix = is_given(&queries->matrices),
                     .column_major = queries->column_major,
                     .depth = queries->depth};
    const uint32_t given = (any_given(queries->points) ? POINTS : 0) |
                           (any_given(queries->directions) ? DIRECTIONS : 0) |
                           (any_given(queries->min) || any_given(queries->max) ? CORNERS : 0) |
                           (is_given(&queries->limits) ? LIMITS : 0) | (queries->k ? K : 0) |
                           (has_planes || batch->is_matrix ? FRUSTA : 0) |
                           (is_given(&queries->radii) || queries->one_radius ? RADII : 0) |
                           (any_given(queries->half_extents) ? HALF_EXTENTS : 0);
    TRY(check_kind(engine, queries->kind, given, queries->count ? 0 : ~(uint32_t)K, set));
    TRY(check_variant(engine, queries, set, &batch->variant));
    TRY(check_frustum(engine, batch, has_planes));
    batch->given_variant = batch->variant;
    complete_spec(batch, given, set, space);
    if (queries->count == 0) return NPR_OK;
    TRY(resolve_numbers(engine, queries, batch));
    if (batch->spec.cast) TRY(resolve_sizes(engine, queries, batch));
    TRY(resolve_labels(engine, queries, batch));
    return check_location(engine, batch);
}

/* For a zeroed column. To copy a whole one would stall on the stores that have just made it. */
static void point_column(Column *column, const void *value)
{
    column->first = value;
}

static bool is_set(const double *point, KernelVariant variant)
{
    return point[0] != 0 || point[1] != 0 || (dims_of(variant) == 3 && point[2] != 0);
}

npr_status npr_resolve_query(Engine *engine, const npr_query *query, const Layout *set,
                             const PackedSpace *space, Batch *batch)
{
    const bool is_box = query->kind == NPR_QUERY_BOX;
    *batch = (Batch){
        .spec = {.kind = query->kind, .count = 1, .k = query->k, .plane_count = query->plane_count},
        .variant = set->variant,
        .given_variant = VARIANT_FLOAT64,
        .is_matrix = query->matrix != NULL,
        .column_major = query->column_major,
        .depth = query->depth};
    const uint32_t given =
        (is_set(query->point, set->variant) ? POINTS : 0) |
        (is_set(query->direction, set->variant) ? DIRECTIONS : 0) |
        (is_set(query->min, set->variant) || is_set(query->max, set->variant) ? CORNERS : 0) |
        (query->limit ? LIMITS : 0) | (query->k ? K : 0) |
        (query->planes || query->matrix ? FRUSTA : 0) | (query->radius != 0 ? RADII : 0) |
        (is_set(query->half_extents, set->variant) ? HALF_EXTENTS : 0);
    TRY(check_kind(engine, query->kind, given, POINTS | DIRECTIONS | CORNERS, set));
    TRY(check_frustum(engine, batch, query->planes != NULL));
    complete_spec(batch, given, set, space);
    point_column(&batch->limit, query->limit);
    point_column(&batch->labels[QUERY_MASK], query->mask);
    point_column(&batch->labels[QUERY_GROUP], &query->group);
    point_column(&batch->labels[QUERY_EXCLUDED], query->excluded);
    for (int axis = 0; axis < 3; axis++) {
        point_column(&batch->first[axis], is_box ? &query->min[axis] : &query->point[axis]);
        point_column(&batch->second[axis], is_box ? &query->max[axis] : &query->direction[axis]);
        point_column(&batch->sizes[axis],
                     given & RADII ? &query->radius : &query->half_extents[axis]);
    }
    if (given & FRUSTA)
        point_column(&batch->first[0], query->matrix ? query->matrix : query->planes);
    return NPR_OK;
}

#include "world.h"

#include "base/numbers.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define MAX_CELLS (UINT32_C(1) << 24)
#define MAX_CUTOFF 0x1p62
#define RADIUS_ROUNDING 0x1p-22 /* Of two radii and their cutoff, in float32. */
#define LATTICE_NUMBERS 9

// NOLINTNEXTLINE(misc-redundant-expression)
_Static_assert(MAX_IMAGES == NPR_MAX_IMAGES, "kernels have the API's own limit");

static npr_status check_counts(Engine *engine, const npr_shapes *shapes, KernelVariant variant)
{
    const char *problem = NULL;
    if ((unsigned)shapes->images > NPR_IMAGES_ALL)
        problem = "shapes.images is not an npr_images";
    else if (!shapes->lattices != !shapes->lattice_count)
        problem = "shapes.lattices and lattice_count need each other";
    else if (shapes->lattice_count > MAX_CELLS)
        problem = "shapes.lattice_count is above 2^24";
    else if (shapes->count && shapes->lattice_count > 1 && !is_given(&shapes->groups))
        problem = "shapes.lattices has a cell for each group, and there are no shapes.groups";
    else if (!shapes->cutoffs != !shapes->type_count ||
             (shapes->count && !shapes->cutoffs == is_given(&shapes->types)))
        problem = "shapes.types, type_count and cutoffs need each other";
    else if (shapes->type_count > NPR_MAX_TYPES)
        problem = "shapes.type_count is above NPR_MAX_TYPES, which is 1024";
    else if (shapes->cutoffs && (is_boxes(variant) || is_given(&shapes->radii) || shapes->reach))
        problem = "shapes.cutoffs is for spheres, in place of their radii and their reach";
    return problem ? FAIL(engine, NPR_ERROR_ARGUMENT, "%s", problem) : NPR_OK;
}

/* The contents are lost. */
static npr_status resize(Engine *engine, HostArray *array, uint64_t bytes)
{
    if (bytes > array->room) {
        npr_release(engine, array->memory, array->room);
        *array = (HostArray){npr_allocate(engine, bytes), 0, 0};
        if (!array->memory) return NPR_ERROR_MEMORY;
        array->room = bytes;
    }
    array->bytes = bytes;
    return NPR_OK;
}

static bool holds(const HostArray *array, const void *values, uint64_t bytes)
{
    return array->bytes == bytes && (!bytes || memcmp(array->memory, values, (size_t)bytes) == 0);
}

static npr_status keep(Engine *engine, HostArray *array, const void *values, uint64_t bytes)
{
    TRY(resize(engine, array, bytes));
    if (bytes) memcpy(array->memory, values, (size_t)bytes);
    return NPR_OK;
}

static npr_status make_cells(Engine *engine, WorldTables *tables)
{
    static const double open[LATTICE_NUMBERS];
    const World world = tables->world;
    const uint32_t count = max_uint(world.cell_count, 1);
    const double *given = tables->lattices.memory;
    TRY(resize(engine, &tables->cells, (count + 1) * sizeof(Cell)));
    Cell *cells = tables->cells.memory;
    TRY(npr_resolve_cell(NULL, open, tables->variant, NPR_REACH_MAX, false, cells));
    for (size_t k = 0; k < count; k++) {
        char cause[256];
        if (npr_resolve_cell(message_of(engine), given + LATTICE_NUMBERS * k, tables->variant,
                             world.reach_is_max ? NPR_REACH_MAX : NPR_REACH_SUM, world.all_images,
                             &cells[k + 1]) == NPR_OK)
            continue;
        if (!world.cell_count) return NPR_ERROR_ARGUMENT;
        snprintf(cause, sizeof cause, "%.255s", engine->message.text);
        return FAIL(engine, NPR_ERROR_ARGUMENT, "%s, in the cell of group %zu", cause, k);
    }
    return NPR_OK;
}

/* Each radius starts as half of its type's longest cutoff, and shrinks for as long as every two
 * still add up to their cutoff. So a solvent stays small, however far it reaches to a colloid. */
static void shrink_radii(const double *cutoffs, size_t count, double least, double *radii)
{
    for (size_t a = 0; a < count; a++) {
        double needed = fmax(cutoffs[a * count + a], least) / 2;
        for (size_t b = 0; b < count; b++) {
            const double cutoff = fmax(cutoffs[a * count + b], least) * (1 + RADIUS_ROUNDING);
            if (b != a) needed = fmax(needed, cutoff - radii[b]);
        }
        radii[a] = fmin(radii[a], needed);
    }
}

/* As with radii, a cutoff has a least value, so that its square is a normal number. */
static npr_status make_cutoffs(Engine *engine, WorldTables *tables)
{
    const size_t count = tables->world.type_count;
    const double least = tables->variant & VARIANT_FLOAT64 ? 0x1p-449 : 0x1p-38;
    const double *given = tables->given_cutoffs.memory;
    double radii[NPR_MAX_TYPES];
    TRY(resize(engine, &tables->cutoffs, (count + 1) * count * real_bytes(tables->variant)));
    for (size_t a = 0; a < count; a++) {
        double longest = least;
        for (size_t b = 0; b < count; b++) {
            const double cutoff = given[a * count + b];
            if (!(cutoff >= 0 && cutoff <= MAX_CUTOFF))
                return FAIL(engine, NPR_ERROR_ARGUMENT,
                            "the cutoff of types %zu and %zu is %g, not in [0, 2^62]", a, b,
                            cutoff);
            if (b < a && cutoff != given[b * count + a])
                return FAIL(engine, NPR_ERROR_ARGUMENT,
                            "the cutoffs are not symmetric: types %zu and %zu have %.17g and %.17g",
                            b, a, given[b * count + a], cutoff);
            put_number(tables->cutoffs.memory, a * count + b, cutoff ? fmax(cutoff, least) : 0,
                       tables->variant);
            longest = fmax(cutoff, longest);
        }
        radii[a] = longest / 2;
    }
    shrink_radii(given, count, least, radii);
    for (size_t a = 0; a < count; a++)
        put_number(tables->cutoffs.memory, count * count + a, radii[a], tables->variant);
    return NPR_OK;
}

static npr_status send(Engine *engine, const HostArray *array, Buffer *buffer, Event *event)
{
    const Chain untimed = {.engine = engine};
    TRY(npr_buffer_reserve(engine, buffer, array->bytes, "the cells and cutoffs"));
    if (array->bytes) engine->runtime->write(&untimed, buffer, 0, array->bytes, array->memory);
    return engine->runtime->record(engine, event);
}

npr_status npr_take_world(Engine *engine, const npr_shapes *shapes, KernelVariant variant,
                          Event *event, WorldTables *tables)
{
    double edges[3][3] = {{0}};
    TRY(check_counts(engine, shapes, variant));
    TRY(npr_read_edges(message_of(engine), shapes, (int)dims_of(variant), edges));
    for (int k = 0; k < LATTICE_NUMBERS && shapes->lattices; k++) {
        if (edges[k / 3][k % 3] != 0)
            return FAIL(engine, NPR_ERROR_ARGUMENT,
                        "shapes: give lattices for the groups or one cell for all, but not both");
    }
    const World world = {shapes->lattice_count, shapes->type_count,
                         shapes->images == NPR_IMAGES_ALL, shapes->reach == NPR_REACH_MAX};
    const void *lattices = shapes->lattices ? (const void *)shapes->lattices : edges;
    const uint64_t lattice_bytes = max_uint(world.cell_count, 1) * sizeof edges;
    const uint64_t cutoff_bytes = sizeof(double) * world.type_count * world.type_count;
    if (tables->generation && tables->variant == variant &&
        memcmp(&tables->world, &world, sizeof world) == 0 &&
        holds(&tables->lattices, lattices, lattice_bytes) &&
        holds(&tables->given_cutoffs, shapes->cutoffs, cutoff_bytes))
        return NPR_OK;

    tables->generation = 0;
    tables->world = world;
    tables->variant = variant;
    TRY(engine->runtime->wait(engine, event, true));
    TRY(keep(engine, &tables->lattices, lattices, lattice_bytes));
    TRY(keep(engine, &tables->given_cutoffs, shapes->cutoffs, cutoff_bytes));
    TRY(make_cells(engine, tables));
    TRY(make_cutoffs(engine, tables));
    TRY(send(engine, &tables->cells, &tables->cell_buffer, event));
    TRY(send(engine, &tables->cutoffs, &tables->cutoff_buffer, event));
    tables->generation = ++engine->generations;
    return NPR_OK;
}

void npr_note_reach(WorldTables *tables, const Source *source)
{
    const Column *radii = &source->columns[dims_of(source->variant)];
    const double *cutoffs = tables->given_cutoffs.memory;
    const size_t cutoff_count = tables->given_cutoffs.bytes / sizeof *cutoffs;
    double least = cutoff_count ? INFINITY : 0;
    for (size_t k = 0; k < cutoff_count; k++) least = fmin(cutoffs[k], least);
    const bool has_one_radius = !is_boxes(source->variant) && radii->first && !radii->stride;
    if (has_one_radius && source->count && !source->on_device)
        least = number_at(radii, 0, source->variant) * (tables->world.reach_is_max ? 1 : 2);
    tables->least_reach = least;
}

/* A cell with n spheres has at least n * n * npr_least_images. The total is least when each n is
 * inversely proportional to its cell's images. */
double npr_least_candidates(const WorldTables *tables, uint32_t count)
{
    const Cell *cells = tables->cells.memory;
    double sum = 0;
    for (size_t k = 1; k <= max_uint(tables->world.cell_count, 1); k++) {
        const double images = npr_least_images(&cells[k], tables->variant, tables->least_reach);
        if (!(images > 0)) return 0;
        sum += 1 / images;
    }
    return (double)count * count / sum;
}

bool npr_same_world(const WorldTables *a, const WorldTables *b)
{
    return a->variant == b->variant && memcmp(&a->world, &b->world, sizeof a->world) == 0 &&
           holds(&a->cells, b->cells.memory, b->cells.bytes) &&
           holds(&a->cutoffs, b->cutoffs.memory, b->cutoffs.bytes);
}

void npr_release_world(Engine *engine, WorldTables *tables)
{
    if (!tables) return;
    npr_buffer_release(engine, &tables->cell_buffer);
    npr_buffer_release(engine, &tables->cutoff_buffer);
    engine->runtime->drain(engine);
    const HostArray arrays[] = {tables->lattices, tables->given_cutoffs, tables->cells,
                                tables->cutoffs};
    for (size_t k = 0; k < LENGTH(arrays); k++)
        npr_release(engine, arrays[k].memory, arrays[k].room);
    npr_release(engine, tables, sizeof *tables);
}

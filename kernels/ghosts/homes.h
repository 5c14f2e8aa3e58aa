/* Checking each entity, and wrapping it into its cell.
 *
 * The rule always sees the caller's own numbers, which an entity's home keeps. An index sees its
 * skin: the shape wrapped into the cell, and grown by the margin and by all that can round. A skin
 * serves for as long as the shape stays inside it. */
#ifndef NPR_HOMES_H
#define NPR_HOMES_H

#include "../verlet/skin.h"
#include "ghost_parameters.h"

#define WRAP_ROUNDING FOR_PRECISION(WRAP_ROUNDING_32, WRAP_ROUNDING_64)

typedef struct {
    Real at[COMPONENTS];
    int32_t shift[3]; /* To the place of its skin. */
    uint32_t label;   /* Its type, or the row that a query excludes. */
} Home;

typedef struct {
    Real at[COMPONENTS];
    uint32_t group, is_valid;
    uint32_t ticks[BOUNDS_WORDS]; /* Its bounds in the cell: see copies.h. */
} Skin;

typedef struct {
    World world;
    GLOBAL const Cell *cells;
    GLOBAL const Real *cutoffs;
} Tables;

#define TABLES_FROM_PARAMETERS ((Tables){world, cells, cutoffs})

FUNCTION GLOBAL const Cell *cell_for(Tables tables, uint32_t group)
{
    return tables.cells + 1 + (tables.world.cell_count ? group : 0);
}

FUNCTION InSpace space_in(GLOBAL const Cell *cell)
{
    return (InSpace)&cell->space;
}

/* The space in which the skins are searched. */
FUNCTION InSpace open_space(Tables tables)
{
    return tables.world.reach_is_max ? space_in(tables.cells) : 0;
}

FUNCTION Image image_at(InSpace space, const int32_t *shift)
{
    Image image;
    FOR_AXES (k) image.periods[k] = (Real)shift[k];
    place_image(space, &image);
    return image;
}

FUNCTION Shapes shifted(InSpace space, Shapes shape, const int32_t *shift)
{
    const Image image = image_at(space, shift);
    FOR_AXES (axis) move_shapes(&shape, axis, image.offset[axis]);
    return shape;
}

/* Where a shape's centre is along reduced edge k, in periods. */
FUNCTION Real fraction_of(InSpace space, const Shapes *shape, int k)
{
    Real centre[DIMS];
    FOR_AXES (axis)
        centre[axis] = (tamed(shape->at[axis]) + tamed(shape->at[MAX_CORNER(axis)])) * 0.5F;
    return dot_with(space->duals[k], centre);
}

/* The shift that takes a shape nearest to another, or to the origin if that is NULL. */
FUNCTION void find_shift(GLOBAL const Cell *cell, const Shapes *shape, const Shapes *to,
                         int32_t *shift)
{
    int64_t sums[3] = {0, 0, 0};
    FOR_AXES (k) {
        const Real apart =
            (to ? fraction_of(space_in(cell), to, k) : 0) - fraction_of(space_in(cell), shape, k);
        const int64_t steps = (int64_t)(apart + (apart < 0 ? -0.5F : 0.5F));
        FOR_AXES (edge) sums[edge] += steps * cell->basis[k][edge];
    }
    UNROLLED for (int edge = 0; edge < 3; edge++) shift[edge] = (int32_t)sums[edge];
}

FUNCTION Shapes grown(Shapes shape, Real distance)
{
    if (!BOXES) shape.at[RADIUS] += distance;
    FOR_AXES (axis) {
        if (!BOXES) continue;
        shape.at[axis] -= distance;
        shape.at[MAX_CORNER(axis)] += distance;
    }
    return shape;
}

/* The least skin of a shape. Under max(ra, rb), one radius must cover the rounding of both: see
 * proxy_radius. */
FUNCTION Shapes wrapped(Tables tables, GLOBAL const Cell *cell, Shapes shape, const int32_t *shift)
{
    const InSpace space = space_in(cell);
    if (!space->periodic) return shape;
    Real size = 0.5F * cell->span;
    FOR_AXES (axis) {
        size += magnitude((Real)shift[axis]) * cell->lengths[axis];
        if (has_axis(space->touched, axis))
            size += tamed(greater(-shape.at[axis], shape.at[MAX_CORNER(axis)]));
    }
    const Real slack = size * WRAP_ROUNDING;
    Real growth = slack;
    if (tables.world.reach_is_max) {
        /* The largest radius that does not cover this slack. Nearest images limit every radius. */
        Real uncovered = 32 * slack;
        if (!tables.world.all_images) uncovered = lesser(uncovered, 0.5F * cell->span);
        growth = shape.at[RADIUS] * 0.03125F + uncovered + 2 * slack;
    }
    return grown(shifted(space, shape, shift), growth);
}

FUNCTION bool has_too_many_images(InSpace space, const Shapes *shape)
{
    Real images = 1;
    FOR_AXES (k) {
        if (has_axis(space->periodic, k))
            images *= 1 + 2 * reach_along(space, shape, k) * space->inverse_widths[k];
    }
    return images > (Real)MAX_IMAGES;
}

/* One side's entities, by row. */
typedef struct {
    Side side;
    GLOBAL const Real *shapes;
    GLOBAL const uint32_t *labels;
    GLOBAL const Tag *tags;
    GLOBAL Home *homes;
    GLOBAL Skin *skins;
    GLOBAL Counters *counters;
} Entities;

FUNCTION bool skip_entity(const Entities *entities, uint32_t row, uint32_t fault)
{
    fetch_min(&entities->counters->faults[entities->side.set], row << 2 | fault);
    fetch_add(&entities->counters->skipped, 1);
    return false;
}

FUNCTION uint32_t label_at(const Entities *entities, uint32_t row)
{
    if (entities->labels) return entities->labels[row];
    return entities->side.excludes_self ? row : NO_ROW;
}

/* True if the entity is valid, and then its shape is canonical. Notes all else in the counters. */
FUNCTION bool admit_entity(Tables tables, const Entities *entities, uint32_t row, uint32_t group,
                           Shapes *shape)
{
    const World world = tables.world;
    const uint32_t type = label_at(entities, row);
    *shape = shape_at(entities->shapes, row);
    if ((world.cell_count && group >= world.cell_count) ||
        (world.type_count && type >= world.type_count))
        return skip_entity(entities, row, FAULT_LABEL);
    if (world.type_count)
        shape->at[RADIUS] = tables.cutoffs[world.type_count * world.type_count + type];
    const InSpace space = space_in(cell_for(tables, group));
    if (!is_valid(space, shape)) return skip_entity(entities, row, fault_of(shape, 0));
    make_canonical(shape, ALL_LANES);
    GLOBAL Overreach *overreach = &entities->counters->overreach[entities->side.set];
    if (!world.all_images) check_reach(overreach, space, shape, ALL_LANES, row);
    if (world.all_images && has_too_many_images(space, shape)) fetch_min(&overreach->row, row);
    return true;
}

FUNCTION void put_home(const Entities *entities, uint32_t row, const Shapes *shape,
                       const int32_t *shift)
{
    GLOBAL Home *home = &entities->homes[row];
    FOR_COMPONENTS (c) home->at[c] = shape->at[c] + 0; /* So that no vector has a negative zero. */
    UNROLLED for (int k = 0; k < 3; k++) home->shift[k] = shift[k];
    home->label = label_at(entities, row);
}

/* Gives the entity a home and a new skin. */
FUNCTION void wrap_entity(Tables tables, const Entities *entities, uint32_t row)
{
    GLOBAL Skin *skin = &entities->skins[row];
    Shapes shape;
    skin->group = tag_of(entities->tags, row).group;
    skin->is_valid = admit_entity(tables, entities, row, skin->group, &shape);
    if (!skin->is_valid) return;
    int32_t shift[3];
    find_shift(cell_for(tables, skin->group), &shape, 0, shift);
    put_home(entities, row, &shape, shift);
    shape = wrapped(tables, cell_for(tables, skin->group), shape, shift);
    if (entities->side.margin > 0)
        shape = with_skin(open_space(tables), shape, entities->side.margin);
    put_shape(skin->at, 0, &shape);
}

/* Gives the entity a home, and returns whether its old skin still serves. */
FUNCTION bool follow_entity(Tables tables, const Entities *entities, uint32_t row)
{
    GLOBAL const Skin *skin = &entities->skins[row];
    const uint32_t group = tag_of(entities->tags, row).group;
    Shapes shape;
    if (!admit_entity(tables, entities, row, group, &shape)) return !skin->is_valid;
    if (!skin->is_valid || skin->group != group) return false;
    const Shapes outer = shape_at(skin->at, 0);
    int32_t shift[3];
    find_shift(cell_for(tables, group), &shape, &outer, shift);
    put_home(entities, row, &shape, shift);
    shape = wrapped(tables, cell_for(tables, group), shape, shift);
    return is_inside(open_space(tables), &shape, &outer, entities->side.margin);
}

#endif

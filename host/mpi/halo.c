/* Ranks compare outlines in rounds. The first are those of their screens, and leave the entities
 * that are near another rank's. The next are tight around those, which are then tested one by one.
 * If too many pass, they are outlined again: one wide cell can cover another rank's whole cluster,
 * though few of its entities are near that. */
#include "halo.h"

/* Another rank's cell, or a periodic image of one. */
typedef struct {
    Box box;
    int rank;
    uint32_t standing;
} Visitor;

static bool any_images_meet(const WideSpace *space, const Box *a, const Box *b)
{
    FOR_AXES (axis) {
        const double width = space->widths[axis];
        if (!meet_on(a, b, axis, 0) && !meet_on(a, b, axis, width) && !meet_on(a, b, axis, -width))
            return false;
    }
    return true;
}

static npr_status route_cells(npr_mpi_context *context)
{
    Team *team = &context->team;
    const Outline *outline = &context->region.outline;
    const Cell *cells = outline->cells.items;
    const Box *hulls = context->region.hulls.items;
    for (int rank = 0; rank < team->size; rank++) {
        if (rank == team->rank || !any_images_meet(&context->space, &hulls[rank], &outline->hull))
            continue;
        for (uint32_t k = 0; k < outline->cells.count; k++)
            if (any_images_meet(&context->space, &hulls[rank], &cells[k].box))
                TRY(npr_mpi_route(team, &context->exchange, k, rank));
    }
    return NPR_OK;
}

static void pack_cells(void *user, const uint32_t *rows, size_t count, char *items)
{
    const npr_mpi_context *context = user;
    const Cell *cells = context->region.outline.cells.items;
    for (size_t k = 0; k < count; k++) ((Cell *)items)[k] = cells[rows[k]];
}

/* An image is three digits in base 3: the periods to move by on each axis, plus one. False if it
 * moves along an open axis. */
static bool move_to_image(const WideSpace *space, int image, Box *box)
{
    for (int axis = 0; axis < 3; axis++, image /= 3) {
        const int periods = image % 3 - 1;
        if (periods && space->widths[axis] == 0) return false;
        box->low[axis] += periods * space->widths[axis];
        box->high[axis] += periods * space->widths[axis];
    }
    return true;
}

static npr_status take_cells(void *user, Piece piece)
{
    npr_mpi_context *context = user;
    Team *team = &context->team;
    const Box *hull = &context->region.outline.hull;
    const Cell *cells = (const Cell *)piece.items;
    for (const Cell *cell = cells; cell < cells + piece.count; cell++) {
        for (int image = 0; image < 27; image++) {
            Box box = cell->box;
            if (!move_to_image(&context->space, image, &box) || !meet(hull, &box)) continue;
            Visitor *visitor = npr_mpi_append(team, &context->region.visitors, 1, sizeof *visitor);
            if (!visitor) return NPR_ERROR_MEMORY;
            *visitor =
                (Visitor){box, piece.from, standing_of(team, piece.from, class_of_cell(cell))};
        }
    }
    return NPR_OK;
}

/* Of items that start with a box. */
static npr_status update_with_boxes(npr_set *set, const Array *array, size_t item_bytes)
{
    const npr_shapes boxes = {.size = sizeof boxes,
                              .count = array->count,
                              .type = NPR_FLOAT64,
                              .min = {{array->items, item_bytes, offsetof(Box, low), NULL}},
                              .max = {{array->items, item_bytes, offsetof(Box, high), NULL}}};
    return npr_set_update(set, &boxes);
}

/* A list for each cell of the visitors that it meets, with those of one rank together. */
static npr_status match_cells(npr_mpi_context *context, npr_result *lists)
{
    const Matcher *matcher = &context->cells;
    const npr_request request = {.size = sizeof request,
                                 .against = matcher->second,
                                 .lists = NPR_LISTS_FULL,
                                 .sorted = true};
    TRY(update_with_boxes(matcher->first, &context->region.outline.cells, sizeof(Cell)));
    TRY(update_with_boxes(matcher->second, &context->region.visitors, sizeof(Visitor)));
    return npr_search_run(matcher->search, matcher->first, &request, lists);
}

/* For each cell, the box around its visitors. On a flat face, it rules out most entities. */
static const Box *watch_boxes(npr_mpi_context *context, const npr_result *lists)
{
    const size_t count = context->region.outline.cells.count;
    const Visitor *visitors = context->region.visitors.items;
    Box *watches = refill(&context->team, &context->region.watches, count, sizeof *watches);
    for (size_t cell = 0; watches && cell < count; cell++) {
        watches[cell] = EMPTY_BOX;
        for (uint64_t k = lists->offsets[cell]; k < lists->offsets[cell + 1]; k++)
            enclose(&watches[cell], &visitors[lists->neighbours[k]].box);
    }
    return watches;
}

/* An entity that is sent, or is on the border, stays among the outlined. */
static npr_status route_entity(npr_mpi_context *context, const npr_result *lists, uint32_t cell,
                               uint32_t row, const Box *extent)
{
    Team *team = &context->team;
    const Visitor *visitors = context->region.visitors.items;
    const uint32_t standing = standing_of(
        team, team->rank, class_of_cell((const Cell *)context->region.outline.cells.items + cell));
    bool is_on_border = false;
    int last_sent_to = team->rank;
    for (uint64_t k = lists->offsets[cell]; k < lists->offsets[cell + 1]; k++) {
        const Visitor *visitor = &visitors[lists->neighbours[k]];
        if (visitor->standing > standing) {
            is_on_border = is_on_border || meet(extent, &visitor->box);
        } else if (visitor->rank != last_sent_to && meet(extent, &visitor->box)) {
            TRY(npr_mpi_route(team, &context->exchange, row, visitor->rank));
            last_sent_to = visitor->rank;
        }
    }
    Array *outlined = &context->region.outlined;
    if (is_on_border || last_sent_to != team->rank)
        ((uint32_t *)outlined->items)[outlined->count++] = row;
    return is_on_border ? append_row(team, &context->region.border, row) : NPR_OK;
}

static npr_status route_entities(npr_mpi_context *context)
{
    const size_t outlined = context->region.outlined.count;
    context->region.outlined.count = 0;
    if (context->region.visitors.count == 0) return NPR_OK;
    npr_result lists = {.size = sizeof lists};
    TRY(relay(&context->team, context->helper, match_cells(context, &lists)));
    const Box *watches = watch_boxes(context, &lists);
    if (!watches) return NPR_ERROR_MEMORY;
    uint32_t *cell_of_row = context->region.outline.cell_of_row.items;
    uint32_t *rows = context->region.outlined.items;
    size_t count = 0;
    for (size_t k = 0; k < outlined; k++) { /* Keeps the visited ones. */
        const uint32_t cell = cell_of_row[count] = cell_of_row[k];
        rows[count] = rows[k];
        count += lists.offsets[cell] != lists.offsets[cell + 1];
    }
    Extents extents;
    for (size_t first = 0; first < count; first += BLOCK) {
        npr_mpi_measure(&context->table, &context->space, rows, first, count, &extents);
        size_t watched[BLOCK];
        size_t watched_count = 0;
        for (size_t k = 0; k < extents.count; k++) {
            const Box extent = extent_in(&extents, k);
            watched[watched_count] = k;
            watched_count += meet(&extent, &watches[cell_of_row[first + k]]);
        }
        for (const size_t *k = watched; k < watched + watched_count; k++) {
            const Box extent = extent_in(&extents, *k);
            TRY(route_entity(context, &lists, cell_of_row[first + *k], rows[first + *k], &extent));
        }
    }
    return NPR_OK;
}

/* Collective. All ranks learn each other's hulls, and those whose hulls meet swap the cells in
 * question, which become visitors. */
static npr_status swap_outlines(npr_mpi_context *context, npr_status status)
{
    Team *team = &context->team;
    const Box hull = status == NPR_OK ? context->region.outline.hull : EMPTY_BOX;
    MPI_Allgather(&hull, sizeof hull, MPI_BYTE, context->region.hulls.items, sizeof hull, MPI_BYTE,
                  team->comm);
    context->region.visitors.count = 0;
    if (status == NPR_OK) status = route_cells(context);
    const Cargo cells = {sizeof(Cell), pack_cells, take_cells, context};
    return npr_mpi_exchange(team, &context->exchange, cells, status);
}

static npr_status outline_roughly(npr_mpi_context *context)
{
    Team *team = &context->team;
    Array *misfits = &context->region.outlined;
    TRY(npr_mpi_fill_screen(team, &context->table, &context->space, &context->region.screen,
                            misfits));
    TRY(npr_mpi_outline(team, &context->table, &context->space, misfits, &context->region.outline));
    return npr_mpi_outline_screen(team, &context->region.screen, &context->region.outline);
}

static npr_status keep_the_near(npr_mpi_context *context)
{
    Screen *screen = &context->region.screen;
    const Visitor *visitors = context->region.visitors.items;
    for (size_t k = 0; k < context->region.visitors.count; k++)
        npr_mpi_open_screen(screen, &visitors[k].box);
    return npr_mpi_sift(&context->team, screen, &context->region.outlined);
}

/* Collective. Replaces the routes and the border. */
static npr_status compare_tightly(npr_mpi_context *context, npr_status status)
{
    context->region.border.count = context->exchange.routes.count = 0;
    if (status == NPR_OK) {
        status = npr_mpi_outline(&context->team, &context->table, &context->space,
                                 &context->region.outlined, &context->region.outline);
    }
    TRY(swap_outlines(context, status));
    return route_entities(context);
}

/* Collective. Whether some rank has kept more than two layers around a cube of its entities would
 * hold, and some rank's outline would now be of far fewer than `before`. */
static bool is_worth_another_round(const npr_mpi_context *context, size_t before)
{
    const size_t kept = context->region.outlined.count;
    const double dims = dims_of(context->table.form.variant);
    const double layer = 2 * dims * pow(context->table.count, 1 - 1 / dims);
    int anywhere[2] = {(double)kept > 2 * layer, kept < before / 2};
    MPI_Allreduce(MPI_IN_PLACE, anywhere, 2, MPI_INT, MPI_LOR, context->team.comm);
    return anywhere[0] && anywhere[1];
}

npr_status npr_mpi_route_halo(npr_mpi_context *context)
{
    enum { MOST_ROUNDS = 4 };
    context->region.border.count = 0;
    if (context->team.size == 1) return NPR_OK;
    npr_status status = swap_outlines(context, outline_roughly(context));
    if (status == NPR_OK) status = keep_the_near(context);
    for (int round = 1;; round++) {
        const size_t before = context->region.outlined.count;
        status = compare_tightly(context, status);
        if (round == MOST_ROUNDS || !is_worth_another_round(context, before)) return status;
    }
}

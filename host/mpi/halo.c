/* Ranks exchange box covers in rounds, each of which narrows down the entities near another rank.
 * The first cover is coarse, and comes from the occupancy grid. The next is tight around the
 * entities that are left, which are then tested one by one against the other ranks' cells. If too
 * many pass, those are covered again: one wide cell can contain another rank's whole cluster,
 * though few of its own entities are near that. */
#include "halo.h"

/* Another rank's cell, or a periodic image of one. */
typedef struct {
    Box box;
    int rank;
    uint32_t priority;
} RemoteCell;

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
    Communicator *comm = &context->comm;
    const BoxCover *cover = &context->region.cover;
    const Cell *cells = cover->cells.items;
    const Box *rank_bounds = context->region.rank_bounds.items;
    for (int rank = 0; rank < comm->size; rank++) {
        if (rank == comm->rank ||
            !any_images_meet(&context->space, &rank_bounds[rank], &cover->bounds))
            continue;
        for (uint32_t k = 0; k < cover->cells.count; k++)
            if (any_images_meet(&context->space, &rank_bounds[rank], &cells[k].box))
                TRY(npr_mpi_route(comm, &context->exchange, k, rank));
    }
    return NPR_OK;
}

static void pack_cells(void *user, const uint32_t *rows, size_t count, char *items)
{
    const npr_mpi_context *context = user;
    const Cell *cells = context->region.cover.cells.items;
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

static npr_status unpack_cells(void *user, Piece piece)
{
    npr_mpi_context *context = user;
    Communicator *comm = &context->comm;
    const Box *bounds = &context->region.cover.bounds;
    const Cell *cells = (const Cell *)piece.items;
    for (const Cell *cell = cells; cell < cells + piece.count; cell++) {
        for (int image = 0; image < 27; image++) {
            Box box = cell->box;
            if (!move_to_image(&context->space, image, &box) || !meet(bounds, &box)) continue;
            RemoteCell *remote =
                npr_mpi_append(comm, &context->region.remote_cells, 1, sizeof *remote);
            if (!remote) return NPR_ERROR_MEMORY;
            *remote =
                (RemoteCell){box, piece.from, priority_of(comm, piece.from, class_of_cell(cell))};
        }
    }
    return NPR_OK;
}

/* Fills a set from an array of structs that start with a Box. */
static npr_status update_with_boxes(npr_set *set, const Array *array, size_t item_bytes)
{
    const npr_shapes boxes = {.size = sizeof boxes,
                              .count = array->count,
                              .type = NPR_FLOAT64,
                              .min = {{array->items, item_bytes, offsetof(Box, low), NULL}},
                              .max = {{array->items, item_bytes, offsetof(Box, high), NULL}}};
    return npr_set_update(set, &boxes);
}

/* For each own cell, a list of the remote cells that it meets, with those of one rank together. */
static npr_status match_cells(npr_mpi_context *context, npr_result *lists)
{
    const TwoSetSearch *two_sets = &context->cells;
    const npr_request request = {.size = sizeof request,
                                 .against = two_sets->second,
                                 .lists = NPR_LISTS_FULL,
                                 .sorted = true};
    TRY(update_with_boxes(two_sets->first, &context->region.cover.cells, sizeof(Cell)));
    TRY(update_with_boxes(two_sets->second, &context->region.remote_cells, sizeof(RemoteCell)));
    return npr_search_run(two_sets->search, two_sets->first, &request, lists);
}

/* For each own cell, the box around the remote cells that it meets. Where two ranks share a flat
 * face, one test against it rules out most entities. */
static const Box *bound_remote_cells(npr_mpi_context *context, const npr_result *lists)
{
    const size_t count = context->region.cover.cells.count;
    const RemoteCell *remote_cells = context->region.remote_cells.items;
    Box *remote_bounds =
        refill(&context->comm, &context->region.remote_bounds, count, sizeof *remote_bounds);
    for (size_t cell = 0; remote_bounds && cell < count; cell++) {
        remote_bounds[cell] = EMPTY_BOX;
        for (uint64_t k = lists->offsets[cell]; k < lists->offsets[cell + 1]; k++)
            enclose(&remote_bounds[cell], &remote_cells[lists->neighbours[k]].box);
    }
    return remote_bounds;
}

/* Routes an entity to the ranks of lower priority that it may touch, and adds it to the border if
 * it may touch one of higher priority. In either case the next round covers it again. */
static npr_status route_entity(npr_mpi_context *context, const npr_result *lists, uint32_t cell,
                               uint32_t row, const Box *extent)
{
    Communicator *comm = &context->comm;
    const RemoteCell *remote_cells = context->region.remote_cells.items;
    const uint32_t priority = priority_of(
        comm, comm->rank, class_of_cell((const Cell *)context->region.cover.cells.items + cell));
    bool is_on_border = false;
    int last_sent_to = comm->rank;
    for (uint64_t k = lists->offsets[cell]; k < lists->offsets[cell + 1]; k++) {
        const RemoteCell *remote = &remote_cells[lists->neighbours[k]];
        if (remote->priority > priority) {
            is_on_border = is_on_border || meet(extent, &remote->box);
        } else if (remote->rank != last_sent_to && meet(extent, &remote->box)) {
            TRY(npr_mpi_route(comm, &context->exchange, row, remote->rank));
            last_sent_to = remote->rank;
        }
    }
    Array *covered = &context->region.covered;
    if (is_on_border || last_sent_to != comm->rank)
        ((uint32_t *)covered->items)[covered->count++] = row;
    return is_on_border ? append_row(comm, &context->region.border, row) : NPR_OK;
}

static npr_status route_entities(npr_mpi_context *context)
{
    const size_t covered = context->region.covered.count;
    context->region.covered.count = 0;
    if (context->region.remote_cells.count == 0) return NPR_OK;
    npr_result lists = {.size = sizeof lists};
    TRY(relay(&context->comm, context->helper, match_cells(context, &lists)));
    const Box *remote_bounds = bound_remote_cells(context, &lists);
    if (!remote_bounds) return NPR_ERROR_MEMORY;
    uint32_t *cell_of_row = context->region.cover.cell_of_row.items;
    uint32_t *rows = context->region.covered.items;
    size_t count = 0;
    for (size_t k = 0; k < covered; k++) { /* Keeps the rows whose cell meets a remote one. */
        const uint32_t cell = cell_of_row[count] = cell_of_row[k];
        rows[count] = rows[k];
        count += lists.offsets[cell] != lists.offsets[cell + 1];
    }
    Extents extents;
    for (size_t first = 0; first < count; first += BLOCK) {
        npr_mpi_measure(&context->table, &context->space, rows, first, count, &extents);
        size_t near[BLOCK];
        size_t near_count = 0;
        for (size_t k = 0; k < extents.count; k++) {
            const Box extent = extent_in(&extents, k);
            near[near_count] = k;
            near_count += meet(&extent, &remote_bounds[cell_of_row[first + k]]);
        }
        for (const size_t *k = near; k < near + near_count; k++) {
            const Box extent = extent_in(&extents, *k);
            TRY(route_entity(context, &lists, cell_of_row[first + *k], rows[first + *k], &extent));
        }
    }
    return NPR_OK;
}

/* Collective. All ranks gather each other's bounds. Each then sends another the cells that meet
 * that rank's bounds, and keeps those that it receives as remote cells. */
static npr_status exchange_covers(npr_mpi_context *context, npr_status status)
{
    Communicator *comm = &context->comm;
    const Box bounds = status == NPR_OK ? context->region.cover.bounds : EMPTY_BOX;
    MPI_Allgather(&bounds, sizeof bounds, MPI_BYTE, context->region.rank_bounds.items,
                  sizeof bounds, MPI_BYTE, comm->handle);
    context->region.remote_cells.count = 0;
    if (status == NPR_OK) status = route_cells(context);
    const Payload cells = {sizeof(Cell), pack_cells, unpack_cells, context};
    return npr_mpi_exchange(comm, &context->exchange, cells, status);
}

static npr_status cover_coarsely(npr_mpi_context *context)
{
    Communicator *comm = &context->comm;
    Array *outliers = &context->region.covered;
    TRY(npr_mpi_fill_occupancy(comm, &context->table, &context->space, &context->region.grid,
                               outliers));
    TRY(npr_mpi_cover_rows(comm, &context->table, &context->space, outliers,
                           &context->region.cover));
    return npr_mpi_cover_occupied(comm, &context->region.grid, &context->region.cover);
}

static npr_status cull_interior(npr_mpi_context *context)
{
    Occupancy *grid = &context->region.grid;
    const RemoteCell *remote_cells = context->region.remote_cells.items;
    for (size_t k = 0; k < context->region.remote_cells.count; k++)
        npr_mpi_mark_near(grid, &remote_cells[k].box);
    return npr_mpi_select_near(&context->comm, grid, &context->region.covered);
}

/* Collective. Replaces the routes and the border. */
static npr_status refine_halo(npr_mpi_context *context, npr_status status)
{
    context->region.border.count = context->exchange.routes.count = 0;
    if (status == NPR_OK) {
        status = npr_mpi_cover_rows(&context->comm, &context->table, &context->space,
                                    &context->region.covered, &context->region.cover);
    }
    TRY(exchange_covers(context, status));
    return route_entities(context);
}

/* Collective. True if some rank has kept too many entities, which is over twice the surface layer
 * of a cube of its entities, and some rank has kept under half of `before`, so its cover would
 * shrink. */
static bool is_worth_another_round(const npr_mpi_context *context, size_t before)
{
    const size_t kept = context->region.covered.count;
    const double dims = dims_of(context->table.schema.variant);
    const double layer = 2 * dims * pow(context->table.count, 1 - 1 / dims);
    int anywhere[2] = {(double)kept > 2 * layer, kept < before / 2};
    MPI_Allreduce(MPI_IN_PLACE, anywhere, 2, MPI_INT, MPI_LOR, context->comm.handle);
    return anywhere[0] && anywhere[1];
}

npr_status npr_mpi_route_halo(npr_mpi_context *context)
{
    enum { MOST_ROUNDS = 4 };
    context->region.border.count = 0;
    if (context->comm.size == 1) return NPR_OK;
    npr_status status = exchange_covers(context, cover_coarsely(context));
    if (status == NPR_OK) status = cull_interior(context);
    for (int round = 1;; round++) {
        const size_t before = context->region.covered.count;
        status = refine_halo(context, status);
        if (round == MOST_ROUNDS || !is_worth_another_round(context, before)) return status;
    }
}

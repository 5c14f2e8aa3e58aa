/* What a set tells of its index. These calls wait for the device. */
#include "base/sized_structs.h"
#include "capture.h"
#include "pipeline/indexing.h"

#include <inttypes.h>

static npr_status read_now(npr_set *set, const Buffer *from, uint64_t offset, uint64_t bytes,
                           void *to)
{
    Engine *engine = set->engine;
    engine->runtime->read(&(Chain){.engine = engine}, from, offset, bytes, to);
    TRY(engine->runtime->record(engine, &set->index.event));
    return engine->runtime->wait(engine, &set->index.event, true);
}

npr_status npr_set_order(npr_set *set, uint32_t *rows)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = set->engine;
    TRY(refuse_to_wait_in_capture(engine));
    TRY(npr_ready_set(set));
    if (count_of(&set->index) == 0) return NPR_OK;
    if (!rows) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the rows");
    const Buffer *list = NULL;
    TRY(npr_list_rows(engine, &set->index, &list));
    return read_now(set, list, 0, count_of(&set->index) * sizeof *rows, rows);
}

static npr_status read_cell_start(npr_set *set, uint64_t key, uint32_t *start)
{
    return read_now(set, &set->index.arrays[ARRAY_CELLS], key * sizeof *start, sizeof *start,
                    start);
}

npr_status npr_set_grid(npr_set *set, uint32_t index, npr_grid_info *info)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = set->engine;
    TRY(npr_check_struct(message_of(engine), GRID_INFO, info));
    TRY(refuse_to_wait_in_capture(engine));
    TRY(npr_ready_set(set));
    Plan plan;
    TRY(read_now(set, &set->index.arrays[ARRAY_PLAN], 0, sizeof plan, &plan));
    if (index >= plan.level_count || set->index.layout.method == NPR_METHOD_BRUTE)
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "the set has no grid %" PRIu32, index);

    const Level *level = &plan.levels[index];
    Range positions;
    TRY(read_cell_start(set, level->first_key, &positions.begin));
    TRY(read_cell_start(set, level->first_key + level->key_mask + 1, &positions.end));
    npr_grid_info grid = {.entities = positions.end - positions.begin,
                          .largest_size = level->ceiling};
    for (uint32_t axis = 0; axis < dims_of(set->index.layout.variant); axis++)
        grid.cell_size[axis] = 1 / level->cells_per_unit[axis];
    npr_write_struct(GRID_INFO, &grid, info);
    return NPR_OK;
}

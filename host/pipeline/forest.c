#include "forest.h"

#include "base/numbers.h"
#include "bvh.h"
#include "indexing.h"
#include "runtime/memory.h"
#include "upload.h"

#define GROWTH 8
#define BASE_SHARE 4 /* The last level has room for one in this many rows. */

static uint32_t most_edited(const Forest *forest)
{
    return forest->count ? forest->rooms[forest->count - 1] : 0;
}

npr_status npr_reserve_bvh_of_rows(Engine *engine, Index *bvh, KernelVariant variant, uint32_t room)
{
    bvh->layout =
        npr_lay_out_for_queries(&(Source){.count = room, .variant = variant}, &engine->tuning);
    const npr_status status = npr_reserve_index(engine, bvh);
    bvh->layout.count = 0;
    return status;
}

/* Outlined, to be off a single query's stack before the build. */
OUTLINED void lay_out_rows(const Engine *engine, Index *bvh, uint32_t count, const Source *table)
{
    Source part = *table;
    part.count = count;
    bvh->layout = npr_lay_out_for_queries(&part, &engine->tuning);
    bvh->layout.bvh.has_rows = true;
    bvh->layout.sorts_exclusions = false; /* It borrows them from the table. */
    lend_labels(bvh, table);
}

void npr_build_bvh_of_rows(Engine *engine, Index *bvh, uint32_t count, const Source *table)
{
    lay_out_rows(engine, bvh, count, table);
    const KernelInput shapes = npr_shapes_in_place(table);
    /* Untimed, since a small build takes less time than reading the clock for each step. */
    npr_build_bvh(&(Chain){.engine = engine, .variant = table->variant}, bvh, &shapes);
}

npr_status npr_reserve_forest(Engine *engine, Forest *forest, KernelVariant variant, uint32_t rows)
{
    const uint32_t most = (uint32_t)larger(rows / BASE_SHARE, LEAF_SIZE);
    uint32_t count = 0;
    forest->count = 0;
    for (uint64_t room = LEAF_SIZE; count == 0 || forest->rooms[count - 1] < most; room *= GROWTH) {
        forest->rooms[count] = (uint32_t)smaller(room, most);
        TRY(npr_reserve_bvh_of_rows(engine, &forest->bvhs[count], variant, forest->rooms[count]));
        count++;
    }
    if (forest->waiting.bytes < most * sizeof(uint32_t))
        TRY(npr_buffer_resize(engine, &forest->waiting, most * sizeof(uint32_t), MEMORY_WORKING));
    forest->count = count;
    return NPR_OK;
}

void npr_clear_forest(Forest *forest, uint8_t *locations, uint32_t rows)
{
    for (uint32_t row = 0; row < rows; row++)
        locations[row] = locations[row] == IN_NONE ? IN_NONE : IN_BASE;
    for (uint32_t k = 0; k < forest->count; k++) forest->bvhs[k].layout.count = 0;
    forest->waiting_count = forest->edited_count = 0;
}

bool npr_note_edit(Forest *forest, uint8_t *location, uint32_t row, bool is_removed)
{
    const uint8_t before = *location;
    *location = is_removed ? IN_NONE : IN_WAITING;
    if (before == IN_WAITING) return true;
    const bool is_first_edit = before == IN_BASE || before == IN_NONE;
    if (forest->edited_count + is_first_edit > most_edited(forest) ||
        forest->waiting_count >= most_edited(forest))
        return false;
    forest->edited_count += is_first_edit;
    if (!is_removed) ((uint32_t *)forest->waiting.host)[forest->waiting_count++] = row;
    return true;
}

/* The rows of a level that is being built. */
typedef struct {
    Item *items;
    uint32_t count;
    uint8_t location;
} NewLevel;

static void take_in(NewLevel *level, uint8_t *locations, const uint32_t *rows, uint32_t count,
                    uint8_t from)
{
    for (uint32_t k = 0; k < count; k++) {
        if (locations[rows[k]] != from) continue;
        locations[rows[k]] = level->location;
        level->items[level->count++].row = rows[k];
    }
}

void npr_fold_forest(Engine *engine, Forest *forest, uint8_t *locations, const Source *source)
{
    /* The last level has room for every edited row. */
    uint32_t target = 0;
    for (uint64_t total = forest->waiting_count; target + 1 < forest->count; target++) {
        total += count_of(&forest->bvhs[target]);
        if (total <= forest->rooms[target]) break;
    }
    Index *bvh = &forest->bvhs[target];
    NewLevel level = {bvh->arrays[ARRAY_SPARE].host, 0, (uint8_t)(target + 1)};
    for (uint32_t k = target + 1; k-- > 0;) {
        Index *lower = &forest->bvhs[k];
        take_in(&level, locations, lower->arrays[ARRAY_ITEMS].host, count_of(lower),
                (uint8_t)(k + 1));
        lower->layout.count = 0;
    }
    take_in(&level, locations, forest->waiting.host, forest->waiting_count, IN_WAITING);
    forest->waiting_count = 0;
    if (level.count) npr_build_bvh_of_rows(engine, bvh, level.count, source);
}

void npr_release_forest(Engine *engine, Forest *forest)
{
    for (int k = 0; k < MAX_FOREST_LEVELS; k++) npr_release_index(engine, &forest->bvhs[k]);
    npr_buffer_release(engine, &forest->waiting);
}

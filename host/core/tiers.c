#include "tiers.h"

#include "memory.h"
#include "numbers.h"
#include "workspace.h"

#define GROWTH 8
#define BASE_SHARE 4 /* The last tier has room for one in this many rows. */

static uint32_t most_strays(const Tiers *tiers)
{
    return tiers->count ? tiers->rooms[tiers->count - 1] : 0;
}

npr_status npr_reserve_tiers(Engine *engine, Tiers *tiers, Form form, uint32_t rows)
{
    const uint32_t most = (uint32_t)larger(rows / BASE_SHARE, LEAF_SIZE);
    uint32_t count = 0;
    tiers->count = 0;
    for (uint64_t room = LEAF_SIZE; count == 0 || tiers->rooms[count - 1] < most; room *= GROWTH) {
        Workspace *tree = &tiers->trees[count];
        tiers->rooms[count] = (uint32_t)smaller(room, most);
        tree->layout = npr_lay_out_tree(&(Source){.count = tiers->rooms[count++], .form = form},
                                        &engine->tuning);
        TRY(npr_reserve_workspace(engine, tree));
        tree->layout.frame.count = 0;
    }
    if (tiers->waiting.bytes < most * sizeof(uint32_t))
        TRY(npr_buffer_resize(engine, &tiers->waiting, most * sizeof(uint32_t), MEMORY_WORKING));
    tiers->count = count;
    return NPR_OK;
}

void npr_clear_tiers(Tiers *tiers, uint8_t *homes, uint32_t rows)
{
    for (uint32_t row = 0; row < rows; row++)
        homes[row] = homes[row] == HOME_NONE ? HOME_NONE : HOME_BASE;
    for (uint32_t k = 0; k < tiers->count; k++) tiers->trees[k].layout.frame.count = 0;
    tiers->waiting_count = tiers->strays = 0;
}

bool npr_note_edit(Tiers *tiers, uint8_t *home, uint32_t row, bool is_removed)
{
    const uint8_t before = *home;
    *home = is_removed ? HOME_NONE : HOME_WAITING;
    if (before == HOME_WAITING) return true;
    const bool strays = before == HOME_BASE || before == HOME_NONE;
    if (tiers->strays + strays > most_strays(tiers) || tiers->waiting_count >= most_strays(tiers))
        return false;
    tiers->strays += strays;
    if (!is_removed) ((uint32_t *)tiers->waiting.host)[tiers->waiting_count++] = row;
    return true;
}

/* The rows of a tier in the making. */
typedef struct {
    Item *items;
    uint32_t count;
    uint8_t home;
} Intake;

static void take_in(Intake *intake, uint8_t *homes, const uint32_t *rows, uint32_t count,
                    uint8_t from)
{
    for (uint32_t k = 0; k < count; k++) {
        if (homes[rows[k]] != from) continue;
        homes[rows[k]] = intake->home;
        intake->items[intake->count++].row = rows[k];
    }
}

void npr_fold_tiers(Engine *engine, Tiers *tiers, uint8_t *homes, const Source *source,
                    const Buffer *tags)
{
    /* The last tier has room for every stray. */
    uint32_t target = 0;
    for (uint64_t total = tiers->waiting_count; target + 1 < tiers->count; target++) {
        total += count_of(&tiers->trees[target]);
        if (total <= tiers->rooms[target]) break;
    }
    Workspace *tree = &tiers->trees[target];
    Intake intake = {tree->arrays[ARRAY_SPARE].host, 0, (uint8_t)(target + 1)};
    for (uint32_t k = target + 1; k-- > 0;) {
        Workspace *lower = &tiers->trees[k];
        take_in(&intake, homes, lower->arrays[ARRAY_ITEMS].host, count_of(lower), (uint8_t)(k + 1));
        lower->layout.frame.count = 0;
    }
    take_in(&intake, homes, tiers->waiting.host, tiers->waiting_count, HOME_WAITING);
    tiers->waiting_count = 0;
    if (intake.count == 0) return;

    Source part = *source;
    part.count = intake.count;
    tree->layout = npr_lay_out_tree(&part, &engine->tuning);
    tree->layout.tree.has_rows = true;
    /* Borrowed, and of no size, so that nothing frees or counts it. */
    tree->arrays[ARRAY_TAGS].host = tags->host;
    engine->backend->build_tier(engine, tree, source->columns);
}

void npr_release_tiers(Engine *engine, Tiers *tiers)
{
    for (int k = 0; k < MAX_TIERS; k++) npr_release_workspace(engine, &tiers->trees[k]);
    npr_buffer_release(engine, &tiers->waiting);
}

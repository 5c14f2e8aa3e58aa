#include "set.h"

#include "base/lattice.h"
#include "indexing.h"
#include "method.h"
#include "verlet.h"

/* A set keeps its index for pairs through a few frames without any, as physics may skip some. */
void npr_note_update(npr_set *set)
{
    enum { QUERY_FRAMES = 8 };
    if (set->was_paired)
        set->query_frames_left = QUERY_FRAMES;
    else if (set->was_queried && set->query_frames_left)
        set->query_frames_left--;
    if (set->was_queried || set->was_paired) set->is_for_queries = set->query_frames_left == 0;
    set->was_queried = set->was_paired = false;
}

/* A set that only answers queries needs no other index than their BVH. One with a margin cannot
 * fall back on a BVH, so it keeps to one from its first wasteful scan on. */
static Method method_for(const npr_set *set, const Source *source)
{
    npr_method asked = set->options.method;
    const bool needs_bvh =
        set->is_for_queries || (set->bvh_updates_left && set->options.margin > 0);
    if (asked == NPR_METHOD_AUTO && needs_bvh) asked = NPR_METHOD_TREE;
    return npr_choose_method(source, asked, set->engine->tuning.profile);
}

npr_status npr_index_set(npr_set *set, const Source *source, bool follows)
{
    Engine *engine = set->engine;
    Index *index = &set->index;
    const Layout previous = index->layout;
    set->is_query_ready = false;
    if (set->base == index) set->base = NULL;
    set->has_pair_bvh = false;
    index->generation = ++engine->generations;
    if (set->bvh_updates_left && set->options.margin == 0) set->bvh_updates_left--;
    index->layout = npr_lay_out(source, &engine->tuning, &set->options, method_for(set, source));
    TRY(npr_reserve_index(engine, index));
    npr_restart_index_times(engine, index);
    if (index->layout.margin > 0)
        return npr_update_with_skin(engine, index, source, follows ? &previous : NULL);
    index->verlet = (VerletState){SKIN_OFF};
    TRY(npr_build_index(engine, index, source));
    if (index->layout.method == NPR_METHOD_TREE &&
        npr_same_space(&source->space, &set->query_space))
        npr_adopt_base(set, index);
    return NPR_OK;
}

void npr_note_new_index(npr_set *set)
{
    npr_clear_unindexed_rows(&set->edits);
    set->edits.index_is_broken = false;
    set->base_is_older = set->edits.is_open && set->edits.forest.edited_count;
    set->unindexed.resting_searches = 0;
}

/* Without edits or a margin, a set has no shapes by row, so they are copied out first. */
OUTLINED npr_status prepare_bvh(npr_set *set, Index *bvh, const PackedSpace *space, Source *shapes)
{
    Engine *engine = set->engine;
    Index *index = &set->index;
    const bool copies =
        !set->edits.is_open && !index->layout.bytes[ARRAY_BY_ROW] && count_of(index);
    Source source = set->edits.is_open ? npr_edited_source(&set->edits, false)
                                       : source_in(index, copies ? ARRAY_SHAPES : ARRAY_BY_ROW);
    if (!set->edits.is_open) {
        point_at_tags(&source, array_in_use(index, ARRAY_TAGS));
        point_at_exclusions(&source, &index->arrays[ARRAY_EXCLUSIONS],
                            index->layout.exclusion_count);
    }
    source.space = *space;
    bvh->layout = npr_lay_out_for_queries(&source, &engine->tuning);
    bvh->layout.bytes[ARRAY_BY_ROW] = copies ? shape_bytes(source.variant) * source.count : 0;
    TRY(npr_reserve_index(engine, bvh));
    npr_restart_index_times(engine, bvh);
    if (copies) {
        TRY(npr_unsort(engine, NULL, index, ARRAY_SHAPES, &bvh->arrays[ARRAY_BY_ROW]));
        point_at_shapes(&source, &bvh->arrays[ARRAY_BY_ROW]);
    } else if (!set->edits.is_open) {
        TRY(npr_restore_rows(engine, NULL, index));
    }
    *shapes = source;
    return NPR_OK;
}

/* A single query may call this, so the preparation is off the stack before the build. */
static npr_status build_bvh(npr_set *set, Index *bvh, const PackedSpace *space)
{
    Source source;
    TRY(prepare_bvh(set, bvh, space, &source));
    return npr_build_index(set->engine, bvh, &source);
}

npr_status npr_ready_base(npr_set *set, bool alone)
{
    set->was_queried = true;
    set->is_query_ready = false;
    if (set->base && !(alone && set->edits.is_open && set->edits.forest.edited_count))
        return NPR_OK;
    set->base = NULL;
    TRY(build_bvh(set, &set->bvh, &set->query_space));
    npr_adopt_base(set, &set->bvh);
    return NPR_OK;
}

_Static_assert(MAX_HOST_BVHS == 1 + MAX_FOREST_LEVELS, "a query sees the base and every level");

void npr_list_bvhs(const npr_set *set, HostForest *list)
{
    const Forest *forest = &set->edits.forest;
    const bool is_edited = set->edits.is_open && forest->edited_count;
    list->count = 0;
    for (uint32_t location = 0; location <= (is_edited ? forest->count : 0); location++) {
        const Index *index = location == IN_BASE ? set->base : &forest->bvhs[location - 1];
        if (!count_of(index)) continue;
        list->bvhs[list->count++] =
            (HostBvh){.plan = index->arrays[ARRAY_PLAN].host,
                      .shapes = index->arrays[ARRAY_SHAPES].host,
                      .rows = index->arrays[ARRAY_ITEMS].host,
                      .nodes = index->arrays[ARRAY_NODES].host,
                      .tags = array_in_use(index, ARRAY_TAGS)->host,
                      .locations = is_edited ? set->edits.table[TABLE_LOCATIONS].host : NULL,
                      .column = index->layout.column,
                      .location = location};
    }
}

npr_status npr_ready_fallback_bvh(npr_set *set)
{
    if (fallback_bvh_of(set) == &set->bvh)
        return npr_ready_base(set, !set->edits.is_held || set->base_is_older);
    if (!set->has_pair_bvh) TRY(build_bvh(set, &set->pair_bvh, &set->index.layout.space));
    set->has_pair_bvh = true;
    return NPR_OK;
}

void npr_adopt_base(npr_set *set, Index *base)
{
    Edits *edits = &set->edits;
    set->base = base;
    set->base_is_older = false;
    if (edits->is_open)
        npr_clear_forest(&edits->forest, edits->table[TABLE_LOCATIONS].host, edits->rows);
}

void npr_release_indexes(Engine *engine, npr_set *set)
{
    npr_release_index(engine, &set->index);
    npr_release_index(engine, &set->bvh);
    npr_release_index(engine, &set->pair_bvh);
    npr_release_index(engine, &set->motion_bvh);
}

static void report_own_rest(const npr_set *set, const Index *searched, npr_result *result)
{
    const Edits *edits = &set->edits;
    if (searched != &set->index) npr_report_index(&set->index, result);
    if (searched != &set->bvh) npr_report_index(&set->bvh, result);
    npr_report_index(&set->pair_bvh, result);
    npr_report_index(&set->motion_bvh, result);
    for (int k = 0; k < TABLE_COLUMNS; k++) result->set_bytes += edits->table[k].bytes;
    for (int k = 0; k < MAX_FOREST_LEVELS; k++) npr_report_index(&edits->forest.bvhs[k], result);
    result->set_bytes += edits->forest.waiting.bytes + set->unindexed.copy.numbers.bytes +
                         set->changed_copy.numbers.bytes;
    result->set_bytes += npr_bytes_of_kept_pairs(&set->kept);
}

void npr_report_rest(const npr_set *set, const Index *searched, npr_result *result)
{
    report_own_rest(set, searched, result);
    if (set->unindexed.copy.set) report_own_rest(set->unindexed.copy.set, NULL, result);
    if (set->changed_copy.set) report_own_rest(set->changed_copy.set, NULL, result);
}

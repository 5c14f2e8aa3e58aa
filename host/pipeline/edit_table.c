#include "edit_table.h"

#include "runtime/memory.h"

Source npr_edited_source(const Edits *edits, bool for_pairs)
{
    Source source = {.count = edits->rows, .variant = edits->variant, .space = edits->space};
    point_at_shapes(&source, &edits->table[TABLE_SHAPES]);
    if (edits->has_tags) point_at_tags(&source, &edits->table[TABLE_TAGS]);
    if (edits->has_exclusions)
        point_at_exclusions(&source, &edits->table[TABLE_EXCLUSIONS], MAX_EXCLUSIONS);
    if (!edits->has_groups) source.labels[LABEL_GROUP] = (Column){0};
    for (size_t k = 0; k < 2 && for_pairs && edits->has_ids; k++) {
        source.labels[LABEL_ID_LOW + k] =
            column_in(&edits->table[TABLE_IDS], k * sizeof(uint32_t), sizeof(uint64_t));
    }
    const size_t bytes = dims_of(edits->variant) * real_bytes(edits->variant);
    for (size_t k = 0; k < bytes / WORD && for_pairs && edits->has_displacements; k++) {
        source.attributes[ATTRIBUTE_DISPLACEMENT][k] =
            column_in(&edits->table[TABLE_DISPLACEMENTS], k * WORD, bytes);
    }
    return source;
}

Index *npr_table_as_index(Edits *edits)
{
    const Source source = npr_edited_source(edits, true);
    Index *view = &edits->view;
    view->layout = (Layout){.variant = source.variant,
                            .method = NPR_METHOD_TREE,
                            .count = source.count,
                            .space = source.space};
    edits->view_plan.space = source.space;
    lend_array(view, ARRAY_PLAN, &edits->view_plan);
    lend_array(view, ARRAY_BY_ROW, source.columns[0].first);
    lend_array(view, ARRAY_IDS, source.count ? source.labels[LABEL_ID_LOW].first : NULL);
    lend_labels(view, &source);
    return view;
}

void npr_mark_asleep(Edits *edits, uint32_t row, bool is_asleep)
{
    uint8_t *flags = flags_of(edits) + row;
    edits->sleeper_count += is_asleep - (*flags & ROW_ASLEEP);
    *flags = (uint8_t)((*flags & ~ROW_ASLEEP) | (is_asleep ? ROW_ASLEEP : 0));
}

void npr_note_changed_row(Edits *edits, uint32_t row)
{
    uint8_t *flags = flags_of(edits) + row;
    if (!(*flags & ROW_CHANGED))
        ((uint32_t *)edits->table[TABLE_CHANGED].host)[edits->changed_count++] = row;
    if (!(*flags & ROW_UNINDEXED))
        ((uint32_t *)edits->table[TABLE_UNINDEXED].host)[edits->unindexed_count++] = row;
    *flags |= ROW_CHANGED | ROW_UNINDEXED;
    edits->edit_count++;
}

static void clear_flag(Edits *edits, TableColumn list, uint32_t count, uint8_t flag)
{
    const uint32_t *rows = edits->table[list].host;
    uint8_t *flags = flags_of(edits);
    for (uint32_t k = 0; k < count; k++) flags[rows[k]] &= (uint8_t)~flag;
}

void npr_clear_changed_rows(Edits *edits)
{
    clear_flag(edits, TABLE_CHANGED, edits->changed_count, ROW_CHANGED);
    edits->changed_count = 0;
    edits->ids_changed = false;
}

void npr_clear_unindexed_rows(Edits *edits)
{
    clear_flag(edits, TABLE_UNINDEXED, edits->unindexed_count, ROW_UNINDEXED);
    edits->unindexed_count = 0;
}

void npr_fold_edits(Engine *engine, Edits *edits, const PackedSpace *space)
{
    if (!edits->is_open || !edits->forest.waiting_count) return;
    Source source = npr_edited_source(edits, false);
    source.space = *space;
    npr_fold_forest(engine, &edits->forest, edits->table[TABLE_LOCATIONS].host, &source);
}

void npr_release_edits(Engine *engine, Edits *edits)
{
    for (int k = 0; k < TABLE_COLUMNS; k++) npr_buffer_release(engine, &edits->table[k]);
    npr_release_forest(engine, &edits->forest);
}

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

void npr_fold_edits(Engine *engine, Edits *edits, const PackedSpace *space)
{
    if (!edits->is_open || !edits->forest.waiting_count) return;
    Source source = npr_edited_source(edits, false);
    source.space = *space;
    npr_fold_forest(engine, &edits->forest, edits->table[TABLE_LOCATIONS].host, &source,
                    &edits->table[TABLE_TAGS]);
}

void npr_release_edits(Engine *engine, Edits *edits)
{
    for (int k = 0; k < TABLE_COLUMNS; k++) npr_buffer_release(engine, &edits->table[k]);
    npr_release_forest(engine, &edits->forest);
}

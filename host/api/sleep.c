#include "sleep.h"

#include "base/numbers.h"
#include "base/sized_structs.h"
#include "edits.h"
#include "ghost_sets.h"
#include "runtime/memory.h"
#include "views.h"

#define BLOCK_ROWS 256
#define RETRY_INTERVAL 8 /* Updates for which marks are ignored, after too many sleepers moved. */
#define PLENTY_OF_BYTES 1024 /* For each row. With less left, a table could starve the search. */

/* Some words that lie side by side in each row, both as the caller gives them and in the table. */
typedef struct {
    Column given, kept;
    size_t words;
} Field;

typedef struct {
    Field fields[SOURCE_COLUMNS];
    size_t count;
} Fields;

static bool is_marked(const Column *marks, size_t row)
{
    return *(const uint32_t *)(marks->first + row * marks->stride) != 0;
}

static bool is_mostly_asleep(const Source *source)
{
    if (!source->asleep.first) return false;
    uint32_t awake = 0;
    for (size_t row = 0; row < source->count; row++) awake += !is_marked(&source->asleep, row);
    return awake < source->count && awake <= most_changes(source->count);
}

static void copy_marks(Edits *edits, const Column *marks)
{
    uint8_t *flags = flags_of(edits);
    const Column column = *marks;
    uint32_t sleepers = 0;
    for (size_t row = 0, rows = edits->rows; row < rows; row++) {
        const bool is_asleep = is_marked(&column, row);
        flags[row] = (uint8_t)((flags[row] & ~ROW_ASLEEP) | is_asleep * ROW_ASLEEP);
        sleepers += is_asleep;
    }
    edits->sleeper_count = sleepers;
}

/* A new table has the index's canonical shapes, which need not compare equal to the caller's. */
static void copy_shapes(Edits *edits, const Source *source)
{
    const size_t components = components_of(source->variant);
    for (size_t row = 0; row < source->count; row++) {
        for (size_t c = 0; c < components; c++) {
            put_number(edits->table[TABLE_SHAPES].host, row * components + c,
                       number_at(&source->columns[c], row, source->variant), source->variant);
        }
    }
}

void npr_take_sleepers(npr_set *set, const Source *source)
{
    Engine *engine = set->engine;
    if (is_on_device(engine) || !is_mostly_asleep(source)) return;
    if (set->updates_until_sleep) {
        set->updates_until_sleep--;
        return;
    }
    if (!has_invalid_entity(set->index.arrays[ARRAY_PLAN].host) &&
        npr_memory_left(engine, (Bytes){{0}}, 0) / PLENTY_OF_BYTES > source->count &&
        npr_begin_edit(set) == NPR_OK) {
        copy_shapes(&set->edits, source);
        copy_marks(&set->edits, &source->asleep);
    }
}

/* What a column holds if an update leaves it out. NULL for ids, which differ by row. */
static const char *default_of(Source *table, const Column *column)
{
    static const uint32_t none = 0;
    static const uint32_t all = UINT32_MAX;
    const Column *keys = table->attributes[ATTRIBUTE_EXCLUSIONS];
    if (column == &table->labels[LABEL_ID_LOW]) return NULL;
    const bool is_all = column == &table->labels[LABEL_CATEGORY] ||
                        column == &table->labels[LABEL_MASK] || column == &keys[0] ||
                        column == &keys[1] || column == &keys[2];
    return (const char *)(is_all ? &all : &none);
}

static bool continues(const Column *first, size_t words, const Column *next)
{
    return next->stride == first->stride && next->first == first->first + words * WORD;
}

/* False if the table has no column for something in the source. */
static bool match_columns(const Edits *edits, Source *source, Fields *all)
{
    Source table = npr_edited_source(edits, true);
    all->count = 0;
    for (size_t k = 0; k < SOURCE_COLUMNS; k++) {
        Field field = {*source_column(source, k), *source_column(&table, k),
                       source_value_bytes(source, k) / WORD};
        if (!field.kept.first && !field.given.first) continue;
        if (!field.given.first)
            field.given = (Column){.first = default_of(&table, source_column(&table, k))};
        if (!field.kept.first || !field.given.first) return false;
        Field *last = all->count ? &all->fields[all->count - 1] : NULL;
        if (last && continues(&last->given, last->words, &field.given) &&
            continues(&last->kept, last->words, &field.kept))
            last->words += field.words;
        else
            all->fields[all->count++] = field;
    }
    return true;
}

/* The last rows come or go. New ones are points at the origin until they are compared. */
static npr_status match_count(npr_set *set, uint32_t count)
{
    Edits *edits = &set->edits;
    uint32_t row = 0;
    while (edits->rows < count)
        TRY(npr_set_insert(set, &(npr_entity){.size = sizeof(npr_entity)}, &row));
    for (; edits->rows > count; edits->rows--, edits->hole_count--)
        TRY(npr_set_remove(set, edits->rows - 1));
    return NPR_OK;
}

FUNCTION void compare_words(Field field, size_t words, Range rows, uint32_t *differences)
{
    for (size_t row = rows.begin; row < rows.end; row++) {
        const char *given = field.given.first + row * field.given.stride;
        const char *kept = field.kept.first + row * field.kept.stride;
        differences[row - rows.begin] |= memcmp(given, kept, words * WORD) != 0;
    }
}

/* The usual widths have loops of their own, in which the comparison is inlined. */
static void compare_field(Field field, Range rows, uint32_t *differences)
{
    switch (field.words) {
    case 1:
        compare_words(field, 1, rows, differences);
        break;
    case 2:
        compare_words(field, 2, rows, differences);
        break;
    case 3:
        compare_words(field, 3, rows, differences);
        break;
    case 4:
        compare_words(field, 4, rows, differences);
        break;
    case 6:
        compare_words(field, 6, rows, differences);
        break;
    default:
        compare_words(field, field.words, rows, differences);
    }
}

static bool copy_row(npr_set *set, const Fields *all, uint32_t row)
{
    const uint64_t *id = (const uint64_t *)set->edits.table[TABLE_IDS].host + row;
    const uint64_t former_id = *id;
    npr_leave_row(set, row);
    for (const Field *field = all->fields; field < all->fields + all->count; field++) {
        memcpy((char *)field->kept.first + row * field->kept.stride,
               field->given.first + row * field->given.stride, field->words * WORD);
    }
    set->edits.ids_changed |= *id != former_id;
    return npr_enter_row(set, row);
}

/* False if too many rows differ, or one is invalid. */
static bool copy_differing_rows(npr_set *set, const Fields *all)
{
    const uint32_t rows = set->edits.rows;
    uint32_t changes = 0;
    for (uint32_t first = 0; first < rows; first += BLOCK_ROWS) {
        const Range block = {first, min_uint(first + BLOCK_ROWS, rows)};
        uint32_t differences[BLOCK_ROWS] = {0};
        for (size_t k = 0; k < all->count; k++) compare_field(all->fields[k], block, differences);
        for (uint32_t row = block.begin; row < block.end; row++) {
            if (!differences[row - first]) continue;
            if (++changes > most_changes(rows) || !copy_row(set, all, row)) return false;
        }
    }
    return true;
}

/* Displacements of zero would not do in place of none, since some requests refuse any. */
static bool is_same_kind(const Edits *edits, const Source *source)
{
    return source->variant == edits->variant && npr_same_space(&source->space, &edits->space) &&
           is_present(source->attributes[ATTRIBUTE_DISPLACEMENT]) == edits->has_displacements;
}

bool npr_update_by_edits(npr_set *set, const npr_shapes *given)
{
    Edits *edits = &set->edits;
    npr_shapes shapes;
    Source source;
    Fields fields;
    if (!edits->is_open || edits->hole_count || !given ||
        npr_read_struct(NULL, SHAPES, given, &shapes) != NPR_OK || !is_given(&shapes.asleep) ||
        needs_ghosts(&shapes) || npr_resolve_shapes(set->engine, &shapes, &source) != NPR_OK)
        return false;
    const uint32_t new_rows =
        max_uint(source.count, edits->rows) - min_uint(source.count, edits->rows);
    if (!is_same_kind(edits, &source) || new_rows > most_changes(edits->rows) ||
        !is_mostly_asleep(&source) || npr_begin_edit(set) != NPR_OK ||
        match_count(set, source.count) != NPR_OK || !match_columns(edits, &source, &fields))
        return false;
    if (!copy_differing_rows(set, &fields)) {
        set->updates_until_sleep = RETRY_INTERVAL;
        return false;
    }
    copy_marks(edits, &source.asleep);
    return true;
}

#include "edits.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "base/sized_structs.h"
#include "pipeline/indexing.h"
#include "pipeline/result.h"
#include "runtime/host/host.h"
#include "runtime/memory.h"
#include "swept/swept_parameters.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A history wants every row's id to differ, so a hole has this, mixed with its row. */
#define HOLE_ID UINT64_C(0xF3A1C5E7D9B28640)

static const Tag DEFAULT_TAG = {UINT32_MAX, UINT32_MAX, 0};

static size_t row_bytes(KernelVariant variant, TableColumn column)
{
    const size_t bytes[TABLE_COLUMNS] = {[TABLE_SHAPES] = shape_bytes(variant),
                                         [TABLE_TAGS] = sizeof(Tag),
                                         [TABLE_IDS] = sizeof(uint64_t),
                                         [TABLE_LOCATIONS] = 1,
                                         [TABLE_HOLES] = WORD,
                                         [TABLE_EXCLUSIONS] = WORD * MAX_EXCLUSIONS,
                                         [TABLE_DISPLACEMENTS] =
                                             dims_of(variant) * real_bytes(variant),
                                         [TABLE_FLAGS] = 1,
                                         [TABLE_CHANGED] = WORD,
                                         [TABLE_UNINDEXED] = WORD};
    return bytes[column];
}

static void *entry_at(const Edits *edits, TableColumn column, uint32_t row)
{
    return (char *)edits->table[column].host + row * row_bytes(edits->variant, column);
}

/* With room for all the BVHs too, so that no query has to allocate. */
static npr_status make_room(npr_set *set, uint32_t rows)
{
    Engine *engine = set->engine;
    Edits *edits = &set->edits;
    const uint32_t room = (uint32_t)smaller(rows + rows / 4 + LEAF_SIZE, NPR_MAX_ENTITIES);
    Source largest = {.count = room, .variant = edits->variant};
    largest.labels[LABEL_CATEGORY].first = (const char *)&DEFAULT_TAG;
    for (int k = 0; k < MAX_EXCLUSIONS && edits->has_exclusions; k++)
        largest.attributes[ATTRIBUTE_EXCLUSIONS][k] = largest.labels[LABEL_CATEGORY];
    const Layout layout = npr_lay_out_for_queries(&largest, &engine->tuning);
    const bool keeps_base =
        !edits->is_open && (set->base != &set->bvh || npr_index_fits(&set->bvh, &layout));
    edits->room = 0;
    if (!keeps_base) set->base = NULL;
    for (TableColumn k = 0; k < TABLE_COLUMNS; k++) {
        if (k == TABLE_EXCLUSIONS && !edits->has_exclusions) continue;
        if (k == TABLE_DISPLACEMENTS && !edits->has_displacements) continue;
        Buffer *column = &edits->table[k];
        const size_t held = (size_t)column->bytes;
        TRY(npr_buffer_grow(engine, column, (uint64_t)room * row_bytes(edits->variant, k),
                            "edits"));
        if (k == TABLE_FLAGS) memset(flags_of(edits) + held, 0, (size_t)column->bytes - held);
    }
    if (set->base != &set->bvh) {
        set->bvh.layout = layout;
        TRY(npr_reserve_index(engine, &set->bvh));
    }
    TRY(npr_reserve_forest(engine, &edits->forest, edits->variant, room));
    edits->room = room;
    return NPR_OK;
}

/* The keys after the first `count` are NO_KEY. */
static void put_exclusions(Edits *edits, uint32_t row, const uint32_t *keys, uint32_t count)
{
    uint32_t *entry = entry_at(edits, TABLE_EXCLUSIONS, row);
    for (uint32_t k = 0; k < MAX_EXCLUSIONS; k++) entry[k] = k < count ? keys[k] : NO_KEY;
}

/* The table has no column for keys until an entity has some. */
static npr_status make_room_for_exclusions(npr_set *set, const npr_entity *entity)
{
    Edits *edits = &set->edits;
    if (edits->has_exclusions || !entity->exclusions) return NPR_OK;
    edits->has_exclusions = true;
    const npr_status status = make_room(set, edits->rows);
    edits->has_exclusions = status == NPR_OK;
    for (uint32_t row = 0; edits->has_exclusions && row < edits->rows; row++)
        put_exclusions(edits, row, NULL, 0);
    return status;
}

static npr_status open_edits(npr_set *set)
{
    Engine *engine = set->engine;
    Edits *edits = &set->edits;
    Index *index = &set->index;
    const uint32_t rows = edits->rows = count_of(index);
    edits->variant = index->layout.variant;
    edits->space = index->layout.space;
    const uint32_t key_count = index->layout.exclusion_count;
    edits->has_exclusions = key_count;
    edits->has_displacements = has_displacements(index);
    const npr_status reserved = make_room(set, rows);
    if (reserved != NPR_OK) { /* A partial allocation would starve the set's other work. */
        npr_release_edits(engine, edits);
        if (set->base != &set->bvh) npr_release_index(engine, &set->bvh);
        return reserved;
    }
    if (index->layout.bytes[ARRAY_BY_ROW]) {
        TRY(npr_restore_rows(engine, NULL, index));
        memcpy(edits->table[TABLE_SHAPES].host, index->arrays[ARRAY_BY_ROW].host,
               rows * shape_bytes(edits->variant));
    } else if (rows) {
        TRY(npr_unsort(engine, NULL, index, ARRAY_SHAPES, &edits->table[TABLE_SHAPES]));
    }
    const Tag *tags = array_in_use(index, ARRAY_TAGS)->host;
    const uint64_t *ids = array_in_use(index, ARRAY_IDS)->host;
    for (uint32_t row = 0; row < rows; row++) {
        *(Tag *)entry_at(edits, TABLE_TAGS, row) = tags ? tags[row] : DEFAULT_TAG;
        *(uint64_t *)entry_at(edits, TABLE_IDS, row) = ids ? ids[row] : row;
    }
    const uint32_t *keys = index->arrays[ARRAY_EXCLUSIONS].host;
    for (uint32_t row = 0; key_count && row < rows; row++)
        put_exclusions(edits, row, keys + (size_t)row * key_count, key_count);
    if (edits->has_displacements) {
        memcpy(edits->table[TABLE_DISPLACEMENTS].host, index->arrays[ARRAY_DISPLACEMENTS].host,
               rows * row_bytes(edits->variant, TABLE_DISPLACEMENTS));
    }
    memset(edits->table[TABLE_LOCATIONS].host, IN_BASE, rows);
    edits->has_tags = tags != NULL;
    edits->has_groups = index->layout.has_groups;
    edits->has_ids = ids != NULL;
    memset(flags_of(edits), 0, (size_t)edits->table[TABLE_FLAGS].bytes);
    edits->hole_count = edits->sleeper_count = edits->changed_count = edits->unindexed_count = 0;
    set->kept.generation = 0;
    set->kept.was_searched = false;
    npr_note_new_index(set);
    edits->is_open = true;
    npr_adopt_base(set, set->base);
    return NPR_OK;
}

npr_status npr_begin_edit(npr_set *set)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    TRY(npr_check_c_path(set, "an edit"));
    TRY(npr_check_idle(set));
    TRY(npr_check_set(set));
    atomic_store_explicit(&set->is_query_ready, false, memory_order_relaxed);
    if (!set->edits.is_open) return open_edits(set);
    return set->edits.room ? NPR_OK : make_room(set, set->edits.rows);
}

static npr_status check_row(npr_set *set, uint32_t row)
{
    const Edits *edits = &set->edits;
    if (row < edits->rows && *(uint8_t *)entry_at(edits, TABLE_LOCATIONS, row) != IN_NONE)
        return NPR_OK;
    return FAIL(set->engine, NPR_ERROR_ARGUMENT, "row %" PRIu32 " %s", row,
                row < edits->rows ? "was removed" : "is past the set's last");
}

/* Validates one shape: `plan` gets its faults, as if it were the set's only one. */
static void admit_shape(npr_set *set, const void *shape, uint32_t row, Plan *plan)
{
    Engine *engine = set->engine;
    plan->space = set->edits.space;
    plan->overreach = (Overreach)NO_OVERREACH;
    plan->first_fault = NO_FAULT;
    npr_single_calls(engine, set->edits.variant, false)->validate(plan, shape, row);
}

typedef struct {
    npr_entity given;
    double shape[MAX_COMPONENTS]; /* Room for numbers of either type. */
} Entity;

/* Checks an entity's displacement. The table has no column for them until one is not zero. */
static npr_status admit_displacement(npr_set *set, const double *displacement, uint32_t row)
{
    Edits *edits = &set->edits;
    bool moves = false;
    for (uint32_t axis = 0; axis < dims_of(edits->variant); axis++) {
        moves |= displacement[axis] != 0;
        if (fabs(displacement[axis]) <= MAX_DISPLACEMENT) continue;
        return FAIL(set->engine, NPR_ERROR_ENTITY,
                    "entity %" PRIu32 " is invalid: its displacement is NaN, or longer than 2^60",
                    row);
    }
    if (!moves || edits->has_displacements) return NPR_OK;
    if (npr_is_periodic(&edits->space))
        return FAIL(set->engine, NPR_ERROR_ARGUMENT,
                    "a displacement does not go with a periodic world");
    Buffer *column = &edits->table[TABLE_DISPLACEMENTS];
    TRY(npr_buffer_grow(set->engine, column,
                        (uint64_t)edits->room * row_bytes(edits->variant, TABLE_DISPLACEMENTS),
                        "edits"));
    memset(column->host, 0, (size_t)column->bytes);
    edits->has_displacements = true;
    return NPR_OK;
}

static void put_displacement(Edits *edits, uint32_t row, const double *displacement)
{
    for (uint32_t axis = 0; edits->has_displacements && axis < dims_of(edits->variant); axis++)
        put_number(entry_at(edits, TABLE_DISPLACEMENTS, row), axis, displacement[axis],
                   edits->variant);
}

static npr_status read_entity(npr_set *set, const npr_entity *given, uint32_t row, Entity *entity)
{
    Engine *engine = set->engine;
    const KernelVariant variant = set->edits.variant;
    const uint32_t dims = dims_of(variant);
    TRY(npr_check_struct(message_of(engine), ENTITY, given));
    TRY(npr_read_struct(message_of(engine), ENTITY, given, &entity->given));
    given = &entity->given;
    bool has_sphere = given->radius != 0;
    bool has_box = false;
    for (uint32_t axis = 0; axis < dims; axis++) {
        has_sphere |= given->centre[axis] != 0;
        has_box |= given->min[axis] != 0 || given->max[axis] != 0;
        put_number(entity->shape, axis, is_boxes(variant) ? given->min[axis] : given->centre[axis],
                   variant);
        put_number(entity->shape, dims + axis, is_boxes(variant) ? given->max[axis] : given->radius,
                   variant);
    }
    if (is_boxes(variant) ? has_sphere : has_box) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set holds %s",
                    is_boxes(variant) ? "boxes, and the entity has a centre or a radius"
                                      : "spheres, and the entity has a min or a max");
    }
    Plan plan;
    admit_shape(set, entity->shape, row, &plan);
    TRY(npr_check_plan(engine, &set->index.layout, &plan, false));
    TRY(admit_displacement(set, given->displacement, row));
    return make_room_for_exclusions(set, given);
}

static bool is_valid_row(npr_set *set, uint32_t row)
{
    Plan plan;
    admit_shape(set, entry_at(&set->edits, TABLE_SHAPES, row), row, &plan);
    return !has_invalid_entity(&plan);
}

/* If the entity was invalid, the indexes that report it are dropped. */
void npr_leave_row(npr_set *set, uint32_t row)
{
    if (is_valid_row(set, row)) return;
    set->base = NULL;
    npr_retire_skin(&set->index);
}

static void note_edit(npr_set *set, uint32_t row, bool is_removed)
{
    Edits *edits = &set->edits;
    npr_note_changed_row(edits, row);
    if (!npr_note_edit(&edits->forest, entry_at(edits, TABLE_LOCATIONS, row), row, is_removed))
        set->base = NULL;
}

bool npr_enter_row(npr_set *set, uint32_t row)
{
    const Edits *edits = &set->edits;
    note_edit(set, row, false);
    for (uint32_t axis = 0; edits->has_displacements && axis < dims_of(edits->variant); axis++) {
        const Column displacement = {.first = entry_at(edits, TABLE_DISPLACEMENTS, row),
                                     .stride = real_bytes(edits->variant)};
        if (!(fabs(number_at(&displacement, axis, edits->variant)) <= MAX_DISPLACEMENT))
            return false;
    }
    const Column shape = {.first = entry_at(edits, TABLE_SHAPES, row)};
    /* The NaN of a hole passes for valid. */
    return is_valid_row(set, row) && !isnan(number_at(&shape, 0, edits->variant));
}

static void write_entity(npr_set *set, uint32_t row, const Entity *entity)
{
    Edits *edits = &set->edits;
    const npr_filter *filter = entity->given.filter;
    memcpy(entry_at(edits, TABLE_SHAPES, row), entity->shape, shape_bytes(edits->variant));
    put_displacement(edits, row, entity->given.displacement);
    if (filter) {
        *(Tag *)entry_at(edits, TABLE_TAGS, row) =
            (Tag){filter->category, filter->mask, filter->group};
        edits->has_tags = true;
        edits->has_groups |= filter->group != 0;
    }
    uint64_t *id = entry_at(edits, TABLE_IDS, row);
    edits->ids_changed |= entity->given.id && (!edits->has_ids || *id != *entity->given.id);
    if (entity->given.id) *id = *entity->given.id;
    if (entity->given.exclusions)
        put_exclusions(edits, row, entity->given.exclusions, MAX_EXCLUSIONS);
    edits->has_ids |= entity->given.id != NULL;
    note_edit(set, row, false);
}

npr_status npr_set_insert(npr_set *set, const npr_entity *given, uint32_t *inserted)
{
    TRY(npr_begin_edit(set));
    Engine *engine = set->engine;
    Edits *edits = &set->edits;
    if (!inserted) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the new row");
    const bool is_new = edits->hole_count == 0;
    const uint32_t row =
        is_new ? edits->rows : *(uint32_t *)entry_at(edits, TABLE_HOLES, edits->hole_count - 1);
    if (row == NPR_MAX_ENTITIES)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "a set holds at most %" PRIu32 " entities", row);
    Entity entity;
    TRY(read_entity(set, given, row, &entity));
    if (row == edits->room) TRY(make_room(set, row + 1));
    edits->rows += is_new;
    edits->ids_changed |= edits->has_ids;
    edits->hole_count -= !is_new;
    *(Tag *)entry_at(edits, TABLE_TAGS, row) = DEFAULT_TAG;
    *(uint64_t *)entry_at(edits, TABLE_IDS, row) = row;
    if (edits->has_exclusions) put_exclusions(edits, row, NULL, 0);
    *(uint8_t *)entry_at(edits, TABLE_LOCATIONS, row) = IN_NONE;
    write_entity(set, row, &entity);
    *inserted = row;
    return NPR_OK;
}

npr_status npr_set_move(npr_set *set, uint32_t row, const npr_entity *given)
{
    TRY(npr_begin_edit(set));
    TRY(check_row(set, row));
    Entity entity;
    TRY(read_entity(set, given, row, &entity));
    npr_leave_row(set, row);
    write_entity(set, row, &entity);
    return NPR_OK;
}

npr_status npr_set_remove(npr_set *set, uint32_t row)
{
    static const uint32_t narrow[2] = {HOLE_BITS_32, HOLE_BITS_32};
    static const uint64_t wide[2] = {HOLE_BITS_64, HOLE_BITS_64};
    TRY(npr_begin_edit(set));
    TRY(check_row(set, row));
    Edits *edits = &set->edits;
    npr_leave_row(set, row);
    memcpy(entry_at(edits, TABLE_SHAPES, row),
           edits->variant & VARIANT_FLOAT64 ? (const void *)wide : narrow,
           2 * real_bytes(edits->variant));
    put_displacement(edits, row, (const double[3]){0});
    *(uint64_t *)entry_at(edits, TABLE_IDS, row) = HOLE_ID ^ row;
    *(uint32_t *)entry_at(edits, TABLE_HOLES, edits->hole_count++) = row;
    edits->ids_changed |= edits->has_ids;
    npr_mark_asleep(edits, row, false);
    note_edit(set, row, true);
    return NPR_OK;
}

npr_status npr_set_sleep(npr_set *set, uint32_t row, bool asleep)
{
    TRY(npr_begin_edit(set));
    TRY(check_row(set, row));
    npr_mark_asleep(&set->edits, row, asleep);
    return NPR_OK;
}

uint32_t npr_set_rows(const npr_set *set)
{
    if (!set || set->state != SET_BUILT) return 0;
    return set->edits.is_open ? set->edits.rows : count_of(&set->index);
}

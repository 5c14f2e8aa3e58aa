/* The memory of an index: a set's shapes in spatial order, with a grid or a BVH over them. */
#ifndef NPR_INDEX_H
#define NPR_INDEX_H

#include "layout.h"
#include "runtime/runtime.h"

/* With a margin, an index is part of a Verlet list: see verlet.h. */
typedef enum {
    SKIN_OFF,   /* It is built from the shapes themselves. */
    SKIN_ON,    /* It is built from shapes with a skin, and serves until one moves out of that. */
    SKIN_BROKEN /* A build has failed, and it serves nothing until the next. */
} SkinState;

typedef struct {
    SkinState state;
    uint64_t generation;          /* Differs for every build with a skin. Zero in other states. */
    bool rows_are_stale;          /* ARRAY_BY_ROW is older than ARRAY_CURRENT. */
    bool current_is_stale;        /* The other way round. */
    bool is_filtered;             /* Its last search tested its candidates again, so an update fills
                                     ARRAY_CURRENT. */
    uint32_t updates_until_retry; /* Before a skin that did not fit is tried again. */
} VerletState;

typedef struct {
    Layout layout;
    Buffer arrays[ARRAY_COUNT];
    Event event;      /* After the last command that reads ARRAY_INPUT. */
    StageTimes times; /* Of its last update. */
    VerletState verlet;
    uint32_t bvh_rounds; /* The most rounds of keys that its BVHs have needed. Zero if unknown. */
    /* Differs for every update. A motion BVH has the generation_of the index that it came from. */
    uint64_t generation;
} Index;

static inline uint32_t count_of(const Index *index)
{
    return index->layout.count;
}

static inline bool has_skin(const Index *index)
{
    return index->verlet.state == SKIN_ON;
}

/* Changes whenever the shapes that the index holds do. All empty sets are alike. */
static inline uint64_t generation_of(const Index *index)
{
    return has_skin(index) ? index->verlet.generation : count_of(index) ? index->generation : 0;
}

static inline bool has_displacements(const Index *index)
{
    return index->layout.bytes[ARRAY_DISPLACEMENTS] > 0;
}

/* An empty buffer if this frame has no such array, though an earlier one may have left it. */
static inline const Buffer *array_in_use(const Index *index, Array array)
{
    static const Buffer empty;
    return index->layout.bytes[array] ? &index->arrays[array] : &empty;
}

static inline Column column_in(const Buffer *buffer, size_t offset, size_t stride)
{
    const bool is_on_host = buffer->host && !buffer->handle;
    return (Column){is_on_host ? (char *)buffer->host + offset : NULL, buffer->handle, offset,
                    stride};
}

/* These two are for buffers in the order of the rows. An empty one leaves the columns absent. */
static inline void point_at_shapes(Source *source, const Buffer *shapes)
{
    source->on_device = shapes->handle;
    for (size_t c = 0; c < components_of(source->variant); c++)
        source->columns[c] =
            column_in(shapes, c * real_bytes(source->variant), shape_bytes(source->variant));
}

static inline void point_at_tags(Source *source, const Buffer *tags)
{
    for (size_t k = LABEL_CATEGORY; k <= LABEL_GROUP; k++)
        source->labels[k] = column_in(tags, k * sizeof(uint32_t), sizeof(Tag));
}

static inline void point_at_exclusions(Source *source, const Buffer *keys, size_t count)
{
    for (size_t k = 0; k < count; k++)
        source->attributes[ATTRIBUTE_EXCLUSIONS][k] = column_in(keys, k * WORD, count * WORD);
}

/* Makes memory of the edit table's an array of the index, unless it is NULL. The array's buffer has
 * no size, so that nothing frees or counts it. */
static inline void lend_array(Index *index, Array array, const void *memory)
{
    index->arrays[array].host = (void *)memory;
    index->layout.bytes[array] = memory != NULL;
}

/* The same for the tags and attributes of the table's source. */
static inline void lend_labels(Index *index, const Source *table)
{
    lend_array(index, ARRAY_TAGS, table->labels[LABEL_CATEGORY].first);
    for (Attribute k = 0; k < ATTRIBUTE_COUNT; k++)
        lend_array(index, ARRAY_ATTRIBUTES + k, table->attributes[k][0].first);
}

/* Of an array that holds the set's shapes by row. */
static inline Source source_in(const Index *index, Array array)
{
    Source source = {
        .count = count_of(index), .variant = index->layout.variant, .space = index->layout.space};
    point_at_shapes(&source, &index->arrays[array]);
    return source;
}

/* Makes room for the index's layout. Unless it fits already, every array's contents are lost. */
npr_status npr_reserve_index(Engine *engine, Index *index);

bool npr_index_fits(const Index *index, const Layout *layout);

/* Sets the times of its stages to zero, for a new update. */
void npr_restart_index_times(Engine *engine, Index *index);

/* A number that indexes share if work on them takes a similar time. It has 16 bits. */
uint64_t npr_workload_of(const Layout *layout);

/* Waits for the device. */
void npr_release_index(Engine *engine, Index *index);

/* Adds what it holds to the result's amounts. */
void npr_report_index(const Index *index, npr_result *result);

#endif

#include "queries.h"

#include "world.h"
#include "write/output.h"

#include <inttypes.h>

enum { MATRIX_VALUES = 16 };

read_options queries_read_options(const options *chosen)
{
    const query_options *query = &chosen->query;
    read_options how = {.columns = query->columns,
                        .dims = chosen->read.dims,
                        .boxes = query->kind == NPR_QUERY_BOX,
                        .has_radius = query->kind == NPR_QUERY_NEAREST || query->has_within,
                        .are_queries = true};
    if (query->kind == NPR_QUERY_RAY) how.rows = ROWS_OF_RAYS;
    if (query->kind == NPR_QUERY_FRUSTUM) how.rows = ROWS_OF_MATRICES;
    bool entities_ask = how.rows == ROWS_OF_SHAPES && how.boxes == chosen->read.boxes &&
                        !how.columns && is_same_file(query->file, chosen->operand);
    return entities_ask ? chosen->read : how;
}

static bool check_world(const input_frame *item, const query_options *query, failure *why)
{
    const npr_shapes *entities = &item->data.shapes;
    uint32_t dims = item->queries->data.shapes.dims;
    if ((query->kind == NPR_QUERY_RAY || query->kind == NPR_QUERY_FRUSTUM) &&
        world_is_periodic(entities))
        return FAIL(why,
                    "%s: --%s need an open world, but this one is periodic: give --periodic none",
                    item->name, query->option);
    if (query->kind == NPR_QUERY_FRUSTUM || dims == entities->dims) return true;
    bool may_lack_radius = query->kind == NPR_QUERY_SPHERE && dims == 2 && !query->has_within;
    return FAIL(why, "%s is %" PRIu32 "D, but the queries of %s are %" PRIu32 "D; %s", item->name,
                entities->dims, item->queries->name, dims,
                may_lack_radius ? "a sphere is x y z r, or x y z with --within R"
                                : "--dims 2 ignores z");
}

/* Otherwise each query would find itself, and miss some other entity. */
static bool check_selves(const input_frame *item, failure *why)
{
    const frame *entities = &item->data;
    const frame *asking = &item->queries->data;
    if (!entities->id_text || !asking->id_text) return true;
    for (size_t row = 0; row < asking->shapes.count && row < entities->shapes.count; row++) {
        if (strcmp(frame_id(asking, row), frame_id(entities, row)) == 0) continue;
        return FAIL(why, "--exclude-self goes by rows, but row %zu is '%s' in %s and '%s' in %s",
                    row, frame_id(asking, row), item->queries->name, frame_id(entities, row),
                    item->name);
    }
    return true;
}

static size_t row_width(const npr_shapes *rows)
{
    return rows->centres[0].stride / shapes_value_bytes(rows);
}

static void describe_rays(const npr_shapes *rows, npr_queries *out)
{
    size_t point_bytes = rows->dims * shapes_value_bytes(rows);
    out->points[0] = out->directions[0] = rows->centres[0];
    out->directions[0].offset += point_bytes;
    if (row_width(rows) == 2 * rows->dims) return;
    out->limits = out->directions[0];
    out->limits.offset += point_bytes;
}

static bool describe_frusta(const input_frame *file, const query_options *query, npr_queries *out,
                            failure *why)
{
    const npr_shapes *rows = &file->data.shapes;
    uint64_t values = rows->count * row_width(rows);
    out->count = values / MATRIX_VALUES;
    out->matrices = (npr_view){.data = rows->centres[0].data};
    out->column_major = query->column_major;
    out->depth = query->depth;
    return values % MATRIX_VALUES == 0 ||
           FAIL(why, "%s: a matrix takes four rows of 4 columns, but there are %" PRIu64,
                file->name, rows->count);
}

bool queries_describe(const input_frame *item, const options *chosen, query_batch *out,
                      failure *why)
{
    const query_options *query = &chosen->query;
    const npr_shapes *rows = &item->queries->data.shapes;
    if (!check_world(item, query, why) || (query->exclude_self && !check_selves(item, why)))
        return false;
    npr_queries *queries = &out->queries;
    *queries = (npr_queries){.size = sizeof *queries,
                             .kind = query->first_hit ? NPR_QUERY_FIRST_HIT : query->kind,
                             .count = rows->count,
                             .dims = item->data.shapes.dims,
                             .type = rows->type,
                             .k = (uint32_t)query->nearest,
                             .exclude_self = query->exclude_self};
    if (query->kind == NPR_QUERY_FRUSTUM)
        return describe_frusta(item->queries, query, queries, why);
    if (query->kind == NPR_QUERY_RAY) {
        describe_rays(rows, queries);
        return true;
    }
    queries->points[0] = rows->centres[0];
    queries->min[0] = rows->min[0];
    queries->max[0] = rows->max[0];
    if (query->has_within) {
        out->single_within = (float)query->within;
        queries->limits.data = &query->within;
        if (rows->type == NPR_FLOAT32) queries->limits.data = &out->single_within;
        queries->one_limit = true;
    } else if (query->kind == NPR_QUERY_SPHERE) {
        queries->limits = rows->radii;
        queries->one_limit = rows->one_radius;
    }
    return true;
}

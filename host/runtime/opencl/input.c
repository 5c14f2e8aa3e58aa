/* The upload. Components that lie side by side travel together, without the caller's other fields,
 * so a packed array is one copy. Each piece is sent while the next is being packed. */
#include "profile.h"

#include "base/numbers.h"
#include "base/system.h"
#include "fences.h"

#include <inttypes.h>
#include <string.h>

#define PIECE_ROWS (1U << 17)

/* Some columns of values of one size. */
typedef struct {
    const Column *columns;
    uint32_t count;
    size_t size;
} Columns;

static Columns shape_columns(const Source *source)
{
    return (Columns){source->columns, MAX_COMPONENTS, real_bytes(source->variant)};
}

static Columns label_columns(const Source *source)
{
    return (Columns){source->labels, LABEL_COUNT, sizeof(uint32_t)};
}

static uint32_t adjacent_columns(Columns all, uint32_t first)
{
    const Column *columns = all.columns + first;
    uint32_t width = 1;
    while (first + width < all.count && columns[width].stride == columns->stride &&
           columns[width].first == columns->first + width * all.size) {
        width++;
    }
    return width;
}

static void pack_rows(char *to, const char *from, size_t stride, size_t row_bytes, size_t rows)
{
    if (stride == row_bytes) {
        memcpy(to, from, rows * row_bytes);
        return;
    }
    for (size_t k = 0; k < row_bytes; k += sizeof(uint32_t)) {
        for (size_t row = 0; row < rows; row++)
            memcpy(to + row * row_bytes + k, from + row * stride + k, sizeof(uint32_t));
    }
}

/* Returns the offset after the last row. */
static size_t upload_rows(const Chain *chain, const Column *column, size_t row_bytes, size_t rows,
                          size_t offset)
{
    const Buffer *input = &chain->index->arrays[ARRAY_INPUT];
    char *host = input->host ? input->host : chain->index->arrays[ARRAY_STAGING].host;
    for (size_t row = 0; row < rows; row += PIECE_ROWS) {
        size_t piece = (size_t)smaller(PIECE_ROWS, rows - row);
        pack_rows(host + offset, column->first + row * column->stride, column->stride, row_bytes,
                  piece);
        if (!input->host) npr_write(chain, input, offset, piece * row_bytes, host + offset);
        offset += piece * row_bytes;
    }
    return offset;
}

/* Returns the offset after the last column. */
static size_t upload_all(const Chain *chain, Columns all, size_t offset, DeviceInput *input)
{
    for (uint32_t first = 0, width = 1; first < all.count; first += width) {
        const Column *column = &all.columns[first];
        width = column->first ? adjacent_columns(all, first) : 1;
        if (!column->first) continue;
        for (uint32_t k = 0; k < width; k++) {
            input->buffers[first + k] = chain->index->arrays[ARRAY_INPUT].handle;
            input->offsets[first + k] = offset + k * all.size;
            input->strides[first + k] = column->stride ? width * all.size : 0;
        }
        offset = upload_rows(chain, column, width * all.size,
                             column->stride ? count_of(chain->index) : 1, offset);
    }
    return offset;
}

static npr_status upload(Engine *engine, Chain *chain, const Source *source, DeviceInput *shapes,
                         DeviceInput *labels)
{
    const Buffer *array = &chain->index->arrays[ARRAY_INPUT];
    /* An update that no search followed may still be reading what this one overwrites. */
    TRY(npr_reach_event(engine, &chain->index->event, true));
    double start = npr_now_ms();
    size_t end = upload_all(chain, shape_columns(source), 0, shapes);
    end = upload_all(chain, label_columns(source), end, labels);
    /* Writing a buffer from its own memory copies nothing, and tells the driver that it changed. */
    if (array->host) npr_write(chain, array, 0, end, array->host);
    chain->stage_ms[NPR_STAGE_UPLOAD] += npr_now_ms() - start;
    return NPR_OK;
}

static npr_status check_column(Engine *engine, const Column *column, size_t size, uint32_t count)
{
    const Device *device = engine->device;
    size_t bytes = 0;
    cl_context context = NULL;
    device->cl.clGetMemObjectInfo(column->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    device->cl.clGetMemObjectInfo(column->buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context,
                                  NULL);
    if (context != device->context) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes: a buffer is not of the queue's OpenCL context");
    }
    uint64_t needed = column->offset + (uint64_t)(count - 1) * column->stride + size;
    if (needed <= bytes) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "shapes: a view reaches byte %" PRIu64 " of a buffer of %zu", needed, bytes);
}

static npr_status point_at(Engine *engine, Columns all, uint32_t rows, DeviceInput *input)
{
    const Column *columns = all.columns;
    for (uint32_t c = 0; c < all.count; c++) {
        if (!columns[c].buffer) continue;
        TRY(check_column(engine, &columns[c], all.size, rows));
        input->buffers[c] = columns[c].buffer;
        input->offsets[c] = columns[c].offset;
        input->strides[c] = columns[c].stride;
    }
    return NPR_OK;
}

npr_status npr_prepare_input(Engine *engine, Chain *chain, const Source *source,
                             DeviceInput *shapes, DeviceInput *labels)
{
    *shapes = *labels = (DeviceInput){0};
    if (!source->on_device) return upload(engine, chain, source, shapes, labels);
    TRY(point_at(engine, shape_columns(source), source->count, shapes));
    return point_at(engine, label_columns(source), source->count, labels);
}

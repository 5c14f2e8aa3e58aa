/* The upload. Components that lie side by side travel together, without the caller's other fields,
 * so a packed array is one copy. Each piece is sent while the next is being packed. */
#include "profile.h"

#include "core/numbers.h"
#include "core/system.h"
#include "fences.h"

#include <inttypes.h>
#include <string.h>

#define PIECE_ROWS (1U << 17)

static uint32_t adjacent_columns(const Column *columns, uint32_t count)
{
    uint32_t width = 1;
    while (width < count && columns[width].stride == columns->stride &&
           columns[width].first == columns->first + width) {
        width++;
    }
    return width;
}

static void pack_rows(float *to, const float *from, size_t stride, uint32_t width, size_t rows)
{
    if (stride == width) {
        memcpy(to, from, rows * width * sizeof(float));
        return;
    }
    for (uint32_t k = 0; k < width; k++) {
        for (size_t row = 0; row < rows; row++) to[row * width + k] = from[row * stride + k];
    }
}

/* Returns the offset after the last row. Offsets are in floats. */
static size_t upload_columns(const Chain *chain, const Column *column, uint32_t width, size_t rows,
                             size_t offset)
{
    const Buffer *input = &chain->work->arrays[ARRAY_INPUT];
    float *host = input->host ? input->host : chain->work->arrays[ARRAY_STAGING].host;
    for (size_t row = 0; row < rows; row += PIECE_ROWS) {
        size_t piece = (size_t)smaller(PIECE_ROWS, rows - row);
        pack_rows(host + offset, column->first + row * column->stride, column->stride, width,
                  piece);
        if (!input->host)
            npr_write(chain, input, offset * sizeof(float), piece * width * sizeof(float),
                      host + offset);
        offset += piece * width;
    }
    return offset;
}

/* Returns the offset after the last column. */
static size_t upload_all(const Chain *chain, const Column *columns, uint32_t count, size_t offset,
                         DeviceInput *input)
{
    for (uint32_t first = 0, width = 1; first < count; first += width) {
        const Column *column = &columns[first];
        width = column->first ? adjacent_columns(column, count - first) : 1;
        if (!column->first) continue;
        for (uint32_t k = 0; k < width; k++) {
            input->buffers[first + k] = chain->work->arrays[ARRAY_INPUT].handle;
            input->offsets.s[first + k] = offset + k;
            input->strides.s[first + k] = column->stride ? width : 0;
        }
        offset = upload_columns(chain, column, width, column->stride ? count_of(chain->work) : 1,
                                offset);
    }
    return offset;
}

static npr_status upload(Engine *engine, Chain *chain, const Source *source, DeviceInput *shapes,
                         DeviceInput *labels)
{
    const Buffer *array = &chain->work->arrays[ARRAY_INPUT];
    /* An update that no search followed may still be reading what this one overwrites. */
    TRY(npr_reach_fence(engine, &chain->work->fence, true));
    double start = npr_now_ms();
    size_t end = upload_all(chain, source->columns, MAX_COMPONENTS, 0, shapes);
    end = upload_all(chain, source->labels, LABEL_COUNT, end, labels);
    /* Writing a buffer from its own memory copies nothing, and tells the driver that it changed. */
    if (array->host) npr_write(chain, array, 0, end * sizeof(float), array->host);
    chain->stage_ms[NPR_STAGE_UPLOAD] += npr_now_ms() - start;
    return NPR_OK;
}

static npr_status check_column(Engine *engine, const Column *column, uint32_t count)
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
    uint64_t needed = (column->offset + (uint64_t)(count - 1) * column->stride + 1) * sizeof(float);
    if (needed <= bytes) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "shapes: a view reaches byte %" PRIu64 " of a buffer of %zu", needed, bytes);
}

static npr_status point_at(Engine *engine, const Column *columns, uint32_t count, uint32_t rows,
                           DeviceInput *input)
{
    for (uint32_t c = 0; c < count; c++) {
        if (!columns[c].buffer) continue;
        TRY(check_column(engine, &columns[c], rows));
        input->buffers[c] = columns[c].buffer;
        input->offsets.s[c] = columns[c].offset;
        input->strides.s[c] = columns[c].stride;
    }
    return NPR_OK;
}

npr_status npr_prepare_input(Engine *engine, Chain *chain, const Source *source,
                             DeviceInput *shapes, DeviceInput *labels)
{
    *shapes = *labels = (DeviceInput){0};
    if (!source->on_device) return upload(engine, chain, source, shapes, labels);
    TRY(point_at(engine, source->columns, MAX_COMPONENTS, source->count, shapes));
    return point_at(engine, source->labels, LABEL_COUNT, source->count, labels);
}

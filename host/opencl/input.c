/* The upload. Components that lie side by side travel together, without the caller's other fields,
 * so a packed array is one copy. Each piece is sent while the next is being packed. */
#include "profile.h"

#include "core/numbers.h"
#include "core/system.h"

#include <inttypes.h>
#include <string.h>

#define PIECE_ROWS (1U << 17)

static uint32_t adjacent_columns(const Source *source, uint32_t first)
{
    const Column *columns = source->columns + first;
    uint32_t width = 1;
    while (first + width < components_of(source->form) &&
           columns[width].stride == columns->stride &&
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

static void upload(Chain *chain, const Source *source, DeviceInput *input)
{
    const Buffer *array = &chain->work->arrays[ARRAY_INPUT];
    npr_wait(chain->device); /* The last frame may still be reading what this one overwrites. */
    if (chain->device->error != CL_SUCCESS) return;
    double start = npr_now_ms();
    size_t offset = 0;
    for (uint32_t first = 0, width = 0; first < components_of(source->form); first += width) {
        const Column *column = &source->columns[first];
        width = adjacent_columns(source, first);
        for (uint32_t k = 0; k < width; k++) {
            input->buffers[first + k] = array->handle;
            input->offsets.s[first + k] = offset + k;
            input->strides.s[first + k] = column->stride ? width : 0;
        }
        offset = upload_columns(chain, column, width, column->stride ? source->count : 1, offset);
    }
    /* Writing a buffer from its own memory copies nothing, and tells the driver that it changed. */
    if (array->host) npr_write(chain, array, 0, offset * sizeof(float), array->host);
    chain->work->stage_ms[NPR_STAGE_UPLOAD] += npr_now_ms() - start;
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

npr_status npr_prepare_input(Engine *engine, Chain *chain, const Source *source, DeviceInput *input)
{
    *input = (DeviceInput){0};
    if (!source->on_device) upload(chain, source, input);
    for (uint32_t c = 0; source->on_device && c < components_of(source->form); c++) {
        TRY(check_column(engine, &source->columns[c], source->count));
        input->buffers[c] = source->columns[c].buffer;
        input->offsets.s[c] = source->columns[c].offset;
        input->strides.s[c] = source->columns[c].stride;
    }
    return NPR_OK;
}

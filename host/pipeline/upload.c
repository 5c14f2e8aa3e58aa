/* The upload. Components that lie side by side travel together, without the caller's other fields,
 * so a packed array is one copy. Each piece is sent while the next is being packed. */
#include "upload.h"

#include "base/numbers.h"
#include "base/system.h"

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

static Columns attribute_columns(const Source *source, Attribute attribute)
{
    return (Columns){source->attributes[attribute], MAX_COMPONENTS, sizeof(uint32_t)};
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
static size_t upload_rows(const Chain *chain, const Index *index, const Column *column,
                          size_t row_bytes, size_t rows, size_t offset)
{
    const Buffer *input = &index->arrays[ARRAY_INPUT];
    char *host = input->host ? input->host : index->arrays[ARRAY_STAGING].host;
    for (size_t row = 0; row < rows; row += PIECE_ROWS) {
        size_t piece = (size_t)smaller(PIECE_ROWS, rows - row);
        pack_rows(host + offset, column->first + row * column->stride, column->stride, row_bytes,
                  piece);
        if (!input->host)
            chain->engine->runtime->write(chain, input, offset, piece * row_bytes, host + offset);
        offset += piece * row_bytes;
    }
    return offset;
}

/* Returns the offset after the last column. */
static size_t upload_all(const Chain *chain, const Index *index, Columns all, size_t offset,
                         KernelInput *input)
{
    for (uint32_t first = 0, width = 1; first < all.count; first += width) {
        const Column *column = &all.columns[first];
        width = column->first ? adjacent_columns(all, first) : 1;
        if (!column->first) continue;
        for (uint32_t k = 0; k < width; k++) {
            input->buffers[first + k] = index->arrays[ARRAY_INPUT].handle;
            input->layout.offsets[first + k] = offset + k * all.size;
            input->layout.strides[first + k] = column->stride ? width * all.size : 0;
        }
        offset = upload_rows(chain, index, column, width * all.size,
                             column->stride ? count_of(index) : 1, offset);
    }
    return offset;
}

static npr_status upload(const Chain *chain, const Index *index, const Source *source,
                         KernelInput *shapes, KernelInput *labels, KernelInput *attributes)
{
    const Buffer *array = &index->arrays[ARRAY_INPUT];
    /* An update that no search followed may still be reading what this one overwrites. */
    TRY(chain->engine->runtime->wait(chain->engine, &index->event, true));
    double start = npr_now_ms();
    size_t end = upload_all(chain, index, shape_columns(source), 0, shapes);
    end = upload_all(chain, index, label_columns(source), end, labels);
    for (Attribute k = 0; k < ATTRIBUTE_COUNT; k++)
        end = upload_all(chain, index, attribute_columns(source, k), end, &attributes[k]);
    /* Writing a buffer from its own memory copies nothing, and tells the driver that it changed. */
    if (array->host) chain->engine->runtime->write(chain, array, 0, end, array->host);
    chain->times->ms[NPR_STAGE_UPLOAD] += npr_now_ms() - start;
    return NPR_OK;
}

static KernelInput in_place(Columns all)
{
    KernelInput input = {{NULL}, {{0}, {0}}};
    for (uint32_t c = 0; c < all.count; c++) {
        const Column *column = &all.columns[c];
        input.buffers[c] = column->buffer ? column->buffer : column->first;
        input.layout.offsets[c] = column->buffer ? column->offset : 0;
        input.layout.strides[c] = column->stride;
    }
    return input;
}

KernelInput npr_shapes_in_place(const Source *source)
{
    return in_place(shape_columns(source));
}

static npr_status check_buffers(Engine *engine, Columns all, uint32_t rows)
{
    for (const Column *column = all.columns; column < all.columns + all.count; column++) {
        const uint64_t end = column->offset + (uint64_t)(rows - 1) * column->stride + all.size;
        if (column->buffer)
            TRY(engine->runtime->check_buffer(engine, column->buffer,
                                              (Extent){column->offset, end, all.size}));
    }
    return NPR_OK;
}

static npr_status check_source(Engine *engine, const Source *source)
{
    for (Attribute k = 0; k < ATTRIBUTE_COUNT; k++)
        TRY(check_buffers(engine, attribute_columns(source, k), source->count));
    TRY(check_buffers(engine, shape_columns(source), source->count));
    return check_buffers(engine, label_columns(source), source->count);
}

npr_status npr_upload(Chain *chain, const Index *index, const Source *source, KernelInput *shapes,
                      KernelInput *labels)
{
    KernelInput attributes[ATTRIBUTE_COUNT];
    *shapes = in_place(shape_columns(source));
    *labels = in_place(label_columns(source));
    for (Attribute k = 0; k < ATTRIBUTE_COUNT; k++)
        attributes[k] = in_place(attribute_columns(source, k));
    TRY(index->layout.bytes[ARRAY_INPUT] ? upload(chain, index, source, shapes, labels, attributes)
                                         : check_source(chain->engine, source));
    for (Attribute k = 0; k < ATTRIBUTE_COUNT; k++) {
        if (!index->layout.bytes[ARRAY_ATTRIBUTES + k]) continue;
        SetArguments set = npr_set_arguments(index, &attributes[k]);
        set.to = array_at(index, ARRAY_ATTRIBUTES + k);
        if (k != ATTRIBUTE_EXCLUSIONS || !has_skin(index)) set.own_plan = NULL;
        LAUNCH(chain, copy_words, npr_groups_sharing(chain->engine, set.count), &set);
    }
    return NPR_OK;
}

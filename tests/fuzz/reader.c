/* A libFuzzer target for the reader that READER names. Whatever the bytes, it must give a message,
 * or frames in which every value and id can be read. */
#include "read/npy.h"
#include "read/text.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition) abort();
}

static void read_view(npr_view view, uint64_t count, size_t floats)
{
    float copy[3];
    for (uint64_t i = 0; i < count; i++)
        memcpy(copy, (const char *)view.data + view.offset + i * view.stride,
               floats * sizeof *copy);
}

static void read_frame(const frame *data, const read_options *options)
{
    const npr_shapes *shapes = &data->shapes;
    require(shapes->dims == 2 || shapes->dims == 3);
    if (options->boxes) {
        read_view(shapes->min[0], shapes->count, shapes->dims);
        read_view(shapes->max[0], shapes->count, shapes->dims);
    } else {
        read_view(shapes->centres[0], shapes->count, shapes->dims);
        read_view(shapes->radii, shapes->count, 1);
    }
    for (uint64_t i = 0; data->id_text && i < shapes->count; i++)
        require(strlen(data->id_text + data->origins[i].id_offset) <= LONGEST_ID);
}

static void read_frames(table *rows, const read_options *options, failure *why)
{
    uint64_t entities = 0;
    for (frame data = {0}; !data.is_last; entities += data.shapes.count) {
        require(rows->base.next(&rows->base, &data, why));
        read_frame(&data, options);
    }
    require(entities == rows->count);
}

static void read_file(span file, const read_options *options)
{
    static failure why;
    why.message[0] = '\0';
    table *rows = table_create(options, &why);
    if (READER(file, options, rows, &why) && table_finish(rows, &why))
        read_frames(rows, options, &why);
    else
        require(why.status == STATUS_INPUT && why.message[0]);
    rows->base.destroy(&rows->base);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const read_options OPTIONS[] = {
        {0},
        {.dims = 2, .allow_missing = true},
        {.has_radius = true, .radius = 1},
        {.boxes = true},
        {.columns = "frame,id,x,y", .has_radius = true},
    };
    read_file((span){(const char *)data, size}, &OPTIONS[size % COUNT_OF(OPTIONS)]);
    return 0;
}

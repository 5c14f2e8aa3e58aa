/* A libFuzzer target for the reader that OPEN names, and for recognising formats. Whatever the
 * bytes, the reader must give a message, or frames in which every value and id can be read. */
#include "read/foreign.h"
#include "read/lammps.h"
#include "read/npy.h"
#include "read/text.h"
#include "read/vtk.h"
#include "read/xyz.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool (*const RECOGNISERS[])(byte_stream) = {lammps_recognise, npy_recognise, vtk_recognise,
                                                   xyz_recognise};

static void require(bool condition)
{
    if (!condition) abort();
}

static void read_view(const npr_shapes *shapes, npr_view view, size_t values)
{
    size_t bytes = values * (shapes->type == NPR_FLOAT64 ? sizeof(double) : sizeof(float));
    for (uint64_t i = 0; i < shapes->count; i++) {
        const volatile char *first = (const char *)view.data + view.offset + i * view.stride;
        (void)first[0];
        (void)first[bytes - 1];
    }
}

static void read_frame(const frame *data)
{
    const npr_shapes *shapes = &data->shapes;
    bool boxes = shapes->min[0].data != NULL;
    require(shapes->dims == 2 || shapes->dims == 3);
    read_view(shapes, boxes ? shapes->min[0] : shapes->centres[0], shapes->dims);
    read_view(shapes, boxes ? shapes->max[0] : shapes->radii, boxes ? shapes->dims : 1);
    for (uint64_t i = 0; data->id_text && i < shapes->count; i++)
        require(strlen(frame_id(data, i)) <= LONGEST_ID);
}

static bool read_frames(source *frames, failure *why)
{
    frame data = {0};
    for (uint64_t index = 0; !data.is_last; index++) {
        bool is_wanted = index % 3 != 1;
        if (!frames->next(frames, is_wanted, &data, why)) return false;
        require(data.index == index);
        if (is_wanted) read_frame(&data);
    }
    return true;
}

static void read_file(span file, const read_options *options)
{
    static failure why;
    why.message[0] = '\0';
    byte_stream in;
    int descriptor = memfd_create("input", 0);
    require(pwrite(descriptor, file.text, file.length, 0) == (ssize_t)file.length);
    require(stream_open(&in, descriptor, &why));
    for (size_t k = 0; k < COUNT_OF(RECOGNISERS); k++) RECOGNISERS[k](stream_preview(&in));
    /* Compiling its patterns takes far longer than any reader, so it sees only some inputs. */
    if (file.length % 61 == 0) foreign_by_content(stream_head(&in));
    source *frames = OPEN(&in, options, &why);
    if (!frames || !read_frames(frames, &why))
        require(why.status == STATUS_INPUT && why.message[0]);
    if (frames) frames->destroy(frames);
    stream_close(&in);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const read_options OPTIONS[] = {
        {0},
        {.dims = 2, .allow_missing = true},
        {.has_radius = true, .radius = 1},
        {.boxes = true},
        {.columns = "-,x,y,z,r"},
        {.columns = "frame,id,x,y", .has_radius = true},
    };
    read_file((span){(const char *)data, size}, &OPTIONS[size % COUNT_OF(OPTIONS)]);
    return 0;
}

#include "source.h"

#include "foreign.h"
#include "lammps.h"
#include "npy.h"
#include "text.h"
#include "vtk.h"
#include "xyz.h"

/* XYZ has no signature, and other formats also begin with a count. */
static bool is_xyz(byte_stream preview)
{
    return xyz_recognise(preview) && !foreign_by_content(stream_head(&preview));
}

static const struct {
    const char *name;
    bool (*recognise)(byte_stream preview);
    source *(*open)(byte_stream *in, const read_options *options, failure *why);
} SPHERE_FORMATS[] = {
    {"VTK", vtk_recognise, vtk_open},
    {"LAMMPS", lammps_recognise, lammps_open},
    {"XYZ", is_xyz, xyz_open},
};

/* A table may resemble anything, so another format is only blamed once the file fails as one. */
static source *open_table(byte_stream *in, const char *path, const read_options *options,
                          failure *why)
{
    const foreign_format *by_content = foreign_by_content(stream_head(in));
    const foreign_format *format = by_content ? by_content : foreign_by_name(path);
    source *frames = text_open(in, options, why);
    if (frames && by_content)
        snprintf(frames->warning, WARNING_BYTES,
                 "it looks like %s, but is read as a table, with every row as an entity",
                 format->name);
    if (!frames && format && why->status == STATUS_INPUT)
        (void)FAIL(why, "%sit is %s, which is not read: %s", by_content ? "" : "by its name, ",
                   format->name, format->advice);
    return frames;
}

source *source_open(byte_stream *in, const char *path, const read_options *options, failure *why)
{
    if (npy_recognise(stream_preview(in))) return npy_open(in, options, why);
    if (options->piece.count) {
        (void)FAIL(why, "it is not .npy, the one format of which each rank can read its own slice");
        stream_explain(in, why);
        return NULL;
    }
    for (size_t k = 0; k < COUNT_OF(SPHERE_FORMATS); k++) {
        if (!SPHERE_FORMATS[k].recognise(stream_preview(in))) continue;
        if (!options->boxes && options->rows == ROWS_OF_SHAPES)
            return SPHERE_FORMATS[k].open(in, options, why);
        (void)FAIL(why, "%s files hold centres, not %s", SPHERE_FORMATS[k].name,
                   options->are_queries ? "boxes, rays or matrices" : "--boxes");
        return NULL;
    }
    return open_table(in, path, options, why);
}

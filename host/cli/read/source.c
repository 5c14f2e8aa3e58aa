#include "source.h"

#include "lammps.h"
#include "npy.h"
#include "text.h"
#include "vtk.h"
#include "xyz.h"

static const struct {
    const char *name;
    bool (*recognise)(byte_stream preview);
    source *(*open)(byte_stream *in, const read_options *options, failure *why);
} SPHERE_FORMATS[] = {
    {"VTK", vtk_recognise, vtk_open},
    {"LAMMPS", lammps_recognise, lammps_open},
    {"XYZ", xyz_recognise, xyz_open},
};

source *source_open(byte_stream *in, const read_options *options, failure *why)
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
    return text_open(in, options, why);
}

/* The points of a legacy VTK file, in ASCII or binary, and their radius or diameter. */
#ifndef NEARPAIRS_VTK_H
#define NEARPAIRS_VTK_H

#include "source.h"

bool vtk_recognise(byte_stream preview);
source *vtk_open(byte_stream *in, const read_options *options, failure *why);

#endif

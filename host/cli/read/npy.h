/* NumPy's .npy format, versions 1 to 3: a two-dimensional array of floats or integers. */
#ifndef NEARPAIRS_NPY_H
#define NEARPAIRS_NPY_H

#include "source.h"

bool npy_recognise(byte_stream preview);
source *npy_open(byte_stream *in, const read_options *options, failure *why);

#endif

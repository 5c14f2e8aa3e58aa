/* XYZ and extended XYZ. */
#ifndef NEARPAIRS_XYZ_H
#define NEARPAIRS_XYZ_H

#include "source.h"

bool xyz_recognise(byte_stream preview);
source *xyz_open(byte_stream *in, const read_options *options, failure *why);

#endif

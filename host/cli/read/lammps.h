/* The text dumps of LAMMPS and LIGGGHTS, in the styles `atom` and `custom`. */
#ifndef NEARPAIRS_LAMMPS_H
#define NEARPAIRS_LAMMPS_H

#include "source.h"

bool lammps_recognise(byte_stream preview);
source *lammps_open(byte_stream *in, const read_options *options, failure *why);

#endif

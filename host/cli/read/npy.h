/* NumPy's .npy format, versions 1 to 3: a two-dimensional array of floats or integers. */
#ifndef NEARPAIRS_NPY_H
#define NEARPAIRS_NPY_H

#include "table.h"

#define NPY_MAGIC "\x93NUMPY"

/* `file` starts with NPY_MAGIC. */
bool npy_read(span file, const read_options *options, table *rows, failure *why);

#endif

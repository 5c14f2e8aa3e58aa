/* The caller's options for the OpenCL compiler. */
#ifndef NPR_BUILD_OPTIONS_H
#define NPR_BUILD_OPTIONS_H

#include "device.h"

/* Gives the device a copy, with blanks in place of the options that would change the arithmetic.
 * Flushing subnormals does not: the overlap rule allows for it. */
npr_status npr_keep_build_options(Engine *engine, const char *options);

#endif

/* Bringing the caller's columns to where kernels can read them. */
#ifndef NPR_UPLOAD_H
#define NPR_UPLOAD_H

#include "launch.h"

/* The C path reads columns in place, as a device does those in its own buffers. Otherwise they are
 * copied to the index's ARRAY_INPUT. The source's attributes go on to their own arrays. */
npr_status npr_upload(Chain *chain, const Index *index, const Source *source, KernelInput *shapes,
                      KernelInput *labels);

/* The same for the shapes of a source that needs no copy and no check. */
KernelInput npr_shapes_in_place(const Source *source);

#endif

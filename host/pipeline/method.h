/* Choosing how a frame's pairs are found. */
#ifndef NPR_METHOD_H
#define NPR_METHOD_H

#include "layout.h"
#include "runtime/tuning.h"

/* Settles NPR_METHOD_AUTO, and the axis of a sweep. */
Method npr_choose_method(const Source *source, npr_method asked, Profile profile);

#endif

/* From the caller's periods and kind of reach to the space that kernels read. */
#ifndef NPR_LATTICE_H
#define NPR_LATTICE_H

#include "engine.h"

/* Sets the source's space, and FORM_IN_SPACE unless it is the plain one. */
npr_status npr_resolve_space(Engine *engine, const npr_shapes *shapes, Source *source);

bool npr_same_space(const PackedSpace *a, const PackedSpace *b);
bool npr_is_periodic(const PackedSpace *space);
bool npr_is_skewed(const PackedSpace *space);

/* Zero where the world is open. */
double npr_width_of(const PackedSpace *space, Form form, int edge);

#endif

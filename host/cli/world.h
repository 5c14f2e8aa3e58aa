/* The periods in which a frame is searched: its file's, or those of --periodic. */
#ifndef NEARPAIRS_WORLD_H
#define NEARPAIRS_WORLD_H

#include "options.h"

/* Sets the lattice of the frame's shapes. `second` may be NULL, and otherwise gets the same. */
bool world_apply(const options *chosen, frame *first, frame *second, failure *why);

bool world_is_periodic(const npr_shapes *shapes);

bool worlds_match(const npr_shapes *a, const npr_shapes *b);

#endif

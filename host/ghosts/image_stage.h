/* From the candidates of ghosts.h to the outputs of a request. */
#ifndef NPR_IMAGE_STAGE_H
#define NPR_IMAGE_STAGE_H

#include "pipeline/search_state.h"

/* The stage that does it all, but for contact events. */
npr_status npr_visit_images(Engine *engine, SearchState *state);

#endif

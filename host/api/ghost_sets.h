/* The API's side of the sets that need ghosts. */
#ifndef NPR_GHOST_SETS_H
#define NPR_GHOST_SETS_H

#include "ghosts/ghosts.h"
#include "objects.h"

/* `set` may be NULL. */
static inline bool has_ghosts(const npr_set *set)
{
    return set && set->state == SET_BUILT && set->index.layout.has_ghosts;
}

static inline bool uses_ghosts(const npr_set *set, const npr_request *request)
{
    return has_ghosts(set) || has_ghosts(request->against);
}

npr_status npr_update_for_ghosts(npr_set *set, const npr_shapes *shapes);

/* For a request that uses ghosts. It finds the candidates, and so waits for the device. `cancels`
 * is the engine's count as the caller's call began. */
npr_status npr_prepare_ghosts(npr_search *search, npr_set *set, const npr_request *request,
                              uint32_t cancels, Task *task);

/* Fails, for whatever needs a set's own index. */
npr_status npr_refuse_for_ghosts(Engine *engine);

#endif

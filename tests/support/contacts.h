/* The right events, from the pairs of one frame after another, by sorting. */
#ifndef TESTS_CONTACTS_H
#define TESTS_CONTACTS_H

#include "scene.h"

/* A frame's pairs as contacts, in the result's order. Zeroed, it is the frame before the first. */
typedef struct contacts {
    npr_contact *items;
    uint64_t count;
} contacts;

/* Fails unless the result has the scene's pairs, and the right events since `previous`, which then
 * becomes this frame. */
void expect_events(contacts *previous, const scene *s, const npr_result *result);

/* The same for whichever pairs the result has. */
void expect_changes(contacts *previous, const scene *s, const npr_result *result);

/* A dense cloud that drifts. If `with_ids`, each frame lacks different entities, and has the rest
 * in another order. */
scene scene_at_frame(variant kind, uint32_t count, uint32_t frame, bool with_ids);

#endif

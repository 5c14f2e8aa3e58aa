/* Edits to a finder's set, each of which is also made to a scene that the oracles can read. There,
 * a removed row is an invalid entity. */
#ifndef TESTS_EDITOR_H
#define TESTS_EDITOR_H

#include "finder.h"

typedef struct editor {
    finder finder;
    scene scene;
    uint32_t *holes; /* In the order of their removal. */
    uint32_t hole_count;
} editor;

/* Gives the finder's set the first `count` rows of the pool, with its filters and ids. The scene
 * can grow to `room` rows. */
editor editor_open(finder f, const scene *pool, uint32_t count, uint32_t room);

/* Closes the finder too. */
void editor_close(editor *e);

/* The shape of a row, with no filter or id. */
npr_entity entity_of(const scene *s, uint32_t i);

bool editor_holds(const editor *e, uint32_t row);

/* Each changes the scene only if the library reports success. An insert must get the promised
 * row. */
npr_status editor_insert(editor *e, npr_entity entity);
npr_status editor_move(editor *e, uint32_t row, npr_entity entity);
npr_status editor_remove(editor *e, uint32_t row);

/* Searches the set as it stands, which must pass expect_result. */
void expect_edited_pairs(editor *e, npr_request request);

/* One single query of the whole world, which must find each entity of group 0 once, where it is. */
void expect_no_ghosts(editor *e);

#endif

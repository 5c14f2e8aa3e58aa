/* The rule for shapes that move or differ in kind, stated apart from the library. */
#ifndef TESTS_SWEPT_RULE_H
#define TESTS_SWEPT_RULE_H

#include "scene.h"

/* True if either of the scene's sets has displacements, or they differ in kind. */
bool is_swept(const scene *s);

/* The time from 0 to 1 at which the two first touch, or infinity if they never do or one is
 * invalid. Row j is of the scene's `against`, if it has one. Filters are left to the caller. */
double swept_time(const scene *s, npr_pair pair);

/* Which image of j it is that i meets. */
npr_shift swept_shift(const scene *s, npr_pair pair);

#endif

/* View-projection matrices, as a renderer makes them. */
#ifndef TESTS_CAMERA_H
#define TESTS_CAMERA_H

#include <nearpairs.h>

typedef struct camera {
    double eye[3];
    double forward[3]; /* A unit vector. */
    double slope;      /* Half of the view's width, and of its height, at a distance of 1. */
    double near, far;  /* `far` may be infinite. */
    npr_depth depth;
    bool reversed; /* The near plane has the greatest depth. */
} camera;

void camera_matrix(const camera *c, double rows[4][4]);

#endif

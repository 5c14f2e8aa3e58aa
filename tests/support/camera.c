#include "camera.h"

#include <math.h>

/* A row that gives scale * (how far a point is from the eye along `axis`) + offset. */
static void set_row(double row[4], const camera *c, const double axis[3], double scale,
                    double offset)
{
    row[3] = offset;
    for (int n = 0; n < 3; n++) {
        row[n] = scale * axis[n];
        row[3] -= row[n] * c->eye[n];
    }
}

void camera_matrix(const camera *c, double rows[4][4])
{
    const double *f = c->forward, level = hypot(f[0], f[1]);
    const double right[3] = {level > 0 ? f[1] / level : 1, level > 0 ? -f[0] / level : 0, 0};
    const double up[3] = {right[1] * f[2], -right[0] * f[2], right[0] * f[1] - right[1] * f[0]};

    /* Depth is a + b / distance. */
    const double least = c->depth == NPR_DEPTH_ZERO_TO_ONE ? 0 : -1;
    const double at_near = c->reversed ? 1 : least, at_far = c->reversed ? least : 1;
    const double a = at_near + (at_far - at_near) / (1 - c->near / c->far);
    set_row(rows[0], c, right, 1 / c->slope, 0);
    set_row(rows[1], c, up, 1 / c->slope, 0);
    set_row(rows[2], c, f, a, (at_near - a) * c->near);
    set_row(rows[3], c, f, 1, 0);
}

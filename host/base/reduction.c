/* In up to three dimensions, a basis is Minkowski-reduced once no edge can be shortened by another,
 * or by the sum or the difference of the other two. */
#include "reduction.h"

#include <math.h>
#include <string.h>

#define MAX_ROUNDS 100 /* A few are enough, unless rounding keeps a long edge from settling. */
#define TIE 0x1p-20    /* Keeps the edges of a hexagonal cell from trading places for ever. */
#define NOISE 0x1p-40  /* Of an edge's length: what is left of components that cancel. */

/* Takes from edge k the multiple of a sum of the other two that leaves it shortest. */
static bool shorten(double edges[3][3], int k, const double weights[2])
{
    double step[3];
    for (int axis = 0; axis < 3; axis++)
        step[axis] = weights[0] * edges[(k + 1) % 3][axis] + weights[1] * edges[(k + 2) % 3][axis];
    const double overlap = dot(edges[k], step);
    if (fabs(overlap) <= (0.5 + TIE) * dot(step, step)) return false;
    const double count = round(overlap / dot(step, step));
    for (int axis = 0; axis < 3; axis++) edges[k][axis] -= count * step[axis];
    return true;
}

static bool shorten_each(double edges[3][3])
{
    static const double weights[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    bool has_changed = false;
    for (int k = 0; k < 3; k++)
        for (int w = 0; w < 4; w++) has_changed |= shorten(edges, k, weights[w]);
    return has_changed;
}

/* An orthogonal lattice comes out as its periods, whatever basis it was given in. */
static void tidy(double edges[3][3])
{
    double diagonal[3][3] = {{0}};
    bool is_orthogonal = true;
    for (int k = 0; k < 3; k++) {
        const double noise = NOISE * sqrt(dot(edges[k], edges[k]));
        int components = 0;
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(edges[k][axis]) <= noise) edges[k][axis] = 0;
            diagonal[axis][axis] += fabs(edges[k][axis]);
            components += edges[k][axis] != 0;
        }
        is_orthogonal &= components <= 1;
    }
    if (is_orthogonal) memcpy(edges, diagonal, sizeof diagonal);
}

bool npr_reduce_lattice(double edges[3][3])
{
    int rounds = 0;
    while (rounds < MAX_ROUNDS && shorten_each(edges)) rounds++;
    if (rounds) tidy(edges);
    return rounds > 0;
}

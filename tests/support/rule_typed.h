/* The rule's arithmetic. rule.c includes this once for each type, as `real`, with TYPED to give
 * each name its suffix. */

static inline real TYPED(dot)(const real u[3], const double v[3])
{
    return (u[0] * (real)v[0] + u[1] * (real)v[1]) + u[2] * (real)v[2];
}

/* How many of each edge a vector spans. An axis that no edge touches has no say. */
static inline void TYPED(count_edges)(const lattice *cell, const real vector[3], real counts[3])
{
    real part[3];
    for (int axis = 0; axis < 3; axis++) part[axis] = cell->touches[axis] ? vector[axis] : 0;
    for (int k = 0; k < 3; k++) counts[k] = TYPED(dot)(part, cell->duals[k]);
}

static bool TYPED(is_near_enough)(const lattice *cell, const double point[3])
{
    real n[3];
    TYPED(count_edges)(cell, (real[3]){(real)point[0], (real)point[1], (real)point[2]}, n);
    return fabs(n[0]) <= 0x1p20 && fabs(n[1]) <= 0x1p20 && fabs(n[2]) <= 0x1p20;
}

/* From b to the image of it that is nearest to a: `n` in edges, and `s` as a vector. */
static void TYPED(nearest_image)(const rule *r, const shape *a, const shape *b, real n[3],
                                 real s[3])
{
    const double(*edge)[3] = r->cell.edges;
    real d[3];
    for (int axis = 0; axis < 3; axis++) {
        d[axis] = (real)a->min[axis] - (real)b->min[axis];
        if (r->boxes) d[axis] = (d[axis] + ((real)a->max[axis] - (real)b->max[axis])) * 0.5f;
    }
    TYPED(count_edges)(&r->cell, d, n);
    for (int k = 0; k < 3; k++) n[k] = rint(n[k]);
    for (int axis = 0; axis < 3; axis++)
        s[axis] = TYPED(dot)(n, (double[3]){edge[0][axis], edge[1][axis], edge[2][axis]});
}

static inline real TYPED(sum_of_squares)(const rule *r, const shape *a, const shape *b)
{
    real n[3], s[3] = {0};
    if (r->periodic) TYPED(nearest_image)(r, a, b, n, s);
    const real dx = ((real)a->min[0] - (real)b->min[0]) - s[0];
    const real dy = ((real)a->min[1] - (real)b->min[1]) - s[1];
    const real dz = ((real)a->min[2] - (real)b->min[2]) - s[2];
    return (dx * dx + dy * dy) + dz * dz;
}

static bool TYPED(spheres_overlap)(const rule *r, const shape *a, const shape *b)
{
    const real ra = (real)a->radius, rb = (real)b->radius;
    const real reach = r->reach == NPR_REACH_SUM ? ra + rb : ra > rb ? ra : rb;
    return TYPED(sum_of_squares)(r, a, b) <= reach * reach;
}

static bool TYPED(boxes_overlap)(const rule *r, const shape *a, const shape *b)
{
    real n[3], s[3] = {0};
    if (r->periodic) TYPED(nearest_image)(r, a, b, n, s);
    for (int axis = 0; axis < 3; axis++) {
        if (!((real)a->min[axis] - s[axis] <= b->max[axis] &&
              (real)b->min[axis] + s[axis] <= a->max[axis]))
            return false;
    }
    return true;
}

static npr_shift TYPED(shift)(const rule *r, const shape *a, const shape *b)
{
    real n[3], s[3];
    TYPED(nearest_image)(r, a, b, n, s);
    return (npr_shift){{(int32_t)n[0], (int32_t)n[1], (int32_t)n[2]}};
}

static real TYPED(square)(const rule *r, const shape *a, const shape *b)
{
    const real sum = TYPED(sum_of_squares)(r, a, b);
    return sum < (r->float64 ? 0x1p-898 : 0x1p-76) ? 0 : sum;
}

static real TYPED(distance)(const rule *r, const shape *a, const shape *b)
{
    return sqrt(TYPED(square)(r, a, b));
}

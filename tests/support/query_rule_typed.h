/* The query rules' arithmetic. query_rule.c includes this once for each type, as `real`, with TYPED
 * to give each name its suffix, and with the least radius as LEAST. */

static inline real TYPED(z)(real value)
{
    return fabs(value) < 4 * LEAST * LEAST ? 0 : value;
}

static inline real TYPED(dot)(const real u[3], const real v[3])
{
    return (u[0] * v[0] + u[1] * v[1]) + u[2] * v[2];
}

static inline real TYPED(dot_wide)(const real u[3], const double v[3])
{
    return TYPED(dot)(u, (real[3]){(real)v[0], (real)v[1], (real)v[2]});
}

static inline real TYPED(middle)(double min, double max)
{
    return ((real)min + (real)max) * 0.5f;
}

/* ---- Spheres, boxes and nearest points ------------------------------------------------------ */

/* A NaN stays one. */
static inline real TYPED(gap)(real min, real max, real centre)
{
    return centre < min ? min - centre : centre <= max ? 0 : centre - max;
}

/* Where the query or the entity is a box, and the entity is shifted by s. */
static bool TYPED(overlaps_box)(const rule *r, const question *q, const shape *e, const real s[3])
{
    real g[3];
    for (int axis = 0; axis < 3; axis++) {
        const real min = (real)e->min[axis] + s[axis], max = (real)e->max[axis] + s[axis];
        if (q->kind == NPR_QUERY_SPHERE)
            g[axis] = TYPED(gap)(min, max, (real)q->point[axis]);
        else if (!r->boxes)
            g[axis] = TYPED(gap)((real)q->min[axis], (real)q->max[axis], min);
        else
            g[axis] = min <= q->max[axis] && q->min[axis] <= max ? 0 : 1;
    }
    const real radius = (real)(q->kind == NPR_QUERY_SPHERE ? q->limit : e->radius);
    return TYPED(dot)(g, g) <= radius * radius;
}

/* Adds what the image that is n edges away has to say. `d` is between the centres. */
static void TYPED(try_image)(const rule *r, const question *q, const shape *e, const real d[3],
                             const real n[3], verdict *v)
{
    const double(*edge)[3] = q->cell.edges;
    real s[3], rest[3];
    for (int axis = 0; axis < 3; axis++) {
        s[axis] = TYPED(dot_wide)(n, (double[3]){edge[0][axis], edge[1][axis], edge[2][axis]});
        rest[axis] = d[axis] - s[axis];
    }
    const real sum = TYPED(dot)(rest, rest), limit = (real)q->limit;
    const real square = isnan(sum) ? INFINITY : TYPED(z)(sum), reach = limit + (real)e->radius;
    if (square < v->rank) v->rank = square;
    if (q->kind == NPR_QUERY_NEAREST)
        v->found |= square <= limit * limit;
    else if (q->kind == NPR_QUERY_SPHERE && !r->boxes)
        v->found |= sum <= reach * reach;
    else
        v->found |= TYPED(overlaps_box)(r, q, e, s);
}

static verdict TYPED(judge_range)(const rule *r, const question *q, const shape *e)
{
    real d[3], part[3], n[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool box = q->kind == NPR_QUERY_BOX;
        const bool endless = box && isinf(q->min[axis]) && isinf(q->max[axis]);
        d[axis] = (box ? TYPED(middle)(q->min[axis], q->max[axis]) : (real)q->point[axis]) -
                  (r->boxes ? TYPED(middle)(e->min[axis], e->max[axis]) : (real)e->min[axis]);
        part[axis] = q->cell.touches[axis] && !endless ? d[axis] : 0;
    }
    for (int k = 0; k < 3; k++) n[k] = rint(TYPED(dot_wide)(part, q->cell.duals[k]));

    verdict v = {.rank = INFINITY};
    const int far = q->tries_neighbours;
    for (int a = -far; a <= far; a++) {
        for (int b = -far; b <= far; b++) {
            for (int c = -far; c <= far; c++) {
                const real image[3] = {n[0] + (real)a, n[1] + (real)b, n[2] + (real)c};
                TYPED(try_image)(r, q, e, d, image, &v);
            }
        }
    }
    if (q->kind != NPR_QUERY_BOX) v.distance = sqrt((real)v.rank);
    return v;
}

/* ---- Rays, whose t is infinite for a miss --------------------------------------------------- */

static real TYPED(ray_meets_sphere)(const question *q, const shape *e)
{
    real m[3], d[3], l[3];
    for (int axis = 0; axis < 3; axis++) {
        m[axis] = (real)e->min[axis] - (real)q->point[axis];
        d[axis] = (real)q->direction[axis];
    }
    const real square = (real)e->radius * (real)e->radius;
    if (TYPED(dot)(m, m) <= square) return 0;
    const real b = TYPED(z)(TYPED(dot)(m, d));
    if (!(b > 0)) return INFINITY;
    const real u = TYPED(z)(b / TYPED(dot)(d, d));
    for (int axis = 0; axis < 3; axis++) l[axis] = m[axis] - u * d[axis];
    if (!(TYPED(dot)(l, l) <= square)) return INFINITY;
    const real half_chord = sqrt(TYPED(z)(square - TYPED(dot)(l, l)));
    const real t = TYPED(z)(u - TYPED(z)(half_chord / sqrt(TYPED(dot)(d, d))));
    return t < 0 ? 0 : t;
}

static real TYPED(ray_meets_box)(const question *q, const shape *e)
{
    real t = 0, first_exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const real o = (real)q->point[axis], d = (real)q->direction[axis];
        const real min = (real)e->min[axis], max = (real)e->max[axis];
        if (d == 0) {
            if (o < min || max < o) return INFINITY;
            continue;
        }
        t = fmax(t, TYPED(z)(TYPED(z)((d > 0 ? min : max) - o) / d));
        first_exit = fmin(first_exit, TYPED(z)(TYPED(z)((d > 0 ? max : min) - o) / d));
    }
    return t <= first_exit ? t : INFINITY;
}

/* ---- Frusta --------------------------------------------------------------------------------- */

static bool TYPED(is_outside)(const rule *r, const double plane[4], real length, const shape *e)
{
    real p[3];
    for (int axis = 0; axis < 3; axis++)
        p[axis] = (real)(plane[axis] > 0 ? e->max[axis] : plane[axis] < 0 ? e->min[axis] : 0);
    const real height = TYPED(z)(TYPED(dot_wide)(p, plane) + (real)plane[3]);
    return height < (r->boxes ? 0 : -((real)e->radius * length));
}

static verdict TYPED(judge)(const rule *r, const question *q, const shape *e)
{
    if (is_ray(q->kind)) {
        const real t = r->boxes ? TYPED(ray_meets_box)(q, e) : TYPED(ray_meets_sphere)(q, e);
        return (verdict){.found = isfinite(t) && t <= q->limit, .rank = t, .distance = t};
    }
    if (q->kind != NPR_QUERY_FRUSTUM) return TYPED(judge_range)(r, q, e);
    for (uint32_t k = 0; k < q->plane_count; k++)
        if (TYPED(is_outside)(r, q->planes[k], (real)q->normal_lengths[k], e)) return (verdict){0};
    return (verdict){.found = true};
}

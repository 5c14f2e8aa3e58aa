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
    const real reach = (real)e->radius + (real)q->radius, square = reach * reach;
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
        const real low = o - (real)q->half_extents[axis], high = o + (real)q->half_extents[axis];
        if (d == 0) {
            if (high < min || max < low) return INFINITY;
            continue;
        }
        t = fmax(t, TYPED(z)(TYPED(z)(d > 0 ? min - high : max - low) / d));
        first_exit = fmin(first_exit, TYPED(z)(TYPED(z)(d > 0 ? max - low : min - high) / d));
    }
    return t <= first_exit ? t : INFINITY;
}

/* ---- Boxes with rounded edges, which a sphere and a box make together ----------------------- */

static inline real TYPED(ratio)(real dividend, real divisor)
{
    const real quotient = isnan(dividend) ? 0 : TYPED(z)(dividend) / divisor;
    return TYPED(z)(quotient);
}

/* Cuts the times from span[0] to span[1] down to those at which t * d is within `radius` of m. */
static void TYPED(cut_to_ball)(const real m[3], const real d[3], real radius, real span[2])
{
    const real speed = TYPED(dot)(d, d), u = speed ? TYPED(ratio)(TYPED(dot)(m, d), speed) : 0;
    const real l[3] = {m[0] - u * d[0], m[1] - u * d[1], m[2] - u * d[2]};
    const real room = radius * radius - TYPED(dot)(l, l);
    if (!(TYPED(dot)(l, l) <= radius * radius)) span[0] = INFINITY;
    if (!speed || span[0] == INFINITY) return;
    const real half = TYPED(ratio)(sqrt(TYPED(z)(room)), sqrt(speed));
    span[0] = fmax(span[0], TYPED(z)(u - half));
    span[1] = fmin(span[1], u + half);
}

/* When t * d passes the two sides, the earlier first. With a d of zero, that is never or ever. */
static void TYPED(crossings)(real low, real high, real d, real at[2])
{
    at[0] = d ? TYPED(ratio)(d > 0 ? low : high, d) : TYPED(z)(low) > 0 ? INFINITY : -INFINITY;
    at[1] = d ? TYPED(ratio)(d > 0 ? high : low, d) : TYPED(z)(high) < 0 ? -INFINITY : INFINITY;
}

/* The hit in the piece that begins at s. Unless `stays`, it has left the slabs that end at s. */
static real TYPED(hit_in_piece)(const real low[3], const real high[3], real radius, const real d[3],
                                real s, bool stays, real last)
{
    real m[3] = {0}, v[3] = {0}, span[2] = {s, last};
    int outside = 0;
    for (int axis = 0; axis < 3; axis++) {
        real at[2];
        TYPED(crossings)(low[axis], high[axis], d[axis], at);
        const bool before = s < at[0], after = stays ? s > at[1] : s >= at[1];
        if (before || !after) span[1] = fmin(span[1], at[!before]);
        if (!before && !after) continue;
        m[axis] = before == (d[axis] >= 0) ? low[axis] : high[axis];
        v[axis] = d[axis];
        outside++;
    }
    if (outside <= 1) return s;
    TYPED(cut_to_ball)(m, v, radius, span);
    return span[0] <= span[1] ? span[0] : INFINITY;
}

/* Tries every piece, and takes the least t. */
static real TYPED(ray_meets_rounded_box)(const real low[3], const real high[3], real radius,
                                         const real d[3])
{
    real starts[7] = {0}, last = INFINITY, t = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        real at[2];
        TYPED(crossings)(low[axis] - radius, high[axis] + radius, d[axis], at);
        starts[6] = fmax(starts[6], at[0]);
        last = fmin(last, at[1]);
        TYPED(crossings)(low[axis], high[axis], d[axis], starts + 2 * axis);
    }
    if (!radius) return starts[6] <= last ? starts[6] : INFINITY;
    for (int k = 0; k < 14; k++) {
        const real s = starts[k / 2];
        if (starts[6] <= s && s <= last && isfinite(s))
            t = fmin(t, TYPED(hit_in_piece)(low, high, radius, d, s, k % 2, last));
    }
    return t;
}

static real TYPED(cast_meets)(const rule *r, const question *q, const shape *e)
{
    const double *half = q->half_extents;
    if (r->boxes && !q->radius) return TYPED(ray_meets_box)(q, e);
    if (!r->boxes && !half[0] && !half[1] && !half[2]) return TYPED(ray_meets_sphere)(q, e);
    const real radius = (real)(r->boxes ? q->radius : e->radius);
    real low[3], high[3], d[3], g[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (real)e->min[axis] - ((real)q->point[axis] + (real)half[axis]);
        high[axis] = (real)e->max[axis] - ((real)q->point[axis] - (real)half[axis]);
        d[axis] = (real)q->direction[axis];
        g[axis] = TYPED(gap)(low[axis], high[axis], 0);
    }
    if (TYPED(dot)(g, g) <= radius * radius) return 0;
    return TYPED(ray_meets_rounded_box)(low, high, radius, d);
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
        const real t = TYPED(cast_meets)(r, q, e);
        return (verdict){.found = isfinite(t) && t <= q->limit, .rank = t, .distance = t};
    }
    if (q->kind != NPR_QUERY_FRUSTUM) return TYPED(judge_range)(r, q, e);
    for (uint32_t k = 0; k < q->plane_count; k++)
        if (TYPED(is_outside)(r, q->planes[k], (real)q->normal_lengths[k], e)) return (verdict){0};
    return (verdict){.found = true};
}

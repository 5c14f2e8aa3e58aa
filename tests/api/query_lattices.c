/* Queries in lattices that are given in a sheared basis. The answers are compared with a search of
 * every image in reach, in float64 and in a well-shaped basis that the library never sees. */
#include "suites.h"

#include "rule.h"

enum { ENTITIES = 24, QUERIES = 6 };

/* Negative if the entity, moved by `shift`, overlaps the query. For a nearest query, its distance.
 */
static double clearance(const scene *s, npr_query_kind kind, const query *q, const shape *e,
                        const double shift[3])
{
    double squares = 0, widest = -INFINITY;
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        const double low = e->min[axis] + shift[axis], high = e->max[axis] + shift[axis];
        const double gap = kind == NPR_QUERY_NEAREST
                               ? fabs((low + high) / 2 - q->point[axis])
                               : fmax(low - q->max[axis], q->min[axis] - high);
        squares += gap > 0 ? gap * gap : 0;
        widest = fmax(gap, widest);
    }
    if (kind == NPR_QUERY_NEAREST) return sqrt(squares);
    return (widest < 0 ? widest : sqrt(squares)) - e->radius - q->limit;
}

static double least_clearance(const scene *s, const lattice *plain, npr_query_kind kind,
                              const query *q, uint32_t row)
{
    const shape e = shape_of(s, row);
    int first[3], last[3];
    for (int k = 0; k < 3; k++) {
        double middle = 0, reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double sides = q->max[axis] - q->min[axis] + e.max[axis] - e.min[axis];
            middle += plain->duals[k][axis] * (q->point[axis] - e.min[axis]);
            reach += fabs(plain->duals[k][axis]) * (sides + 3 * plain->least_width);
        }
        first[k] = (int)floor(middle - reach);
        last[k] = (int)ceil(middle + reach);
    }
    double least = INFINITY;
    for (int a = first[0]; a <= last[0]; a++) {
        for (int b = first[1]; b <= last[1]; b++) {
            for (int c = first[2]; c <= last[2]; c++) {
                double shift[3];
                for (int axis = 0; axis < 3; axis++) {
                    shift[axis] = a * plain->edges[0][axis] + b * plain->edges[1][axis] +
                                  c * plain->edges[2][axis];
                }
                least = fmin(clearance(s, kind, q, &e, shift), least);
            }
        }
    }
    return least;
}

static bool is_within_limit(const scene *s)
{
    const lattice l = lattice_of(s);
    for (int k = 0; k < 3; k++)
        if (hypot(hypot(l.edges[k][0], l.edges[k][1]), l.edges[k][2]) > 1000 * l.least_width)
            return false;
    return true;
}

/* Adds multiples of periodic edges to each other, which keeps the lattice. */
static void shear(rng *random, scene *s)
{
    for (int turns = random_int(random, 0, 8); turns > 0; turns--) {
        const uint32_t k = random_below(random, s->dims);
        const uint32_t other = (k + 1 + random_below(random, s->dims - 1)) % s->dims;
        const int count = random_int(random, -9, 9);
        if (!s->lattice[k][0] && !s->lattice[k][1] && !s->lattice[k][2]) continue;
        scene next = *s;
        for (int axis = 0; axis < 3; axis++)
            next.lattice[k][axis] += count * s->lattice[other][axis];
        if (is_within_limit(&next)) *s = next;
    }
}

/* A box is a needle, a sheet or a block. The corners of any other query are its point. */
static query random_query(rng *random, const scene *s, npr_query_kind kind, double width)
{
    query q = {.limit = kind == NPR_QUERY_SPHERE ? random_real(random, 0, width) : 0};
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        const double most = kind != NPR_QUERY_BOX ? 0 : one_in(random, 3) ? 4 : 0.05;
        const double half = random_real(random, 0, most * width);
        q.point[axis] = scene_rounded(s, random_real(random, -1, 2) * width);
        q.min[axis] = scene_rounded(s, q.point[axis] - half);
        q.max[axis] = scene_rounded(s, q.point[axis] + half);
    }
    return q;
}

static void expect_list(const scene *s, const lattice *plain, const batch *b, uint32_t i,
                        const npr_result *result)
{
    const double tolerance = s->float64 ? 1e-9 : 1e-4;
    double least[ENTITIES], previous = 0;
    bool found[ENTITIES] = {false};
    for (uint32_t row = 0; row < ENTITIES; row++)
        least[row] = least_clearance(s, plain, b->kind, &b->items[i], row);
    for (uint64_t n = result->offsets[i]; n < result->offsets[i + 1]; n++) {
        const uint32_t row = result->neighbours[n];
        ck_assert(!found[row]);
        found[row] = true;
        if (b->kind != NPR_QUERY_NEAREST) continue;
        const double distance =
            s->float64 ? result->distances.float64[n] : result->distances.float32[n];
        ck_assert_msg(fabs(distance - least[row]) < tolerance && distance >= previous,
                      "%s: query %u has row %u at %g, not %g", s->name, i, row, distance,
                      least[row]);
        previous = distance;
    }
    if (b->kind == NPR_QUERY_NEAREST)
        ck_assert_uint_eq(result->offsets[i + 1] - result->offsets[i], b->k);
    for (uint32_t row = 0; row < ENTITIES; row++) {
        ck_assert_msg(fabs(least[row] - previous) < tolerance ||
                          found[row] == (least[row] < previous),
                      "%s: query %u of kind %d %s row %u, whose clearance is %g", s->name, i,
                      b->kind, found[row] ? "found" : "missed", row, least[row]);
    }
}

static void expect_trial(variant kind, uint64_t seed)
{
    rng random = {seed};
    cell proportions = cells[seed % CELL_COUNT];
    if (one_in(&random, 3)) proportions.open[random_below(&random, 2) + 1] = true;
    if (proportions.open[0]) proportions.open[1] = false;
    scene s = scene_in_cell(kind, proportions, 6, ENTITIES, seed);
    scene_name_seed(&s, seed);
    scene exact = s;
    exact.float64 = true;
    const lattice plain = lattice_of(&exact);
    shear(&random, &s);

    finder f = finder_open_on(shared_context(), choose_options(&random, &s));
    finder_update(&f, f.set, &s);
    for (int asked = NPR_QUERY_SPHERE; asked <= NPR_QUERY_NEAREST; asked++) {
        batch b = batch_of(asked, QUERIES);
        if (asked == NPR_QUERY_NEAREST) b.k = random_int(&random, 1, ENTITIES);
        for (uint32_t i = 0; i < QUERIES; i++)
            b.items[i] = random_query(&random, &s, asked, plain.least_width);
        expect_status(f.context, finder_run_batch(&f, &s, &b, all_about(&b)), NPR_OK);
        for (uint32_t i = 0; i < QUERIES; i++) expect_list(&s, &plain, &b, i, &f.result);
        batch_free(&b);
    }
    finder_close(&f);
    scene_free(&s);
}

START_TEST(no_answer_depends_on_the_basis)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 10;
    for (uint64_t seed = first; seed - first < scenes; seed++) expect_trial(variant_of(_i), seed);
}
END_TEST

/* Two entities, at the corner and the centre of a cube of side 4 that is given with a shear. */
static scene sheared_cube(variant kind, double radius)
{
    scene s = scene_pile(kind, 2);
    scene_place(&s, 0, (double[3]){0}, radius);
    scene_place(&s, 1, (double[3]){2, 2, 2}, radius);
    scene_set_period(&s, 4);
    s.lattice[1][0] = 20;
    return s;
}

/* The second radius is too large for pairs in this basis. */
START_TEST(the_centre_of_a_sheared_cube_is_half_a_diagonal_away)
{
    for (int large = 0; large < 2; large++) {
        scene s = sheared_cube(variant_of(_i), large * 0.5);
        batch b = {.kind = NPR_QUERY_NEAREST, .count = 1, .items = &(query){.point = {0}}, .k = 2};
        answers right = oracle_answers(&s, &b);
        ck_assert_double_eq(right.items[1].distance, scene_rounded(&s, sqrt(4.0 * s.dims)));
        expect_queries(&s, &b);
        answers_free(&right);
        scene_free(&s);
    }
}
END_TEST

START_TEST(an_edited_set_is_queried_in_the_same_lattice)
{
    scene s = sheared_cube(SPHERES_3D, 0);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    const batch b = {
        .kind = NPR_QUERY_NEAREST, .count = 1, .items = &(query){.point = {0}}, .k = 2};
    expect_single_queries(&f, &s, &b);
    const npr_entity moved = {.size = sizeof moved, .centre = {1.5, 2, 1}};
    expect_status(f.context, npr_set_move(f.set, 1, &moved), NPR_OK);
    scene_place(&s, 1, moved.centre, 0);
    expect_single_queries(&f, &s, &b);
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_search_run(f.search, f.set, NULL, &f.result), NPR_OK);
    expect_single_queries(&f, &s, &b);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* Two tight clouds, diagonally just out of reach, make the grid fall back on a tree. One entity
 * meets the first cloud across a face. */
START_TEST(pairs_keep_the_given_basis_between_queries)
{
    scene s = scene_block(variant_of(_i), 6000, (float[3]){0.01F, 0.01F, 0.01F}, 1);
    scene_set_period(&s, 20);
    s.lattice[1][0] = 60;
    for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, 0.5);
    scene other = scene_slice(&s, 0, s.count);
    scene_translate(&other, (double[3]){0.75, 0.75, 0});
    scene_place(&other, 7, (double[3]){0, 20, 0}, 0.5);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 3, 1);
    finder f = finder_open();
    npr_request request = {.shifts = true};
    request.against = finder_add_set(&f, &other, (npr_set_options){.method = NPR_METHOD_GRID});
    for (int frame = 0; frame < 2; frame++) {
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        ck_assert_int_eq(f.result.method, NPR_METHOD_TREE);
        ck_assert_uint_eq(f.result.count, s.count);
        ck_assert_int_eq(f.result.shifts[0].periods[0], 3);
        ck_assert_int_eq(f.result.shifts[0].periods[1], -1);
        expect_batch(&f, &s, &b, all_about(&b));
    }
    npr_set_destroy(request.against);
    finder_close(&f);
    batch_free(&b);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

/* Each step along b moves an image by a fifth of a, so a column along y sees five copies of x. */
START_TEST(an_endless_column_meets_images_from_several_cells)
{
    scene s = scene_pile(variant_of(_i), 3);
    scene_set_period(&s, 10);
    s.lattice[1][0] = 2;
    for (uint32_t i = 0; i < s.count; i++) scene_place(&s, i, (double[3]){4.0 + i}, 0.25);
    const double ends[][2] = {{-INFINITY, INFINITY}, {1e6, INFINITY}, {-1e30, 1e30}, {500, 600}};
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    for (size_t n = 0; n < LENGTH(ends); n++) {
        query q = {.min = {-0.1, ends[n][0], -1}, .max = {0.1, ends[n][1], 1}};
        const batch b = {.kind = NPR_QUERY_BOX, .count = 1, .items = &q};
        expect_status(f.context, finder_run_batch(&f, &s, &b, SORTED), NPR_OK);
        ck_assert_uint_eq(f.result.count, 2);
        ck_assert_uint_eq(f.result.neighbours[0], 0);
        ck_assert_uint_eq(f.result.neighbours[1], 2);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *query_lattices_suite(void)
{
    Suite *suite = suite_create("query_lattices");
    TCase *small = add_small_group(suite);
    const variants periodic = tree_worlds() & ALL_VARIANTS << PERIODIC;
    add_for_variants(small, the_centre_of_a_sheared_cube_is_half_a_diagonal_away, periodic);
    add_for_variants(small, an_endless_column_meets_images_from_several_cells, periodic);
    if (!on_a_device()) tcase_add_test(small, an_edited_set_is_queried_in_the_same_lattice);
    TCase *medium = add_group(suite, "medium");
    add_for_variants(medium, pairs_keep_the_given_basis_between_queries,
                     periodic & SPHERE_VARIANTS << PERIODIC);
    add_for_variants(medium, no_answer_depends_on_the_basis, periodic);
    return suite;
}

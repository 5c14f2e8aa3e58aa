/* Periodic scenes that are too large for brute force. Their values are multiples of 1/64, so no
 * image is rounded, and their pairs follow from those of a smaller or an open scene. */
#include "rule.h"
#include "suites.h"

/* Cost is judged against an open world, as it depends on the width of the vectors. */
enum { MOST_TESTS_PER_OPEN_TEST = 4 };

static void snap(scene *s)
{
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t k = 0; k < s->width; k++)
            scene_set(s, i, k, rint(64 * scene_get(s, i, k)) / 64);
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            s->lattice[k][axis] = rint(64 * s->lattice[k][axis]) / 64;
}

/* In float32, whose open kernels every configuration has. */
static uint64_t tests_in_an_open_world(const scene *s)
{
    const variant kind =
        s->dims == 3 ? (s->boxes ? BOXES_3D : SPHERES_3D) : (s->boxes ? BOXES_2D : SPHERES_2D);
    scene open = scene_pile(kind, s->count);
    for (uint32_t i = 0; i < s->count; i++) scene_copy_row(&open, i, s, i);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &open, (npr_request){.output = NPR_OUTPUT_COUNT}),
                  NPR_OK);
    finder_close(&f);
    scene_free(&open);
    return f.result.tests;
}

static scene repeated(const scene *tile, uint32_t times)
{
    scene s = scene_like(tile, tile->count * times * times * (tile->dims == 3 ? times : 1));
    for (uint32_t i = 0; i < s.count; i++) {
        const uint32_t copy = i / tile->count, x = copy % times, y = copy / times % times;
        const uint32_t z = copy / times / times;
        scene_copy_row(&s, i, tile, i % tile->count);
        scene_move_by_edges(&s, i, (double[3]){x, y, z});
    }
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++) s.lattice[k][axis] *= times;
    return s;
}

static void expect_distinct_overlaps(const scene *s, const npr_result *sorted)
{
    const rule r = rule_of(s);
    for (uint64_t k = 0; k < sorted->count; k++) {
        const npr_pair pair = sorted->pairs[k];
        const shape a = shape_of(s, pair.i), b = shape_of(s, pair.j);
        const bool is_new = k == 0 || pair_rank(sorted->pairs[k - 1]) < pair_rank(pair);
        if (!is_new || pair.i >= pair.j || !rule_overlap(&r, &a, &b))
            ck_abort_msg("%s: (%u, %u) is extra", s->name, pair.i, pair.j);
    }
}

START_TEST(a_cell_repeated_has_its_pairs_repeated_at_the_usual_cost)
{
    const int shapes[] = {ORTHOGONAL, TRICLINIC, SHARP};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(shapes); k++) {
        scene tile = scene_periodic(_i, cells[shapes[k]], 200, k);
        snap(&tile);
        scene s = repeated(&tile, tile.dims == 3 ? 4 : 8);
        const uint64_t open_tests = tests_in_an_open_world(&s);
        if (k == 1) scene_unwrap(&s, 100, k);
        expect_status(f.context, finder_run(&f, &s, SORTED), NPR_OK);
        expect_distinct_overlaps(&s, &f.result);
        ck_assert_uint_eq(f.result.count, s.count / tile.count * oracle_count(&tile));
        ck_assert_uint_le(f.result.tests, MOST_TESTS_PER_OPEN_TEST * open_tests);
        scene_free(&tile);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(a_cluster_cut_up_by_the_faces_keeps_its_pairs_and_its_cost)
{
    scene whole = scene_cloud(_i, 6000, 1);
    snap(&whole);
    scene s = scene_slice(&whole, 0, whole.count);
    scene_set_period(&s, 30000);
    scene_wrap(&s);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, SORTED), NPR_OK);
    expect_pairs(&whole, f.result.pairs, f.result.count, true);
    ck_assert_uint_le(f.result.tests, MOST_TESTS_PER_OPEN_TEST * tests_in_an_open_world(&whole));
    finder_close(&f);
    scene_free(&whole);
    scene_free(&s);
}
END_TEST

Suite *large_periodic_suite(void)
{
    Suite *suite = suite_create("large_periodic");
    TCase *medium = add_group(suite, "medium");
    const variants all = periodic_variants();
    add_for_variants(medium, a_cell_repeated_has_its_pairs_repeated_at_the_usual_cost, all);
    add_for_variants(medium, a_cluster_cut_up_by_the_faces_keeps_its_pairs_and_its_cost, all);
    return suite;
}

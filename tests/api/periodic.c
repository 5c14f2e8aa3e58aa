/* Periodic worlds: entities meet by their nearest images. */
#include "suites.h"

enum { COUNT = 150 };

/* Frees the scene. */
static void expect_wrapped_with(npr_set_options options, scene s)
{
    finder f = finder_open_on(shared_context(), options);
    expect_frame_across_faces(&f, &s, ANY_ORDER);
    finder_close(&f);
    scene_free(&s);
}

static void expect_wrapped(scene s)
{
    expect_wrapped_with((npr_set_options){0}, s);
}

/* ---- Cells ---------------------------------------------------------------------------------- */

START_TEST(each_axis_is_periodic_or_open_on_its_own)
{
    for (unsigned periodic = 1; periodic < 1U << dims_of(_i); periodic++) {
        cell c = cells[ORTHOGONAL];
        for (int axis = 0; axis < 3; axis++) c.open[axis] = !(periodic >> axis & 1);
        expect_wrapped(scene_periodic(_i, c, COUNT, periodic));
    }
}
END_TEST

START_TEST(a_cell_may_be_skewed_and_partly_open)
{
    for (int k = 0; k < CELL_COUNT; k++) expect_wrapped(scene_periodic(_i, cells[k], COUNT, k));
}
END_TEST

START_TEST(edges_may_lie_along_other_axes_or_point_backward)
{
    const cell swapped = {.edges = {{0, 1, 0}, {1.2, 0, 0}, {0, 0, 1}}};
    const cell backward = {.edges = {{-1, 0, 0}, {0, 1.2, 0}, {0, 0, -1}}};
    cell half_open = swapped;
    half_open.open[1] = true;
    expect_wrapped(scene_periodic(_i, swapped, COUNT, 1));
    expect_wrapped(scene_periodic(_i, backward, COUNT, 2));
    expect_wrapped(scene_periodic(_i, half_open, COUNT, 3));
}
END_TEST

START_TEST(the_lattice_may_change_every_frame)
{
    scene s = scene_periodic(_i, cells[ORTHOGONAL], COUNT, 1);
    finder f = finder_open();
    uint64_t last_checksum = 0;
    for (int frame = 0; frame < 6; frame++) {
        expect_frame(&f, &s, SORTED);
        const uint64_t checksum = npr_checksum(f.result.pairs, f.result.count);
        ck_assert_uint_ne(checksum, last_checksum);
        last_checksum = checksum;
        s.lattice[1][0] += 0.2;
        s.lattice[1][1] *= 0.98;
        if (frame == 3) s.lattice[0][0] = 0;
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(wrapped_cells_are_read_once_however_few_there_are)
{
    const double widths[] = {2.01, 3, 3.99};
    for (size_t k = 0; k < LENGTH(widths); k++) {
        for (int across = 0; across <= 3; across++) {
            scene s = scene_in_cell(_i, cells[k % 2 ? TRICLINIC : ORTHOGONAL], widths[k], 70, k);
            scene_collapse_wide_boxes(&s);
            const float hint = across ? (float)widths[k] / (float)across : 0;
            expect_wrapped_with((npr_set_options){.method = NPR_METHOD_GRID, .cell_size = hint}, s);
        }
    }
}
END_TEST

START_TEST(the_reach_need_not_divide_the_period)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.method = NPR_METHOD_GRID});
    for (uint32_t axis = 0; axis < dims_of(_i); axis++) {
        scene s = scene_pile(_i, 2);
        scene_set_period(&s, 105);
        for (uint32_t i = 0; i < 2; i++) {
            scene_resize(&s, i, 5);
            scene_move(&s, i, axis, i ? 99 : 1);
        }
        expect_frame(&f, &s, ANY_ORDER);
        ck_assert_uint_eq(f.result.count, 1);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

/* ---- Positions ------------------------------------------------------------------------------ */

START_TEST(positions_may_lie_far_outside_the_cell)
{
    const int distances[] = {1, 300, (1 << 20) - 16};
    for (size_t d = 0; d < LENGTH(distances); d++) {
        for (int k = 0; k < CELL_COUNT; k++) {
            scene s = scene_periodic(_i, cells[k], COUNT / 2, d);
            scene_unwrap(&s, distances[d], k);
            expect_wrapped(s);
        }
    }
}
END_TEST

/* Entities that touch their neighbours, on a grid that has both faces of the cell in it. */
static scene scene_face_to_face(variant kind, double spacing)
{
    enum { SPACES = 4, POINTS = SPACES + 1 };
    scene s = scene_pile(kind, POINTS * POINTS * (dims_of(kind) == 3 ? POINTS : 1));
    scene_set_period(&s, SPACES * spacing);
    for (uint32_t i = 0; i < s.count; i++) {
        const uint32_t x = i % POINTS, y = i / POINTS % POINTS, z = i / POINTS / POINTS;
        scene_place(&s, i, (double[3]){x * spacing, y * spacing, z * spacing}, spacing / 2);
    }
    return s;
}

START_TEST(entities_may_lie_on_a_face_or_an_ulp_off_it)
{
    for (int ulps = -1; ulps <= 1; ulps++) {
        scene s = scene_face_to_face(_i, 1);
        for (uint32_t i = 0; i < s.count; i += 2)
            scene_set(&s, i, i % s.dims, scene_nudged(&s, scene_get(&s, i, i % s.dims), ulps));
        expect_wrapped(s);
    }
}
END_TEST

/* Wrapping the stray entity into the cell would round it: the least stray, onto the far face. */
START_TEST(wrapping_rounds_no_pair_away)
{
    const double spacing = 0.7, strays[] = {-1e-20, -4 * spacing, 4 * spacing, 4000 * spacing};
    for (size_t k = 0; k < LENGTH(strays); k++) {
        for (uint32_t stray = 0; stray < 3; stray++) {
            scene s = scene_face_to_face(_i, spacing);
            scene_move(&s, stray, stray % s.dims, strays[k]);
            expect_wrapped(s);
        }
    }
}
END_TEST

START_TEST(a_sparse_world_may_have_a_cluster_around_its_corner)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_in_cell(_i, cells[k], k % 2 ? 3e4 : 500, COUNT, k);
        scene cluster = scene_cloud(_i, COUNT - 20, k);
        for (uint32_t i = 0; i < cluster.count; i++) scene_copy_row(&s, i, &cluster, i);
        scene_wrap(&s);
        expect_wrapped(s);
        scene_free(&cluster);
    }
}
END_TEST

/* ---- Sizes ---------------------------------------------------------------------------------- */

START_TEST(every_reach_may_be_just_under_half_the_width)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_in_cell(_i, cells[k], 4, 60, k);
        /* Across an oblique face, a cube is up to the root of 3 times as wide as its side. */
        const double radius = s.boxes && k > CHANNEL ? 0.577 : 0.99999;
        for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, radius);
        expect_wrapped(s);
    }
}
END_TEST

START_TEST(sizes_may_be_mixed)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_in_cell(_i, cells[k], 16, 300, k);
        for (uint32_t i = 0; i < s.count; i++)
            scene_resize(&s, i, i % 50 ? ldexp(1, -(int)(i % 11)) : s.boxes ? 2.3 : 3.99);
        expect_wrapped(s);
    }
}
END_TEST

START_TEST(a_box_may_be_infinite_along_an_open_axis)
{
    scene s = scene_periodic(_i, cells[CHANNEL], COUNT, 1);
    for (uint32_t i = 0; i < s.count; i += 7) {
        if (i % 3 != 0) scene_set(&s, i, 1, -INFINITY);
        if (i % 3 != 1) scene_set(&s, i, s.dims + 1, INFINITY);
    }
    expect_wrapped(s);
}
END_TEST

/* ---- With other options --------------------------------------------------------------------- */

START_TEST(filters_hold_across_faces)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_in_cell(_i, cells[k], 4, COUNT, k);
        s.groups = scene_labels(&s, 3, 1);
        if (k % 2) s.masks = scene_labels(&s, 8, 2);
        if (k % 2) s.categories = scene_labels(&s, 8, 3);
        expect_wrapped(s);
    }
}
END_TEST

START_TEST(two_sets_meet_across_faces)
{
    finder f = finder_open();
    for (int k = 0; k < CELL_COUNT; k++) {
        scene all = scene_periodic(_i, cells[k], COUNT + 50, k);
        scene_unwrap(&all, k % 3, k);
        const uint32_t split = k % 2 ? 50 : COUNT;
        scene s = scene_slice(&all, 0, split), other = scene_slice(&all, split, all.count - split);
        s.against = &other;
        npr_set *against = finder_add_set(&f, &other, (npr_set_options){0});
        expect_frame_across_faces(&f, &s, (npr_request){.against = against});
        npr_set_destroy(against);
        scene_free(&all);
        scene_free(&s);
        scene_free(&other);
    }
    finder_close(&f);
}
END_TEST

START_TEST(brute_force_wraps_too)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_periodic(_i, cells[k], COUNT / 2, k);
        scene_unwrap(&s, 5, k);
        expect_wrapped_with((npr_set_options){.method = NPR_METHOD_BRUTE}, s);
    }
}
END_TEST

START_TEST(any_hint_keeps_the_pairs_across_faces)
{
    const float hints[] = {1e-30f, 0.1f, 0.77f, 1.9f, 50, 1e30f};
    for (size_t k = 0; k < LENGTH(hints); k++) {
        const npr_set_options options = {.cell_size = hints[k]};
        expect_wrapped_with(options, scene_periodic(_i, cells[ORTHOGONAL], COUNT, k));
        expect_wrapped_with(options, scene_periodic(_i, cells[OBLIQUE], COUNT, k));
    }
}
END_TEST

Suite *periodic_suite(void)
{
    Suite *suite = suite_create("periodic");
    TCase *small = add_small_group(suite);
    const variants all = periodic_variants();
    add_for_variants(small, each_axis_is_periodic_or_open_on_its_own, all);
    add_for_variants(small, a_cell_may_be_skewed_and_partly_open, all);
    add_for_variants(small, edges_may_lie_along_other_axes_or_point_backward, all);
    add_for_variants(small, the_lattice_may_change_every_frame, all);
    add_for_variants(small, wrapped_cells_are_read_once_however_few_there_are, all);
    add_for_variants(small, the_reach_need_not_divide_the_period, all);
    add_for_variants(small, positions_may_lie_far_outside_the_cell, all);
    add_for_variants(small, entities_may_lie_on_a_face_or_an_ulp_off_it, all);
    add_for_variants(small, wrapping_rounds_no_pair_away, all);
    add_for_variants(small, a_sparse_world_may_have_a_cluster_around_its_corner, all);
    add_for_variants(small, every_reach_may_be_just_under_half_the_width, all);
    add_for_variants(small, sizes_may_be_mixed, all);
    add_for_variants(small, a_box_may_be_infinite_along_an_open_axis, all & BOX_VARIANTS);
    add_for_variants(small, filters_hold_across_faces, all);
    add_for_variants(small, two_sets_meet_across_faces, all);
    add_for_variants(small, brute_force_wraps_too, all);
    add_for_variants(small, any_hint_keeps_the_pairs_across_faces, all);
    return suite;
}

/* Every periodic image that is in reach. */
#include "image_checks.h"

/* Copper's shells have 12, 6, 24 and 12 atoms, at 2.56, 3.62, 4.43 and 5.11. */
START_TEST(copper_has_its_shells_of_neighbours)
{
    const struct {
        double cutoff;
        uint64_t neighbours;
    } shells[] = {{2.5, 0}, {3, 12}, {4, 18}, {5, 42}, {5.2, 54}};
    finder f = finder_open();
    for (uint32_t repeats = 1; repeats <= 2; repeats++) {
        for (size_t k = 0; k < LENGTH(shells); k++) {
            scene s = scene_copper(_i, repeats, shells[k].cutoff);
            expect_images(&f, &s, graph_of(&s));
            for (uint32_t i = 0; i <= s.count; i++)
                ck_assert_uint_eq(f.result.offsets[i], i * shells[k].neighbours);
            scene_free(&s);
        }
    }
    finder_close(&f);
}
END_TEST

/* It exactly touches its second image each way. */
START_TEST(a_half_list_has_the_positive_shifts_of_an_entitys_own_images)
{
    scene s = scene_pile(_i, 1);
    s.images = NPR_IMAGES_ALL;
    s.lattice[1][1] = 1.5;
    scene_place(&s, 0, (double[3]){7, -20.25, 0}, 1.5);
    finder f = finder_open();
    expect_images(&f, &s, (npr_request){.sorted = true, .shifts = true});
    ck_assert_uint_eq(f.result.count, 2);
    ck_assert_mem_eq(f.result.shifts, ((npr_shift[]){{{0, 1, 0}}, {{0, 2, 0}}}),
                     2 * sizeof(npr_shift));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_vector_goes_from_i_to_the_image_of_j)
{
    scene s = scene_pile(SPHERES_3D, 2);
    s.images = NPR_IMAGES_ALL;
    scene_set_period(&s, 10);
    scene_place(&s, 0, (double[3]){1, 0, 0}, 2);
    scene_place(&s, 1, (double[3]){29, 1, -10}, 2);
    finder f = finder_open();
    expect_images(&f, &s, graph_of(&s));
    ck_assert_uint_eq(f.result.entry_count, 2);
    ck_assert_mem_eq(f.result.shifts, ((npr_shift[]){{{-3, 0, 1}}, {{3, 0, -1}}}),
                     2 * sizeof(npr_shift));
    const float right[] = {-2, 1, 0, 2, -1, 0};
    for (size_t k = 0; k < LENGTH(right); k++)
        ck_assert_float_eq(f.result.vectors.float32[k], right[k]);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* This also checks one oracle against the other. */
START_TEST(a_short_reach_finds_only_the_nearest_images)
{
    finder f = finder_open();
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_periodic(_i, cells[k], 40, k);
        scene_unwrap(&s, 3, k);
        s.images = NPR_IMAGES_ALL;
        expect_images(&f, &s, everything_about(&s));
        expect_result(&s, everything_about(&s), &f.result);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(any_basis_of_copper_has_the_same_neighbours)
{
    const int bases[][3][3] = {{{1, 0, 0}, {7, 1, 0}, {-4, 5, 1}},
                               {{2, 1, 1}, {1, 1, 0}, {3, 1, 1}},
                               {{0, 0, -1}, {0, 1, 0}, {1, 40, 0}}};
    finder f = finder_open();
    for (size_t b = 0; b < LENGTH(bases); b++) {
        scene s = scene_copper(_i, 1, 5);
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                s.lattice[k][axis] = COPPER_EDGE * bases[b][k][axis];
        expect_images(&f, &s, graph_of(&s));
        ck_assert_uint_eq(f.result.entry_count, 4 * UINT64_C(42));
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

/* Near the limit of 2^20 periods, float32 rounds a shift by a good part of the cell. */
START_TEST(entities_may_be_a_million_periods_apart)
{
    finder f = finder_open();
    const int shapes[] = {ORTHOGONAL, TRICLINIC, SLAB};
    for (size_t k = 0; k < LENGTH(shapes); k++) {
        scene s = scene_in_cell(_i, cells[shapes[k]], 0.7, 3, k);
        s.images = NPR_IMAGES_ALL;
        for (uint32_t i = 0; i < s.count; i++) {
            const double far = (i % 2 ? 1e6 : -1e6) + 1000 * i;
            scene_move_by_edges(&s, i, (double[3]){far, i < 2 ? far : -far, i});
        }
        expect_images(&f, &s, graph_of(&s));
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(a_slab_may_be_anywhere_along_its_open_axis)
{
    finder f = finder_open();
    scene s = scene_in_cell(_i, cells[CHANNEL], 0.6, 6, 1);
    s.images = NPR_IMAGES_ALL;
    for (uint32_t i = 0; i < s.count; i++) scene_move(&s, i, 1, (double[]){0, 1e7, -1e30}[i / 2]);
    if (s.boxes) scene_set(&s, 0, s.dims + 1, INFINITY);
    expect_images(&f, &s, graph_of(&s));
    ck_assert_uint_gt(f.result.count, 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(seeded_crystals_are_right_under_every_option)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 0) * ALL_VARIANTS;
    const uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250) / 25 + 10;
    uint64_t pairs = 0;
    for (uint64_t k = 0; k < scenes; k++)
        pairs += expect_any_crystal((crystal_plan){.kind = _i, .images = NPR_IMAGES_ALL},
                                    first + PERIODIC * k + _i);
    ck_assert_uint_gt(pairs, scenes);
}
END_TEST

/* Huge and tiny values, with a reach under half of the cell, as one group's cell or all images. */
START_TEST(extreme_scenes_have_the_pairs_of_the_nearest_image)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 0) * ALL_VARIANTS;
    for (uint64_t k = 0; k < setting("NEARPAIRS_TEST_SCENES", 250) / 50 + 2; k++) {
        rng random = {first + k};
        scene s = choose_scene(&random, (int)(k % 2) * PERIODIC + _i, first + k), given = s;
        if (k % 2) {
            given.lattices = &s.lattice;
            given.lattice_count = 1;
            memset(given.lattice, 0, sizeof given.lattice);
        } else {
            given.images = NPR_IMAGES_ALL;
        }
        finder f = finder_with_margin(one_in(&random, 2) ? choose_length(&random, &s) : 0);
        const npr_status status = finder_run(&f, &given, everything_about(&s));
        ck_assert_msg(status == NPR_OK, "%s: %s", s.name, npr_message(f.context));
        expect_result(&s, everything_about(&s), &f.result);
        finder_close(&f);
        scene_free(&s);
    }
}
END_TEST

START_TEST(sphere_queries_find_every_image)
{
    static const npr_output outputs[] = {NPR_OUTPUT_GROW, NPR_OUTPUT_CHUNKS, NPR_OUTPUT_COUNT};
    const uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250) / 20 + 5;
    uint64_t pairs = 0;
    for (uint64_t k = 0; k < scenes; k++) {
        rng random = {k};
        const crystal_plan plan = {_i, random_below(&random, 16), NPR_IMAGES_ALL,
                                   .lattice_count = k % 3 ? 0 : 3};
        scene s = scene_crystal(plan, k);
        scene asking = scene_split(&s, random_below(&random, s.count + 1));
        asking.against = &s;
        asking.reach = NPR_REACH_SUM; /* That of a query in every set. */
        if (one_in(&random, 4)) {
            s.categories = scene_labels(&s, 4, k);
            asking.masks = scene_labels(&asking, 4, ~k);
        }
        /* The queries reach far further than the entities do. */
        for (uint32_t i = 0; k % 2 && i < s.count; i++)
            scene_resize(&s, i, scene_radius(&s, i) / 16);
        finder f = finder_with_margin(one_in(&random, 4) ? 0.1 * crystal_reach(&s) : 0);
        npr_request request = {.output = outputs[random_below(&random, LENGTH(outputs))]};
        if (request.output == NPR_OUTPUT_GROW && on_a_device() && one_in(&random, 2))
            request.output = NPR_OUTPUT_DEVICE;
        if (request.output != NPR_OUTPUT_COUNT) {
            request.sorted = one_in(&random, 2);
            request.shifts = !one_in(&random, 4);
            request.distances = one_in(&random, 2);
            request.capacity = 100;
        }
        expect_image_queries(&f, &asking, request);
        pairs += f.result.count;
        finder_close(&f);
        scene_free(&asking);
        scene_free(&s);
    }
    ck_assert_uint_gt(pairs, scenes);
}
END_TEST

/* Of an atom's 42 neighbours, 6 are its own images. */
START_TEST(a_query_excludes_every_image_of_a_row)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    const npr_shapes shapes = scene_shapes(&s);
    npr_queries queries = {.size = sizeof queries,
                           .kind = NPR_QUERY_SPHERE,
                           .count = s.count,
                           .points = {shapes.centres[0]},
                           .limits = shapes.radii};
    finder f = finder_open();
    for (int excludes = 0; excludes < 2; excludes++) {
        queries.exclude_self = excludes;
        expect_status(f.context, finder_run(&f, &s, (npr_request){.queries = &queries}), NPR_OK);
        ck_assert_uint_eq(f.result.count, s.count * (excludes ? UINT64_C(36) : 43));
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(pairs_can_be_oriented_by_id)
{
    scene s = scene_pile(SPHERES_3D, 2);
    s.images = NPR_IMAGES_ALL;
    s.lattice[0][0] = 4;
    scene_place(&s, 0, (double[3]){0}, 2);
    scene_place(&s, 1, (double[3]){1}, 1);
    s.ids = copied_array((uint64_t[]){9, 5}, s.count, sizeof *s.ids);
    finder f = finder_open();
    const npr_request request = {.oriented_by_id = true, .sorted = true, .shifts = true};
    expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
    static const npr_pair pairs[] = {{0, 0}, {1, 0}, {1, 0}};
    static const npr_shift shifts[] = {{{1, 0, 0}}, {{0, 0, 0}}, {{1, 0, 0}}};
    ck_assert_uint_eq(f.result.count, LENGTH(pairs));
    ck_assert_int_eq(memcmp(f.result.pairs, pairs, sizeof pairs), 0);
    ck_assert_int_eq(memcmp(f.result.shifts, shifts, sizeof shifts), 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *images_suite(void)
{
    Suite *suite = suite_create("images");
    TCase *group = add_image_group(suite);
    const variants all = image_variants();
    const variants atoms = all & (ONLY(SPHERES_3D) | ONLY(SPHERES_3D_FLOAT64));
    add_for_variants(group, copper_has_its_shells_of_neighbours, atoms);
    add_for_variants(group, a_half_list_has_the_positive_shifts_of_an_entitys_own_images, all);
    tcase_add_test(group, a_vector_goes_from_i_to_the_image_of_j);
    add_for_variants(group, a_short_reach_finds_only_the_nearest_images, all);
    add_for_variants(group, any_basis_of_copper_has_the_same_neighbours, atoms);
    add_for_variants(group, entities_may_be_a_million_periods_apart, all);
    add_for_variants(group, a_slab_may_be_anywhere_along_its_open_axis, all);
    add_for_variants(group, seeded_crystals_are_right_under_every_option, all);
    if (!on_a_device())
        add_for_variants(group, extreme_scenes_have_the_pairs_of_the_nearest_image, all);
    add_for_variants(group, sphere_queries_find_every_image, all & SPHERE_VARIANTS);
    tcase_add_test(group, a_query_excludes_every_image_of_a_row);
    tcase_add_test(group, pairs_can_be_oriented_by_id);
    return suite;
}

/* What only the gpu profile does: lists from the scan, heavy traversals in several launches, and
 * BVHs with only the rounds that they need. */
#include "suites.h"

#define FULL_LISTS ((npr_request){.lists = NPR_LISTS_FULL})

/* Several levels, some entities that need teams, and an invalid one. */
static scene mixed_sizes(int world, uint32_t count)
{
    scene s = scene_in_world(world, count, 1);
    for (uint32_t i = 0; i < count; i += 7) scene_resize(&s, i, i % 2 ? 0.02 : 0.8);
    for (uint32_t i = 1; i < count / 3; i++) scene_copy_row(&s, 3 * i + 1, &s, 1);
    scene_set(&s, 5, 0, NAN);
    return s;
}

static finder skipping_finder(const char *tuning, npr_method method)
{
    npr_context_options options = context_options();
    options.tuning = tuning;
    return finder_open_on(open_context(options),
                          (npr_set_options){.method = method, .skip_invalid = true});
}

START_TEST(the_scan_writes_the_lists_of_any_scene)
{
    finder f = skipping_finder("scanned_lists=0", NPR_METHOD_GRID);
    for (uint64_t seed = 0; seed < 12; seed++) {
        rng random = {seed};
        scene s = seed < 2 ? mixed_sizes(_i, 2400) : choose_scene(&random, _i, seed);
        if (seed % 2) s.groups = scene_labels(&s, 2, seed);
        expect_frame(&f, &s, FULL_LISTS);
        scene_free(&s);
    }
    npr_context_destroy(f.context);
}
END_TEST

START_TEST(the_general_scan_finds_plain_pairs_too)
{
    finder f = skipping_finder("lean_scan=0", NPR_METHOD_GRID);
    scene s = mixed_sizes(SPHERES_3D, 2400);
    expect_frame(&f, &s, ANY_ORDER);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

/* The room is reserved, so only the limit on a launch can make a frame run again. */
START_TEST(a_heavy_traversal_is_split_and_the_next_frame_starts_so)
{
    enum { COUNT = 2500 };
    finder f = skipping_finder("launch_tests=1000,team_groups=2",
                               _i % 2 ? NPR_METHOD_TREE : NPR_METHOD_GRID);
    scene pile = scene_pile(SPHERES_3D, COUNT), cloud = scene_cloud(SPHERES_3D, COUNT, 1);
    npr_request request = _i < 2 ? ANY_ORDER : FULL_LISTS;
    request.capacity = all_pairs_among(COUNT);
    expect_frame(&f, &cloud, request);
    ck_assert(!f.result.ran_again);
    for (int frame = 0; frame < 2; frame++) {
        expect_status(f.context, finder_run(&f, &pile, request), NPR_OK);
        ck_assert_int_eq(f.result.ran_again, frame == 0);
        ck_assert_uint_eq(f.result.count, all_pairs_among(COUNT));
    }
    expect_frame(&f, &pile, request);
    expect_frame(&f, &cloud, request);
    npr_context_destroy(f.context);
    scene_free(&pile);
    scene_free(&cloud);
}
END_TEST

START_TEST(split_traversals_serve_margins_two_sets_and_chunks)
{
    npr_context_options options = context_options();
    options.tuning = "launch_tests=1,team_groups=1,window_pairs=1";
    const npr_set_options set = {.margin = _i == 0 ? 0.1 : 0};
    finder f = finder_open_on(open_context(options), set);
    scene s = scene_pile(SPHERES_3D, _i == 2 ? 1700 : 900), other = scene_pile(SPHERES_3D, 1000);
    npr_request request = {.output = _i == 2 ? NPR_OUTPUT_CHUNKS : NPR_OUTPUT_GROW};
    if (_i < 2) {
        s.against = &other;
        request.against = finder_add_set(&f, &other, set);
    }
    expect_frame(&f, &s, request);
    npr_context_destroy(f.context);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

/* With outliers at several scales, one round of keys leaves all the others in one run. */
START_TEST(a_bvh_is_built_again_when_it_needs_more_rounds)
{
    enum { COUNT = 6000 };
    finder f = finder_with_method(NPR_METHOD_TREE);
    scene s = scene_cloud(SPHERES_3D, COUNT, 1);
    const npr_request request = {.capacity = 10 * (uint64_t)COUNT};
    for (int frame = 0; frame < 5; frame++) {
        for (uint32_t i = 0; frame == 2 && i < 9; i++)
            scene_move(&s, i, i % 3, pow(1e8, 1 + floor(i / 3.0)));
        expect_frame(&f, &s, request);
        ck_assert_int_eq(f.result.ran_again, frame == 2);
        ck_assert_uint_lt(f.result.tests, 200 * (uint64_t)COUNT);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_traversal_that_cannot_run_again_gets_every_round_first)
{
    enum { COUNT = 6000 };
    finder f = finder_with_method(NPR_METHOD_TREE);
    scene s = scene_cloud(SPHERES_3D, COUNT, 1);
    expect_frame(&f, &s, ANY_ORDER);
    scene_move(&s, 0, 0, 1e9);
    const npr_request request = {.output = NPR_OUTPUT_DEVICE, .capacity = 10 * (uint64_t)COUNT};
    expect_status(f.context, finder_submit(&f, &s, request), NPR_OK);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    ck_assert(!f.result.ran_again);
    ck_assert_uint_lt(f.result.tests, 200 * (uint64_t)COUNT);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* At some of these offsets, the other pile is in no middle line of a stencil. */
START_TEST(a_heavy_line_beside_an_entitys_own_splits_the_scan_too)
{
    enum { COUNT = 3000, LOOSE = 20 };
    for (int step = 0; step < 7; step++) {
        finder f = skipping_finder("launch_tests=1000,team_groups=1", NPR_METHOD_GRID);
        scene piles[2] = {scene_pile(SPHERES_3D, COUNT), scene_pile(SPHERES_3D, COUNT)};
        for (uint32_t i = 0; i < 2 * COUNT; i++) {
            const uint32_t row = i / 2;
            for (uint32_t axis = 0; axis < 3 && row < LOOSE; axis++)
                scene_move(&piles[i % 2], row, axis, 5 * sin(3.0 * i + axis));
            if (i % 2) scene_move(&piles[1], row, 1, 0.15 * step);
        }
        const npr_request request = {
            .output = NPR_OUTPUT_COUNT,
            .against = finder_add_set(&f, &piles[1], (npr_set_options){.method = NPR_METHOD_GRID})};
        expect_status(f.context, finder_run(&f, &piles[0], request), NPR_OK);
        ck_assert(f.result.ran_again || f.result.tests < 2000000);
        npr_context_destroy(f.context);
        scene_free(&piles[0]);
        scene_free(&piles[1]);
    }
}
END_TEST

Suite *gpu_scans_suite(void)
{
    Suite *suite = suite_create("gpu_scans");
    if (!on_gpu_profile()) return suite;
    TCase *medium = add_group(suite, "medium");
    add_for_worlds(medium, the_scan_writes_the_lists_of_any_scene, ALL_VARIANTS);
    tcase_add_test(medium, the_general_scan_finds_plain_pairs_too);
    tcase_add_loop_test(medium, a_heavy_traversal_is_split_and_the_next_frame_starts_so, 0, 3);
    tcase_add_loop_test(medium, split_traversals_serve_margins_two_sets_and_chunks, 0, 3);
    tcase_add_test(medium, a_bvh_is_built_again_when_it_needs_more_rounds);
    tcase_add_test(medium, a_traversal_that_cannot_run_again_gets_every_round_first);
    tcase_add_test(medium, a_heavy_line_beside_an_entitys_own_splits_the_scan_too);
    return suite;
}

/* A margin saves searches while shapes move and grow a little, and never changes a result. */
#include "suites.h"

enum { COUNT = 90, FRAMES = 12 };
static const double margin = 0.25, step = 0.03; /* The fifth step leaves the margin. */

/* Returns how many frames were within the margin. */
static int expect_slow_motion(finder *f, scene *s, npr_request request)
{
    int kept = 0, changed = 0;
    uint64_t last_count = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_frame(f, s, request);
        kept += f->result.within_margin;
        changed += f->result.count != last_count;
        last_count = f->result.count;
        scene_drift(s, step, 1);
    }
    ck_assert_int_gt(changed, 2);
    return kept;
}

START_TEST(slow_motion_is_searched_again_at_every_fifth_step)
{
    finder f = finder_with_margin(margin);
    scene s = scene_in_world(_i, COUNT, 1);
    ck_assert_int_eq(expect_slow_motion(&f, &s, everything_about(&s)), FRAMES - 3);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(every_output_works_with_a_margin)
{
    npr_pair buffer[10 * COUNT];
    const npr_request requests[] = {
        {.output = NPR_OUTPUT_GROW},
        {.output = NPR_OUTPUT_COUNT},
        {.output = NPR_OUTPUT_BUFFER, .buffer = buffer, .capacity = LENGTH(buffer)},
        {.output = NPR_OUTPUT_CHUNKS, .capacity = 50, .sorted = true},
        {.output = NPR_OUTPUT_CHUNKS, .capacity = 50, .lists = NPR_LISTS_FULL, .shifts = true},
    };
    finder f = finder_with_margin(margin);
    scene s = scene_in_world(_i, COUNT, 1);
    for (size_t k = 0; k < LENGTH(requests); k++) {
        const int kept = expect_slow_motion(&f, &s, requests[k]);
        ck_assert_int_lt(kept, FRAMES);
        if (requests[k].output != NPR_OUTPUT_CHUNKS) ck_assert_int_gt(kept, 0);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(events_and_filters_hold_within_the_margin)
{
    finder f = finder_with_margin(margin);
    scene s = scene_in_world(_i, 2 * COUNT, 1);
    s.groups = scene_labels(&s, 2, 1);
    s.masks = scene_labels(&s, 4, 2);
    npr_request request = {0};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    uint64_t events_within = 0;
    for (int frame = 0; frame < 7; frame++) {
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        expect_events(&previous, &s, &f.result);
        if (f.result.within_margin) events_within += f.result.began_count + f.result.ended_count;
        scene_drift(&s, step, 1);
    }
    ck_assert_uint_gt(events_within, 0);
    free(previous.items);
    npr_history_destroy(request.history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_frame_within_the_margin_makes_fewer_tests)
{
    scene s = scene_cloud(SPHERES_3D, 2000, 1);
    finder f = finder_with_margin(0.1);
    expect_frame(&f, &s, ANY_ORDER);
    const uint64_t first_tests = f.result.tests;
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert(f.result.within_margin);
    ck_assert_uint_lt(f.result.tests, first_tests / 2);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* Couples that are within two ulps of touching along x, and far from each other. */
static scene scene_of_couples(int world)
{
    scene s = scene_pile(variant_of(world), 60);
    if (world >= PERIODIC) s.lattice[0][0] = 10;
    rng random = {1};
    for (uint32_t i = 0; i < s.count; i += 2) {
        const double x = random_real(&random, -30, 30), radius = random_real(&random, 0.4, 0.5);
        const double other = x + 2 * radius + (world >= PERIODIC && i % 4 ? 10 : 0);
        scene_place(&s, i, (double[3]){x, 2 * i}, radius);
        scene_place(&s, i + 1, (double[3]){scene_nudged(&s, other, (int)(i % 5) - 2), 2 * i},
                    radius);
    }
    return s;
}

/* A frame in which each of a couple is farther back and smaller, then one in which they meet.
 * Returns whether the second was within the margin. */
static bool expect_approach(int world, double distance, double growth)
{
    scene met = scene_of_couples(world), apart = scene_of_couples(world);
    for (uint32_t i = 0; i < apart.count; i++) {
        scene_move(&apart, i, 0, i % 2 ? distance : -distance);
        if (growth != 0) scene_resize(&apart, i, scene_radius(&apart, i) - growth);
    }
    finder f = finder_with_margin(margin);
    expect_frame(&f, &apart, ANY_ORDER);
    ck_assert_uint_eq(f.result.count, 0);
    expect_frame(&f, &met, ANY_ORDER);
    ck_assert_uint_gt(f.result.count, 0);
    finder_close(&f);
    scene_free(&met);
    scene_free(&apart);
    return f.result.within_margin;
}

START_TEST(shapes_that_each_cross_about_half_the_margin_meet_head_on)
{
    ck_assert(expect_approach(_i, 0.45 * margin, 0));
    ck_assert(!expect_approach(_i, 0.55 * margin, 0));
    for (int bits = 5; bits < 53; bits += bits < 24 ? 3 : 7) {
        expect_approach(_i, (0.5 - ldexp(1, -bits)) * margin, 0);
        expect_approach(_i, (0.5 + ldexp(1, -bits)) * margin, 0);
    }
}
END_TEST

START_TEST(growth_uses_up_the_margin_as_motion_does)
{
    ck_assert(expect_approach(_i, 0, 0.45 * margin));
    ck_assert(!expect_approach(_i, 0, 0.55 * margin));
    ck_assert(expect_approach(_i, 0.2 * margin, 0.2 * margin));
    ck_assert(!expect_approach(_i, 0.3 * margin, 0.3 * margin));
}
END_TEST

START_TEST(smoothing_lengths_may_grow_under_a_margin)
{
    finder f = finder_with_margin(margin);
    scene s = scene_in_world(PERIODIC + _i, COUNT, 1);
    s.reach = NPR_REACH_MAX;
    int kept = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_frame(&f, &s, SORTED);
        kept += f.result.within_margin;
        scene_drift(&s, step, 1);
        for (uint32_t i = 0; i < s.count; i += 2)
            scene_resize(&s, i, scene_radius(&s, i) + step / 2);
    }
    ck_assert(0 < kept && kept < FRAMES - 1);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(shifts_follow_shapes_that_are_wrapped_across_a_face)
{
    finder f = finder_with_margin(margin);
    scene s = scene_periodic(_i, cells[TRICLINIC], COUNT, 1);
    int crossings = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_frame(&f, &s, everything_about(&s));
        scene_drift(&s, step, 1);
        scene unwrapped = scene_slice(&s, 0, s.count);
        scene_wrap(&s);
        for (uint32_t i = 0; i < s.count; i++)
            crossings += scene_get(&s, i, 0) != scene_get(&unwrapped, i, 0);
        scene_free(&unwrapped);
    }
    ck_assert_int_gt(crossings, 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* The larger ones put several images of a shape within the margin of another. */
START_TEST(any_margin_gives_the_same_pairs)
{
    const double margins[] = {1e-300, 1e-9, 1.5, 4, 1e6};
    for (size_t k = 0; k < LENGTH(margins); k++) {
        finder f = finder_with_margin(margins[k]);
        scene s = scene_in_world(_i, 60, k);
        for (int frame = 0; frame < 3; frame++) {
            expect_frame(&f, &s, WITH_SHIFTS);
            scene_drift(&s, 0.24 * fmin(margins[k], 10), 1);
        }
        finder_close(&f);
        scene_free(&s);
    }
}
END_TEST

START_TEST(a_wider_list_that_passes_the_memory_limit_is_done_without)
{
    enum { LIMIT = 4 << 20 };
    scene s = scene_cloud(SPHERES_3D, 2400, 1); /* All of its pairs take 2 MiB at the least. */
    finder f = finder_with_limit(LIMIT, (npr_set_options){.margin = 100});
    for (int frame = 0; frame < 3; frame++) {
        expect_frame(&f, &s, SORTED);
        ck_assert(!f.result.within_margin);
        ck_assert_uint_le(bytes_held(&f.result), LIMIT);
        scene_drift(&s, step, 1);
    }
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(two_frames_in_flight_keep_a_margin_each_and_share_a_history)
{
    finder f[2] = {finder_with_margin(2 * margin), finder_with_margin(2 * margin)};
    scene s[2] = {scene_in_world(_i, COUNT, 1), scene_in_world(_i, COUNT, 1)};
    scene_drift(&s[1], step, 1);
    npr_request request = everything_about(s);
    expect_status(f->context, npr_history_create(f->context, &request.history), NPR_OK);
    contacts previous = {0};
    int kept = 0;
    expect_status(f->context, finder_submit(&f[0], &s[0], request), NPR_OK);
    for (int frame = 0; frame < FRAMES; frame++) {
        const int now = frame % 2, next = 1 - now;
        expect_status(f->context, finder_submit(&f[next], &s[next], request), NPR_OK);
        expect_status(f->context, finder_wait(&f[now]), NPR_OK);
        expect_result(&s[now], request, &f[now].result);
        expect_events(&previous, &s[now], &f[now].result);
        kept += f[now].result.within_margin;
        scene_drift(&s[now], 2 * step, 1);
    }
    ck_assert(0 < kept && kept < FRAMES - 2);
    free(previous.items);
    npr_history_destroy(request.history);
    for (int k = 0; k < 2; k++) {
        finder_close(&f[k]);
        scene_free(&s[k]);
    }
}
END_TEST

Suite *margins_suite(void)
{
    Suite *suite = suite_create("margins");
    TCase *small = add_small_group(suite), *medium = add_group(suite, "medium");
    add_for_worlds(small, slow_motion_is_searched_again_at_every_fifth_step, ALL_VARIANTS);
    add_for_worlds(medium, every_output_works_with_a_margin, ALL_VARIANTS);
    add_for_worlds(small, events_and_filters_hold_within_the_margin, ALL_VARIANTS);
    tcase_add_test(small, a_frame_within_the_margin_makes_fewer_tests);
    add_for_worlds(small, shapes_that_each_cross_about_half_the_margin_meet_head_on, ALL_VARIANTS);
    add_for_worlds(small, growth_uses_up_the_margin_as_motion_does, ALL_VARIANTS);
    add_for_variants(small, smoothing_lengths_may_grow_under_a_margin,
                     periodic_variants() & SPHERE_VARIANTS);
    add_for_variants(small, shifts_follow_shapes_that_are_wrapped_across_a_face,
                     periodic_variants());
    add_for_worlds(small, any_margin_gives_the_same_pairs, ALL_VARIANTS);
    tcase_add_test(medium, a_wider_list_that_passes_the_memory_limit_is_done_without);
    add_for_worlds(medium, two_frames_in_flight_keep_a_margin_each_and_share_a_history,
                   ALL_VARIANTS);
    return suite;
}

/* All images from frame to frame: margins, memory, cost, and searches that end early. */
#include "image_checks.h"

/* A few entities, each of which meets several images of every other. */
static scene small_crystal(variant kind, uint32_t count)
{
    scene s = scene_in_cell(kind, cells[TRICLINIC], 0.5, count, 1);
    s.images = NPR_IMAGES_ALL;
    return s;
}

START_TEST(a_margin_lasts_until_an_entity_has_moved_by_half_of_it)
{
    scene s = small_crystal(_i, 5);
    finder f = finder_with_margin(0.2);
    for (int frame = 0; frame < 24; frame++) {
        npr_request request = graph_of(&s);
        request.lists = frame % 3;
        expect_images(&f, &s, request);
        ck_assert_int_eq(f.result.within_margin, frame % 4 != 0);
        scene_drift(&s, 0.03, 1);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(wrapping_keeps_a_margin_and_changes_the_shifts)
{
    scene s = small_crystal(_i, 5);
    finder f = finder_with_margin(0.2);
    for (int frame = 0; frame < 4; frame++) {
        expect_images(&f, &s, graph_of(&s));
        ck_assert_int_eq(f.result.within_margin, frame > 0);
        for (uint32_t i = 0; i < s.count; i++)
            scene_move_by_edges(&s, i, (double[3]){i, -frame, i % 2});
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_margin_starts_again_when_the_world_changes)
{
    scene s = small_crystal(SPHERES_3D, 5);
    finder f = finder_with_margin(0.2);
    for (int change = 0; change < 5; change++) {
        if (change == 1) s.lattice[0][0] *= 0.7;
        if (change == 2) scene_resize(&s, 3, 0.9);
        if (change == 3) s.count--;
        if (change == 4) s.groups = scene_labels(&s, 2, 1);
        for (int frame = 0; frame < 2; frame++) {
            expect_images(&f, &s, graph_of(&s));
            ck_assert_int_eq(f.result.within_margin, frame);
        }
    }
    s.masks = scene_labels(&s, 2, 2);
    expect_images(&f, &s, graph_of(&s));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(one_set_goes_from_all_images_to_an_open_world_and_back)
{
    scene crystal = small_crystal(SPHERES_3D, 5), cloud = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_with_margin(_i * 0.2);
    for (int turn = 0; turn < 2; turn++) {
        expect_images(&f, &crystal, graph_of(&crystal));
        expect_frame(&f, &cloud, everything_about(&cloud));
    }
    finder_close(&f);
    scene_free(&crystal);
    scene_free(&cloud);
}
END_TEST

START_TEST(two_frames_are_in_flight)
{
    scene s[2] = {small_crystal(SPHERES_3D, 4), small_crystal(SPHERES_3D, 6)};
    finder f[2] = {finder_open(), finder_open()};
    for (int k = 0; k < 2; k++)
        expect_status(f[k].context, finder_submit(&f[k], &s[k], graph_of(&s[k])), NPR_OK);
    for (int k = 0; k < 2; k++) {
        expect_status(f[k].context, finder_wait(&f[k]), NPR_OK);
        image_audit a = {.scene = &s[k], .request = graph_of(&s[k])};
        audit_images(&a, &f[k].result);
        free(a.found.items);
        finder_close(&f[k]);
        scene_free(&s[k]);
    }
}
END_TEST

/* A margin may be done without, so a failure need not show. */
START_TEST(a_frame_survives_each_failed_allocation)
{
    scene s = _i ? scene_batch(SPHERES_3D, 3, 2) : small_crystal(SPHERES_3D, 3);
    s.images = NPR_IMAGES_ALL;
    if (_i) scene_give_types(&s, 2, (double[]){5, 0, 0, 3});
    npr_context *context = open_context(counted_options());
    uint64_t call = 0;
    for (bool reached = true; reached;) {
        finder f = finder_open_on(context, (npr_set_options){.margin = _i * 0.2});
        allocations.failing_call = allocations.calls + ++call;
        const npr_status status = finder_run(&f, &s, graph_of(&s));
        reached = _i && status == NPR_OK ? allocations.calls >= allocations.failing_call
                                         : failure_was_reported(context, status);
        allocations.failing_call = 0;
        expect_images(&f, &s, graph_of(&s));
        finder_close(&f);
    }
    ck_assert_uint_gt(call, 2);
    destroy_without_leaks(context);
    scene_free(&s);
}
END_TEST

/* The entities swing to and fro, so later frames repeat earlier ones. */
START_TEST(warm_frames_allocate_nothing)
{
    enum { SWING = 4 };
    finder f =
        finder_open_on(open_context(counted_options()), (npr_set_options){.margin = _i * 0.2});
    scene s = small_crystal(SPHERES_3D, 5);
    uint64_t calls = 0;
    for (int frame = 0; frame < 3 * SWING; frame++) {
        if (frame == 2 * SWING) calls = allocations.calls;
        expect_images(&f, &s, graph_of(&s));
        scene_drift(&s, frame % SWING < SWING / 2 ? 0.06 : -0.06, 1);
    }
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(f.context);
    scene_free(&s);
}
END_TEST

static void expect_few_tests(scene s, uint64_t pairs)
{
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_uint_eq(f.result.count, pairs);
    ck_assert_uint_le(f.result.tests, 60 * pairs);
    finder_close(&f);
    scene_free(&s);
}

START_TEST(the_tests_follow_the_pairs)
{
    expect_few_tests(scene_copper(SPHERES_3D, 6, 5), UINT64_C(21) * 4 * 6 * 6 * 6);

    scene sheared = scene_copper(SPHERES_3D, 3, 5);
    sheared.lattice[1][0] = 25 * sheared.lattice[0][0];
    sheared.lattice[2][1] = -10 * sheared.lattice[1][1];
    expect_few_tests(sheared, UINT64_C(21) * 4 * 3 * 3 * 3);

    /* Its ghosts far outnumber its pairs, and must not be tested against each other. */
    scene wire = scene_pile(SPHERES_3D, 1);
    wire.images = NPR_IMAGES_ALL;
    wire.lattice[0][0] = 1;
    scene_resize(&wire, 0, 5000.25);
    expect_few_tests(wire, 10000);
}
END_TEST

START_TEST(a_small_buffer_and_max_pairs_end_with_too_little_room)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    finder f = finder_open();
    npr_pair *buffer = zeroed_array(83, sizeof *buffer);
    const npr_request fixed = {.output = NPR_OUTPUT_BUFFER, .buffer = buffer, .capacity = 83};
    expect_status(f.context, finder_run(&f, &s, fixed), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(f.result.count, 84);
    for (npr_lists lists = NPR_LISTS_NONE; lists <= NPR_LISTS_FULL; lists++) {
        npr_request request = {.lists = lists, .shifts = true, .max_pairs = 83};
        expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_CAPACITY);
        ck_assert_uint_eq(f.result.count, 84);
        request.max_pairs = 84;
        expect_images(&f, &s, request);
    }
    free(buffer);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_memory_limit_is_kept)
{
    scene large = scene_copper(SPHERES_3D, 1, 150), small = scene_copper(SPHERES_3D, 1, 5);
    finder f = finder_with_limit(8 << 20, (npr_set_options){0});
    expect_status(f.context, finder_run(&f, &large, graph_of(&large)), NPR_ERROR_MEMORY);
    expect_images(&f, &small, graph_of(&small));
    npr_context_destroy(f.context);
    scene_free(&large);
    scene_free(&small);
}
END_TEST

static bool cancel_search(void *context, const npr_chunk *chunk)
{
    (void)chunk;
    npr_context_cancel(context);
    return true;
}

static bool stop_search(void *user, const npr_chunk *chunk)
{
    (void)user, (void)chunk;
    return false;
}

START_TEST(a_cancelled_or_stopped_search_leaves_the_set_usable)
{
    scene s = scene_copper(SPHERES_3D, 2, 5);
    finder f = finder_with_margin(_i * 0.2);
    npr_request request = {.output = NPR_OUTPUT_CHUNKS, .capacity = 50, .user = f.context};
    request.on_chunk = cancel_search;
    expect_status(f.context, finder_run(&f, &s, request), NPR_CANCELLED);
    ck_assert_uint_eq(f.result.count, 0);
    request.on_chunk = stop_search;
    expect_status(f.context, finder_run(&f, &s, request), NPR_STOPPED);
    expect_images(&f, &s, graph_of(&s));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *image_frames_suite(void)
{
    Suite *suite = suite_create("image_frames");
    TCase *group = add_image_group(suite);
    add_for_variants(group, a_margin_lasts_until_an_entity_has_moved_by_half_of_it,
                     image_variants());
    add_for_variants(group, wrapping_keeps_a_margin_and_changes_the_shifts, image_variants());
    tcase_add_test(group, a_margin_starts_again_when_the_world_changes);
    tcase_add_loop_test(group, one_set_goes_from_all_images_to_an_open_world_and_back, 0, 2);
    tcase_add_test(group, two_frames_are_in_flight);
    tcase_add_loop_test(group, a_frame_survives_each_failed_allocation, 0, 2);
    tcase_add_loop_test(group, warm_frames_allocate_nothing, 0, 2);
    tcase_add_test(group, the_tests_follow_the_pairs);
    tcase_add_test(group, a_small_buffer_and_max_pairs_end_with_too_little_room);
    tcase_add_test(group, a_memory_limit_is_kept);
    tcase_add_loop_test(group, a_cancelled_or_stopped_search_leaves_the_set_usable, 0, 2);
    return suite;
}

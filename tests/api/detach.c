/* Searches that the host never waits for. */
#include "on_device.h"

static const npr_request detachable = {
    .size = sizeof detachable, .output = NPR_OUTPUT_DEVICE, .capacity = 3000, .sorted = true};

static void submit_and_detach(finder *f, const npr_shapes *shapes)
{
    expect_status(f->context, npr_set_update(f->set, shapes), NPR_OK);
    expect_status(f->context, npr_search_submit(f->search, f->set, &detachable), NPR_OK);
    expect_status(f->context, npr_search_detach(f->search), NPR_OK);
}

/* One set serves every frame, and each search keeps the pairs of the last that it was given. */
START_TEST(frames_follow_each_other_while_the_queue_is_held)
{
    enum { FRAMES = 4 };
    finder f = finder_open(), other = f;
    expect_status(f.context, npr_search_create(f.context, &other.search), NPR_OK);
    scene scenes[FRAMES];
    npr_shapes shapes[FRAMES];
    void *rows[FRAMES];
    for (int k = 0; k < FRAMES; k++) {
        scenes[k] = scene_cloud(SPHERES_3D, 500 - 50 * k, k);
        rows[k] = upload(f.context, &scenes[k], &shapes[k]);
    }
    submit_and_detach(&f, &shapes[0]);
    submit_and_detach(&other, &shapes[0]);
    device()->finish(f.context);
    device()->hold(f.context);
    for (int k = 0; k < FRAMES; k++) submit_and_detach(k % 2 ? &other : &f, &shapes[k]);
    device()->let_go();
    expect_output_on_device(&f, &scenes[FRAMES - 2], detachable, NULL);
    expect_output_on_device(&other, &scenes[FRAMES - 1], detachable, NULL);
    for (int k = 0; k < FRAMES; k++) {
        device()->release(f.context, rows[k]);
        scene_free(&scenes[k]);
    }
    npr_search_destroy(other.search);
    finder_close(&f);
}
END_TEST

START_TEST(only_the_summary_tells_of_overflow_and_the_search_stays_usable)
{
    scene pile = scene_pile(SPHERES_3D, 100);
    const npr_shapes shapes = scene_shapes(&pile);
    finder f = finder_open();
    submit_and_detach(&f, &shapes);
    expect_status(f.context, npr_search_detach(f.search), NPR_OK);
    f.result.size = sizeof f.result;
    expect_error(f.context, npr_search_poll(f.search, &f.result), NPR_ERROR_ARGUMENT, "detached");
    expect_error(f.context, finder_wait(&f), NPR_ERROR_ARGUMENT, "detached");
    const device_output output = output_of(&f);
    const device_summary summary = summary_in(&output);
    ck_assert_uint_eq(summary.status, NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(summary.needed, all_pairs_among(pile.count));
    ck_assert_uint_eq(summary.written, detachable.capacity);
    expect_frame(&f, &pile, SORTED);
    finder_close(&f);
    scene_free(&pile);
}
END_TEST

/* Its commands are still queued, and their times must not reach the next search. */
START_TEST(a_detached_search_can_be_destroyed_at_once)
{
    scene s = scene_cloud(SPHERES_3D, 500, 1);
    const npr_shapes shapes = scene_shapes(&s);
    finder f = finder_open();
    submit_and_detach(&f, &shapes);
    npr_search_destroy(f.search);
    expect_status(f.context, npr_search_create(f.context, &f.search), NPR_OK);
    const npr_request count = {.size = sizeof count, .output = NPR_OUTPUT_COUNT};
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_search_run(f.search, f.set, &count, &f.result), NPR_OK);
    expect_result(&s, count, &f.result);
    ck_assert(f.result.stage_ms[NPR_STAGE_ORDER] == 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_search_that_needs_the_host_is_not_detached)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_open();
    ck_assert_int_eq(npr_search_detach(NULL), NPR_ERROR_ARGUMENT);
    expect_error(f.context, npr_search_detach(f.search), NPR_ERROR_ARGUMENT, "nothing to detach");
    npr_request requests[] = {{.capacity = 3000}, {.output = NPR_OUTPUT_DEVICE}, detachable};
    expect_status(f.context, npr_history_create(f.context, &requests[2].history), NPR_OK);
    for (size_t k = 0; k < (on_a_device() ? LENGTH(requests) : 1); k++) {
        expect_status(f.context, finder_submit(&f, &s, requests[k]), NPR_OK);
        expect_error(f.context, npr_search_detach(f.search), NPR_ERROR_ARGUMENT, "can be detached");
        expect_status(f.context, finder_wait(&f), NPR_OK);
    }
    expect_error(f.context, npr_search_detach(f.search), NPR_ERROR_ARGUMENT, "nothing to detach");
    npr_history_destroy(requests[2].history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *detach_suite(void)
{
    Suite *suite = suite_create("detach");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, a_search_that_needs_the_host_is_not_detached);
    if (!on_a_device()) return suite;
    tcase_add_test(small, only_the_summary_tells_of_overflow_and_the_search_stays_usable);
    tcase_add_test(small, a_detached_search_can_be_destroyed_at_once);
    tcase_add_test(add_stream_group(suite), frames_follow_each_other_while_the_queue_is_held);
    return suite;
}

/* Submit, poll and wait, on every backend. */
#include "suites.h"

static npr_status poll_to_the_end(finder *f)
{
    npr_status status;
    do status = npr_search_poll(f->search, &f->result);
    while (status == NPR_PENDING);
    return status;
}

START_TEST(polling_alone_brings_frames_that_outgrow_their_room)
{
    finder f = finder_open();
    for (uint32_t count = 10; count < 500; count *= 4) {
        scene s = scene_pile(SPHERES_3D, count);
        expect_status(f.context, finder_submit(&f, &s, SORTED), NPR_OK);
        expect_status(f.context, poll_to_the_end(&f), NPR_OK);
        expect_pairs(&s, f.result.pairs, f.result.count, true);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(two_frames_end_in_either_order_and_their_input_is_free)
{
    finder f[2] = {finder_open(), finder_open()};
    for (uint32_t k = 0; k < 2; k++) {
        scene s = scene_cloud(SPHERES_3D, 800, k);
        expect_status(f->context, finder_submit(&f[k], &s, SORTED), NPR_OK);
        memset(s.rows, 0xFF, sizeof(float) * s.count * s.width);
        scene_free(&s);
    }
    for (uint32_t turn = 0; turn < 4; turn++) {
        const uint32_t k = (turn + _i) % 2;
        scene s = scene_cloud(SPHERES_3D, 800, k);
        expect_status(f->context, finder_wait(&f[k]), NPR_OK);
        expect_pairs(&s, f[k].result.pairs, f[k].result.count, true);
        scene_free(&s);
    }
    finder_close(&f[0]);
    finder_close(&f[1]);
}
END_TEST

START_TEST(what_is_in_use_is_busy_and_unharmed)
{
    scene s = scene_cloud(SPHERES_3D, 200, 1), walls = scene_cloud(SPHERES_3D, 200, 2);
    npr_shapes shapes = scene_shapes(&s);
    finder f = finder_open();
    npr_set *second = finder_add_set(&f, &walls, (npr_set_options){0});
    f.result.size = sizeof f.result;
    expect_status(f.context, finder_wait(&f), NPR_ERROR_ARGUMENT);
    expect_status(f.context, finder_submit(&f, &s, (npr_request){.against = second}), NPR_OK);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_BUSY);
    expect_status(f.context, npr_set_update(second, &shapes), NPR_ERROR_BUSY);
    expect_status(f.context, npr_search_submit(f.search, f.set, NULL), NPR_ERROR_BUSY);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    s.against = &walls;
    expect_pairs(&s, f.result.pairs, f.result.count, false);
    expect_status(f.context, npr_set_update(second, &shapes), NPR_OK);
    npr_set_destroy(second);
    finder_close(&f);
    scene_free(&s);
    scene_free(&walls);
}
END_TEST

START_TEST(any_object_may_be_destroyed_under_a_search)
{
    enum { SET, HISTORY, SEARCH, CONTEXT };
    scene s = scene_cloud(SPHERES_3D, 5000, 1);
    finder f = finder_with_tuning(NULL);
    npr_history *history = NULL;
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    expect_status(f.context, finder_submit(&f, &s, (npr_request){.history = history}), NPR_OK);
    if (_i == SET) npr_set_destroy(f.set);
    if (_i == HISTORY) npr_history_destroy(history);
    if (_i == SEARCH) npr_search_destroy(f.search);
    if (_i < SEARCH) {
        contacts previous = {0};
        expect_status(f.context, finder_wait(&f), NPR_OK);
        expect_events(&previous, &s, &f.result);
        free(previous.items);
    }
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(destroying_a_set_stops_its_chunks)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_open();
    pair_list found = {0};
    expect_status(f.context, finder_submit(&f, &s, chunks_to(&found, 0, false)), NPR_OK);
    npr_set_destroy(f.set);
    expect_status(f.context, finder_wait(&f), NPR_STOPPED);
    ck_assert_uint_eq(found.count, 0);
    npr_search_destroy(f.search);
    scene_free(&s);
}
END_TEST

START_TEST(a_wait_may_sleep_in_place_of_the_drivers)
{
    scene s = scene_cloud(SPHERES_3D, 5000, 1);
    finder f = finder_with_tuning("wait_by_sleeping=1");
    expect_frame(&f, &s, SORTED);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

Suite *in_flight_suite(void)
{
    Suite *suite = suite_create("in_flight");
    TCase *small = add_group(suite, "small");
    tcase_add_loop_test(small, two_frames_end_in_either_order_and_their_input_is_free, 0, 2);
    tcase_add_test(small, what_is_in_use_is_busy_and_unharmed);
    tcase_add_test(small, destroying_a_set_stops_its_chunks);
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, polling_alone_brings_frames_that_outgrow_their_room);
    tcase_add_loop_test(medium, any_object_may_be_destroyed_under_a_search, 0, 4);
    tcase_add_test(medium, a_wait_may_sleep_in_place_of_the_drivers);
    return suite;
}

/* The queue or stream is held up until the test lets it go, so a call that waited for the device
 * would never return. Results are read with no call to the library between. */
#include "on_device.h"

static finder f;

/* CUDA's driver may wait for the device while it loads kernels. */
static void begin(void)
{
    finder first = finder_with_tuning(NULL);
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    expect_frame(&first, &s, SORTED);
    scene_free(&s);
    f = finder_open_on(first.context, (npr_set_options){0});
    f.result.size = sizeof f.result;
}

static void end(void)
{
    npr_context_destroy(f.context);
}

START_TEST(two_frames_from_the_host_are_submitted_and_polled)
{
    scene s = scene_cloud(SPHERES_3D, 500, 1);
    finder second = finder_open_on(f.context, (npr_set_options){0});
    expect_frame(&f, &s, SORTED);
    expect_frame(&second, &s, SORTED);
    device()->hold(f.context);
    expect_status(f.context, finder_submit(&f, &s, SORTED), NPR_OK);
    expect_status(f.context, finder_submit(&second, &s, SORTED), NPR_OK);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    device()->let_go();
    expect_status(f.context, finder_wait(&second), NPR_OK);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_OK);
    expect_pairs(&s, f.result.pairs, f.result.count, true);
    scene_free(&s);
}
END_TEST

START_TEST(a_poll_makes_room_without_waiting)
{
    scene sparse = scene_cloud(SPHERES_3D, 200, 1), pile = scene_pile(SPHERES_3D, 200);
    expect_frame(&f, &sparse, ANY_ORDER);
    expect_status(f.context, finder_submit(&f, &pile, ANY_ORDER), NPR_OK);
    device()->finish(f.context);
    device()->hold(f.context);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    device()->let_go();
    expect_status(f.context, finder_wait(&f), NPR_OK);
    expect_pairs(&pile, f.result.pairs, f.result.count, false);
    scene_free(&sparse);
    scene_free(&pile);
}
END_TEST

/* The buffer holds a NaN until the queue is let go. Returns it. */
static void *submit_while_held(const scene *s, npr_request request)
{
    npr_shapes shapes;
    void *rows = upload(f.context, s, &shapes);
    const size_t offset = shapes.centres[0].offset;
    device()->write(f.context, rows, offset, &(float){NAN}, sizeof(float));
    device()->hold(f.context);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    request.size = sizeof request;
    request.output = NPR_OUTPUT_DEVICE;
    expect_status(f.context, npr_search_submit(f.search, f.set, &request), NPR_OK);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    device()->write(f.context, rows, offset, s->rows, sizeof(float));
    device()->let_go();
    return rows;
}

START_TEST(sorted_pairs_and_events_are_on_the_device_after_one_submit)
{
    npr_request request = {.sorted = true, .capacity = 3000};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (uint32_t frame = 0; frame < 3; frame++) {
        scene s = scene_at_frame(SPHERES_3D, 400, frame, true);
        s.groups = scene_labels(&s, 2, frame);
        void *rows = submit_while_held(&s, request);
        expect_output_on_device(&f, &s, request, &previous);
        expect_status(f.context, finder_wait(&f), NPR_OK);
        device()->release(f.context, rows);
        scene_free(&s);
    }
    free(previous.items);
}
END_TEST

START_TEST(the_device_learns_of_too_little_room_and_of_a_bad_entity)
{
    scene s = scene_pile(SPHERES_3D, 100);
    void *rows = submit_while_held(&s, (npr_request){.capacity = 1000});
    device_output output = output_of(&f);
    device_summary summary = summary_in(&output);
    ck_assert(summary.status == NPR_ERROR_CAPACITY && summary.needed == all_pairs_among(100));
    ck_assert(summary.written == 1000 && output.capacity == 1000);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    output = output_of(&f);
    summary = summary_in(&output);
    ck_assert(summary.status == NPR_OK && summary.written == all_pairs_among(100));

    scene_row(&s, 50)[0] = NAN;
    device()->release(f.context, rows);
    rows = submit_while_held(&s, ANY_ORDER);
    output = output_of(&f);
    summary = summary_in(&output);
    ck_assert(summary.status == NPR_ERROR_ENTITY && summary.written == 0);
    expect_status(f.context, finder_wait(&f), NPR_ERROR_ENTITY);
    device()->release(f.context, rows);
    scene_free(&s);
}
END_TEST

Suite *blocked_queue_suite(void)
{
    Suite *suite = suite_create("blocked_queue");
    if (!on_a_device()) return suite;
    TCase *group = add_stream_group(suite);
    tcase_add_checked_fixture(group, begin, end);
    tcase_add_test(group, two_frames_from_the_host_are_submitted_and_polled);
    tcase_add_test(group, a_poll_makes_room_without_waiting);
    tcase_add_test(group, sorted_pairs_and_events_are_on_the_device_after_one_submit);
    tcase_add_test(group, the_device_learns_of_too_little_room_and_of_a_bad_entity);
    return suite;
}

/* The queue is held up by an event that only the test can set, so a call that waited for the device
 * would never return. Results are read from another queue, with no call to the library between. */
#include "on_device.h"

static finder f;
static cl_command_queue reader;

static void begin(void)
{
    f = finder_with_tuning(NULL);
    cl_device_id device = NULL;
    clGetCommandQueueInfo(npr_cl_queue(f.context), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                          NULL);
    reader = clCreateCommandQueue(context_of(npr_cl_queue(f.context)), device, 0, NULL);
    f.result.size = sizeof f.result;
}

static void end(void)
{
    npr_context_destroy(f.context);
    clReleaseCommandQueue(reader);
}

static cl_event closed_gate(void)
{
    return clCreateUserEvent(context_of(reader), NULL);
}

static cl_event block_queue(void)
{
    cl_event gate = closed_gate();
    ck_assert_int_eq(clEnqueueBarrierWithWaitList(npr_cl_queue(f.context), 1, &gate, NULL), 0);
    return gate;
}

static void open_gate(cl_event gate)
{
    ck_assert_int_eq(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(gate);
}

START_TEST(two_frames_from_the_host_are_submitted_and_polled)
{
    scene s = scene_cloud(SPHERES_3D, 500, 1);
    finder second = finder_open_on(f.context, (npr_set_options){0});
    expect_frame(&f, &s, SORTED);
    expect_frame(&second, &s, SORTED);
    cl_event gate = block_queue();
    expect_status(f.context, finder_submit(&f, &s, SORTED), NPR_OK);
    expect_status(f.context, finder_submit(&second, &s, SORTED), NPR_OK);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    open_gate(gate);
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
    clFinish(npr_cl_queue(f.context));
    cl_event gate = block_queue();
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    open_gate(gate);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    expect_pairs(&pile, f.result.pairs, f.result.count, false);
    scene_free(&sparse);
    scene_free(&pile);
}
END_TEST

static npr_cl_summary summary_of(npr_cl_output *output)
{
    *output = output_of(&f);
    return summary_in(reader, output);
}

/* The buffer holds NaNs until the gate opens. */
static void submit_behind_a_gate(const scene *s, npr_request request)
{
    npr_shapes shapes;
    cl_mem rows = upload(reader, s, &shapes);
    const size_t offset = shapes.centres[0].offset;
    clEnqueueWriteBuffer(reader, rows, CL_TRUE, offset, sizeof(float), &(float){NAN}, 0, NULL,
                         NULL);
    cl_event gate = closed_gate(), read = NULL;
    expect_status(f.context, npr_cl_set_update(f.set, &shapes, 1, &gate, &read), NPR_OK);
    request.size = sizeof request;
    request.output = NPR_OUTPUT_DEVICE;
    expect_status(f.context, npr_search_submit(f.search, f.set, &request), NPR_OK);
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    clEnqueueWriteBuffer(reader, rows, CL_TRUE, offset, sizeof(float), s->rows, 0, NULL, NULL);
    open_gate(gate);
    ck_assert_int_eq(clWaitForEvents(1, &read), CL_SUCCESS);
    clReleaseEvent(read);
    clReleaseMemObject(rows);
}

START_TEST(sorted_pairs_and_events_are_on_the_device_after_one_submit)
{
    npr_request request = {.sorted = true, .capacity = 3000};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (uint32_t frame = 0; frame < 3; frame++) {
        scene s = scene_at_frame(SPHERES_3D, 400, frame, true);
        s.groups = scene_labels(&s, 2, frame);
        submit_behind_a_gate(&s, request);
        npr_cl_output out;
        npr_cl_summary summary = summary_of(&out);
        ck_assert(summary.status == NPR_OK && summary.needed == summary.written);
        void *copies[] = {
            download(reader, out.pairs, summary.written * sizeof(npr_pair), out.done),
            download(reader, out.previous_slots, summary.written * sizeof(uint32_t), out.done),
            download(reader, out.began, summary.began * sizeof(npr_contact), out.done),
            download(reader, out.ended, summary.ended * sizeof(npr_contact), out.done)};
        expect_pairs(&s, copies[0], summary.written, true);
        expect_events(&previous, &s,
                      &(npr_result){.count = summary.written,
                                    .pairs = copies[0],
                                    .previous_slots = copies[1],
                                    .began = copies[2],
                                    .ended = copies[3],
                                    .began_count = summary.began,
                                    .ended_count = summary.ended});
        expect_status(f.context, finder_wait(&f), NPR_OK);
        for (size_t k = 0; k < LENGTH(copies); k++) free(copies[k]);
        scene_free(&s);
    }
    free(previous.items);
}
END_TEST

START_TEST(the_device_learns_of_too_little_room_and_of_a_bad_entity)
{
    scene s = scene_pile(SPHERES_3D, 100);
    npr_cl_output output;
    submit_behind_a_gate(&s, (npr_request){.capacity = 1000});
    npr_cl_summary summary = summary_of(&output);
    ck_assert(summary.status == NPR_ERROR_CAPACITY && summary.needed == all_pairs_among(100));
    ck_assert(summary.written == 1000 && output.capacity == 1000);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    summary = summary_of(&output);
    ck_assert(summary.status == NPR_OK && summary.written == all_pairs_among(100));

    scene_row(&s, 50)[0] = NAN;
    submit_behind_a_gate(&s, ANY_ORDER);
    summary = summary_of(&output);
    ck_assert(summary.status == NPR_ERROR_ENTITY && summary.written == 0);
    expect_status(f.context, finder_wait(&f), NPR_ERROR_ENTITY);
    scene_free(&s);
}
END_TEST

Suite *blocked_queue_suite(void)
{
    Suite *suite = suite_create("blocked_queue");
    if (!on_opencl()) return suite;
    TCase *medium = add_group(suite, "medium");
    tcase_add_checked_fixture(medium, begin, end);
    tcase_add_test(medium, two_frames_from_the_host_are_submitted_and_polled);
    tcase_add_test(medium, a_poll_makes_room_without_waiting);
    tcase_add_test(medium, sorted_pairs_and_events_are_on_the_device_after_one_submit);
    tcase_add_test(medium, the_device_learns_of_too_little_room_and_of_a_bad_entity);
    return suite;
}

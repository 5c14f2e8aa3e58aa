/* Frames that are captured into a CUDA graph, and what a capture refuses. */
#include "on_device.h"
#include "with_cuda.h"

enum { COUNT = 300, CAPACITY = 4000 };

static finder f;
static scene s;
static npr_shapes shapes;
static npr_request request;
static void *rows;
static CUstream stream;
static CUgraphExec graph;

/* Takes the finder and the scene, and runs the frame once outside a capture. */
static void warm_up(finder opened, scene first, npr_request asked)
{
    f = opened;
    s = first;
    request = asked;
    request.size = sizeof request;
    request.output = NPR_OUTPUT_DEVICE;
    request.capacity = CAPACITY;
    rows = upload(f.context, &s, &shapes);
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
    stream = enter(f.context);
}

static void warm_up_plainly(void)
{
    warm_up(finder_open(), scene_cloud(SPHERES_3D, COUNT, 1), SORTED);
}

static void begin_capture(void)
{
    CU(cuStreamBeginCapture_v2, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

/* It fails if anything has spoiled the capture. */
static void end_capture_with_a_frame(void)
{
    const npr_status updated = npr_set_update(f.set, &shapes);
    const npr_status status = updated ? updated : npr_search_submit(f.search, f.set, &request);
    CUgraph captured = NULL;
    CU(cuStreamEndCapture, stream, &captured);
    expect_status(f.context, status, NPR_OK);
    CU(cuGraphInstantiateWithFlags, &graph, captured, 0);
    CU(cuGraphDestroy, captured);
}

static void replay_with(const scene *moved)
{
    const size_t offset = (moved->boxes ? shapes.min : shapes.centres)[0].offset;
    device()->write(f.context, rows, offset, moved->rows,
                    scene_value_bytes(moved) * moved->count * moved->width);
    CU(cuGraphLaunch, graph, stream);
}

static void expect_right_replay(void)
{
    scene_drift(&s, 0.4, s.count);
    replay_with(&s);
    expect_output_on_device(&f, &s, request, NULL);
}

static device_summary summary_after(const scene *moved)
{
    replay_with(moved);
    const device_output output = output_of(&f);
    return summary_in(&output);
}

static void end(void)
{
    CU(cuGraphExecDestroy, graph);
    leave();
    device()->release(f.context, rows);
    finder_close(&f);
    if (f.context != shared_context()) npr_context_destroy(f.context);
    scene_free(&s);
}

static void expect_replays_among_other_frames(void)
{
    begin_capture();
    end_capture_with_a_frame();
    for (int frame = 0; frame < 3; frame++) expect_right_replay();
    scene fewer = scene_slice(&s, 0, COUNT / 2);
    expect_frame_on_device(&f, &fewer, request, NULL);
    expect_right_replay();
    scene_free(&fewer);
}

START_TEST(a_replay_finds_the_pairs_of_the_moved_shapes)
{
    warm_up_plainly();
    expect_replays_among_other_frames();
}
END_TEST

START_TEST(a_graph_has_lists_filters_and_periods)
{
    scene first = scene_in_world(_i, COUNT, 1);
    first.groups = scene_labels(&first, 2, 1);
    warm_up(finder_open(), first, everything_about(&first));
    expect_replays_among_other_frames();
}
END_TEST

/* The first frame's BVH needs one round of sorting, and the outliers of the last need more. */
START_TEST(a_graph_builds_a_bvh_for_any_shapes)
{
    warm_up(finder_with_method(NPR_METHOD_TREE), scene_cloud(SPHERES_3D, COUNT, 1), SORTED);
    begin_capture();
    end_capture_with_a_frame();
    expect_right_replay();
    for (uint32_t i = 0; i < 3; i++) scene_move(&s, i, i, pow(1e4, i + 1));
    expect_right_replay();
    expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
    ck_assert_msg(!f.result.ran_again, "the graph's BVH had to be built again");
}
END_TEST

START_TEST(the_summary_tells_of_a_replay_that_failed)
{
    warm_up_plainly();
    begin_capture();
    end_capture_with_a_frame();
    expect_error(f.context, finder_wait(&f), NPR_ERROR_ARGUMENT, "captured");
    scene pile = scene_pile(SPHERES_3D, COUNT);
    device_summary summary = summary_after(&pile);
    ck_assert_uint_eq(summary.status, NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(summary.needed, all_pairs_among(COUNT));
    ck_assert_uint_eq(summary.written, CAPACITY);
    expect_right_replay();
    scene_set(&pile, 7, 1, NAN);
    summary = summary_after(&pile);
    ck_assert(summary.status == NPR_ERROR_ENTITY && summary.written == 0);
    expect_right_replay();
    scene_free(&pile);
}
END_TEST

/* A thread looks for a cancel only after thousands of tests. */
START_TEST(a_cancel_does_not_reach_a_graph)
{
    warm_up(finder_open(), scene_cloud(SPHERES_3D, 12000, 1), ANY_ORDER);
    begin_capture();
    end_capture_with_a_frame();
    finder other = finder_open();
    expect_status(f.context, finder_submit(&other, &s, SORTED), NPR_OK);
    npr_context_cancel(f.context);
    expect_status(f.context, finder_wait(&other), NPR_CANCELLED);
    finder_close(&other);
    ck_assert_uint_eq(driver()->cuCtxSynchronize(), CUDA_SUCCESS);
    scene pile = scene_pile(SPHERES_3D, s.count);
    ck_assert_uint_eq(summary_after(&pile).needed, all_pairs_among(pile.count));
    scene_free(&pile);
}
END_TEST

#define expect_refusal(call, words) expect_error(f.context, call, NPR_ERROR_ARGUMENT, words)

static npr_status submit_to(npr_search *search, npr_request asked)
{
    asked.size = sizeof asked;
    return npr_search_submit(search, f.set, &asked);
}

START_TEST(what_needs_the_host_is_refused_and_the_capture_goes_on)
{
    warm_up_plainly();
    finder with_margin = finder_with_margin(0.1);
    npr_request with_history = request, with_queries = request;
    expect_status(f.context, npr_history_create(f.context, &with_history.history), NPR_OK);
    with_queries.queries = &(npr_queries){.size = sizeof(npr_queries)};
    const npr_shapes on_host = scene_shapes(&s);
    begin_capture();
    expect_refusal(submit_to(f.search, (npr_request){.capacity = CAPACITY}), "any output but");
    expect_refusal(submit_to(f.search, (npr_request){.output = NPR_OUTPUT_DEVICE}), "a capacity");
    expect_refusal(submit_to(f.search, with_history), "a history");
    expect_refusal(submit_to(f.search, with_queries), "queries");
    expect_refusal(npr_search_submit(f.search, with_margin.set, &request), "a margin");
    expect_refusal(npr_set_update(with_margin.set, &shapes), "a margin");
    expect_refusal(npr_set_update(f.set, &on_host), "host memory");
    end_capture_with_a_frame();
    expect_right_replay();
    npr_history_destroy(with_history.history);
    finder_close(&with_margin);
}
END_TEST

START_TEST(what_waits_is_refused_and_the_capture_goes_on)
{
    warm_up_plainly();
    finder earlier = finder_open();
    expect_status(f.context, finder_submit(&earlier, &s, SORTED), NPR_OK);
    uint32_t order[COUNT];
    npr_context *context = NULL;
    begin_capture();
    expect_refusal(npr_search_poll(earlier.search, &earlier.result), "wait");
    expect_refusal(finder_wait(&earlier), "wait");
    expect_refusal(npr_search_run(f.search, f.set, &request, &f.result), "wait");
    expect_refusal(npr_find_pairs(f.context, &shapes, NULL, &f.result), "wait");
    expect_refusal(npr_set_order(f.set, order), "wait");
    expect_refusal(npr_set_grid(f.set, 0, &(npr_grid_info){.size = sizeof(npr_grid_info)}), "wait");
    const npr_status status = npr_cuda_context_create(stream, NULL, &context);
    expect_error(context, status, NPR_ERROR_ARGUMENT, "captured");
    npr_context_destroy(context);
    end_capture_with_a_frame();
    expect_status(f.context, finder_wait(&earlier), NPR_OK);
    expect_result(&s, SORTED, &earlier.result);
    expect_right_replay();
    finder_close(&earlier);
}
END_TEST

START_TEST(what_allocates_or_compiles_is_refused_and_the_capture_goes_on)
{
    warm_up(finder_with_tuning(NULL), scene_cloud(SPHERES_3D, COUNT, 1), SORTED);
    finder cold = finder_open_on(f.context, (npr_set_options){0});
    npr_request roomier = request;
    roomier.capacity *= 2;
    npr_shapes flat = shapes;
    flat.dims = 2;
    flat.count /= 4;
    begin_capture();
    expect_refusal(npr_search_submit(f.search, cold.set, &request), "allocate");
    expect_refusal(npr_set_update(cold.set, &shapes), "allocate");
    expect_refusal(submit_to(cold.search, request), "allocate");
    expect_refusal(submit_to(f.search, roomier), "allocate");
    expect_refusal(npr_set_update(f.set, &flat), "compile");
    end_capture_with_a_frame();
    expect_right_replay();
    expect_frame(&cold, &s, SORTED);
}
END_TEST

START_TEST(a_capture_of_another_stream_harms_no_search_and_is_not_harmed)
{
    warm_up_plainly();
    CUstream other = NULL;
    CUgraph captured = NULL;
    CU(cuStreamCreate, &other, CU_STREAM_NON_BLOCKING);
    CU(cuStreamBeginCapture_v2, other, CU_STREAM_CAPTURE_MODE_GLOBAL);
    expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
    CU(cuStreamEndCapture, other, &captured);
    CU(cuGraphDestroy, captured);
    CU(cuStreamDestroy_v2, other);
    begin_capture();
    end_capture_with_a_frame();
}
END_TEST

Suite *cuda_graphs_suite(void)
{
    Suite *suite = suite_create("cuda_graphs");
    if (!on_cuda()) return suite;
    TCase *small = add_stream_group(suite);
    tcase_add_checked_fixture(small, NULL, end);
    tcase_add_test(small, a_replay_finds_the_pairs_of_the_moved_shapes);
    tcase_add_test(small, the_summary_tells_of_a_replay_that_failed);
    tcase_add_test(small, what_needs_the_host_is_refused_and_the_capture_goes_on);
    tcase_add_test(small, what_waits_is_refused_and_the_capture_goes_on);
    tcase_add_test(small, what_allocates_or_compiles_is_refused_and_the_capture_goes_on);
    tcase_add_test(small, a_capture_of_another_stream_harms_no_search_and_is_not_harmed);
    TCase *medium = add_group(suite, "medium");
    tcase_add_checked_fixture(medium, NULL, end);
    add_for_worlds(medium, a_graph_has_lists_filters_and_periods, ALL_VARIANTS);
    tcase_add_test(medium, a_graph_builds_a_bvh_for_any_shapes);
    tcase_add_test(medium, a_cancel_does_not_reach_a_graph);
    return suite;
}

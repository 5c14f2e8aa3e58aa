/* What sleeping entities and edits save, and what goes with them. `sleep_sequences` checks the
 * results of many frames. */
#include "suites.h"

enum { COUNT = 1100, AWAKE = 5, TESTS_EACH = 200 };

static scene cloud;
static uint32_t marks[COUNT];

static void begin(void)
{
    cloud = scene_cloud(SPHERES_3D, COUNT, 1);
    for (uint32_t row = 0; row < COUNT; row++) marks[row] = row >= AWAKE;
}

static void end(void)
{
    scene_free(&cloud);
}

static npr_status run_with_marks(finder *f, npr_request request)
{
    npr_shapes shapes = scene_shapes(&cloud);
    shapes.asleep.data = marks;
    request.size = sizeof request;
    f->result = (npr_result){.size = sizeof f->result};
    const npr_status status = npr_set_update(f->set, &shapes);
    return status ? status : npr_search_run(f->search, f->set, &request, &f->result);
}

static void stir(void)
{
    for (uint32_t row = 0; row < AWAKE; row++) scene_move(&cloud, row, 0, 0.3);
}

START_TEST(an_update_with_marks_tests_only_what_changed)
{
    finder f = finder_open();
    npr_history *history = NULL;
    contacts previous = {0};
    if (_i) cloud.count = 400; /* The oracle is slow with displacements. */
    for (uint32_t row = 0; _i && row < AWAKE; row++) scene_displace(&cloud, row, 1, 2);
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    for (int frame = 0; frame < 5; frame++) {
        stir();
        if (frame == 3) scene_move(&cloud, cloud.count - 1, 1, 1); /* In its sleep. */
        expect_status(f.context, run_with_marks(&f, (npr_request){.history = history}), NPR_OK);
        expect_events(&previous, &cloud, &f.result);
        if (frame && !on_a_device()) ck_assert_uint_lt(f.result.tests, AWAKE * TESTS_EACH);
    }
    expect_status(f.context,
                  run_with_marks(&f, (npr_request){.history = history, .events_only = true}),
                  NPR_OK);
    ck_assert(f.result.count == previous.count && !f.result.began_count && !f.result.ended_count);
    ck_assert(!f.result.pairs && !f.result.previous_slots && (on_a_device() || !f.result.tests));
    free(previous.items);
    npr_history_destroy(history);
    finder_close(&f);
}
END_TEST

START_TEST(wrong_calls_are_refused)
{
    finder f = finder_open();
    npr_history *history = NULL;
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    expect_error(f.context, run_with_marks(&f, (npr_request){.events_only = true}),
                 NPR_ERROR_ARGUMENT, "events_only needs a history");
    expect_error(
        f.context,
        run_with_marks(&f, (npr_request){.history = history, .shifts = true, .events_only = true}),
        NPR_ERROR_ARGUMENT, "events_only");
    if (on_a_device())
        expect_error(f.context, npr_set_sleep(f.set, 0, true), NPR_ERROR_UNAVAILABLE, "C path");
    else
        expect_error(f.context, npr_set_sleep(f.set, COUNT, true), NPR_ERROR_ARGUMENT, "past");
    ck_assert_int_eq(npr_set_sleep(NULL, 0, true), NPR_ERROR_ARGUMENT);
    npr_shapes shapes = scene_shapes(&cloud);
    shapes.asleep = (npr_view){.data = marks, .stride = 1};
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT, "shapes.asleep");
    npr_history_destroy(history);
    finder_close(&f);
}
END_TEST

START_TEST(displacements_end_with_an_update_that_has_none)
{
    finder f = finder_open();
    static const float displacements[COUNT][3] = {{1}};
    npr_shapes shapes = scene_shapes(&cloud);
    shapes.asleep.data = marks;
    shapes.displacements[0].data = displacements;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, run_with_marks(&f, (npr_request){.reduction = NPR_REDUCTION_COUNTS}),
                  NPR_OK);
    ck_assert_uint_eq(f.result.count, oracle_count(&cloud));
    finder_close(&f);
}
END_TEST

START_TEST(a_sleeper_that_turns_invalid_is_reported)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = _i});
    for (int frame = 0; frame < 4; frame++) {
        const bool is_valid = frame % 3 == 0;
        scene_set(&cloud, 77, 0, is_valid ? 1 : NAN);
        expect_status(f.context, run_with_marks(&f, SORTED),
                      is_valid || _i ? NPR_OK : NPR_ERROR_ENTITY);
        ck_assert(is_valid ? !f.result.invalid_reason : f.result.invalid_index == 77);
        if (is_valid || _i) expect_result(&cloud, SORTED, &f.result);
    }
    finder_close(&f);
}
END_TEST

START_TEST(every_output_has_the_sleepers_pairs)
{
    finder f = finder_open();
    expect_status(f.context, run_with_marks(&f, ANY_ORDER), NPR_OK);
    stir();
    const uint64_t count = oracle_count(&cloud);
    npr_request into = {.output = NPR_OUTPUT_BUFFER,
                        .buffer = zeroed_array(count, sizeof(npr_pair)),
                        .capacity = count - 1};
    expect_status(f.context, run_with_marks(&f, into), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(f.result.count, count);
    expect_status(f.context, run_with_marks(&f, (npr_request){.max_pairs = 9}), NPR_ERROR_CAPACITY);
    into.capacity++;
    expect_status(f.context, run_with_marks(&f, into), NPR_OK);
    expect_pairs(&cloud, into.buffer, f.result.count, false);
    stir();
    pair_list chunks = {0};
    expect_status(f.context, run_with_marks(&f, chunks_to(&chunks, 100, true)), NPR_OK);
    expect_pairs(&cloud, chunks.pairs, chunks.count, true);
    expect_status(f.context, run_with_marks(&f, SORTED), NPR_OK);
    expect_result(&cloud, SORTED, &f.result);
    free(chunks.pairs);
    free(into.buffer);
    finder_close(&f);
}
END_TEST

START_TEST(a_move_builds_no_index_for_a_search_against_the_set)
{
    finder f = finder_open();
    scene movers = scene_slice(&cloud, 0, 50);
    editor level = editor_open(finder_with_method(_i), &cloud, COUNT, COUNT);
    const npr_request request = {.against = level.finder.set};
    batch rays = plain_batch(&cloud, NPR_QUERY_RAY, 20, 1);
    movers.against = &level.scene;
    expect_frame(&f, &movers, request);
    for (uint32_t row = 0; row < 3; row++) {
        expect_status(f.context, editor_move(&level, row, entity_of(&cloud, 20 + row)), NPR_OK);
        npr_request reversed = {.size = sizeof reversed, .against = f.set};
        npr_result *result = &level.finder.result;
        *result = (npr_result){.size = sizeof *result};
        expect_status(f.context,
                      npr_search_run(level.finder.search, level.finder.set, &reversed, result),
                      NPR_OK);
        ck_assert_double_eq(result->stage_ms[NPR_STAGE_KEYS], 0); /* That stage did not run. */
        expect_frame(&f, &movers, request);
        ck_assert_uint_eq(f.result.count, result->count);
        ck_assert_uint_gt(expect_batch(&level.finder, &level.scene, &rays, all_about(&rays)), 0);
        ck_assert(!row || result->stage_ms[NPR_STAGE_KEYS] == 0); /* The first builds the BVH. */
    }
    batch_free(&rays);
    editor_close(&level);
    scene_free(&movers);
    finder_close(&f);
}
END_TEST

/* Kept pairs are only a saving, so a search that cannot have them may still succeed. */
START_TEST(a_failed_allocation_loses_no_event)
{
    cloud.count = 300;
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
        npr_history *history = NULL;
        contacts previous = {0};
        expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
        allocations.failing_call = allocations.calls + ++call;
        for (int frame = 0; frame < 4; frame++) {
            scene_move(&cloud, 0, 0, frame % 2 ? 1 : -1);
            memset(marks, frame < 3, sizeof marks); /* The last is a plain frame, after patches. */
            const npr_request request = {.history = history};
            if (run_with_marks(&f, request) == NPR_OK) expect_events(&previous, &cloud, &f.result);
        }
        failed = allocations.calls >= allocations.failing_call;
        free(previous.items);
        destroy_without_leaks(f.context);
    }
    ck_assert_uint_gt(call, 30);
}
END_TEST

START_TEST(quiet_frames_allocate_nothing)
{
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
    npr_request request = {.events_only = _i};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    uint64_t calls = 0;
    cloud.count = 500;
    for (int frame = 0; frame < 400; frame++) {
        if (frame == 200) calls = allocations.calls;
        for (uint32_t row = 0; row < 30; row++) scene_move(&cloud, row, 0, frame % 2 ? 2 : -2);
        if (run_with_marks(&f, request) != NPR_OK) ck_abort();
    }
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(f.context);
}
END_TEST

Suite *sleep_suite(void)
{
    Suite *suite = suite_create("sleep");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_loop_test(small, an_update_with_marks_tests_only_what_changed, 0,
                        on_a_device() ? 1 : 2);
    tcase_add_test(small, wrong_calls_are_refused);
    if (on_a_device()) return suite;
    tcase_add_loop_test(small, a_sleeper_that_turns_invalid_is_reported, 0, 2);
    tcase_add_test(small, displacements_end_with_an_update_that_has_none);
    tcase_add_test(small, every_output_has_the_sleepers_pairs);
    tcase_add_loop_test(small, a_move_builds_no_index_for_a_search_against_the_set, NPR_METHOD_AUTO,
                        NPR_METHOD_SWEEP + 1);
    tcase_add_test(small, a_failed_allocation_loses_no_event);
    tcase_add_loop_test(small, quiet_frames_allocate_nothing, 0, 2);
    return suite;
}

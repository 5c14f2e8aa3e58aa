/* The pairs that began and ended, and the slots of those that go on. */
#include "suites.h"

static finder f, other;
static npr_request request;
static contacts previous;

static void begin(void)
{
    f = finder_open();
    other = finder_open();
    request = (npr_request){0};
    previous = (contacts){0};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
}

static void end(void)
{
    npr_history_destroy(request.history);
    finder_close(&f);
    finder_close(&other);
    free(previous.items);
}

/* Frees the scene. */
static void expect_next(scene s)
{
    expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
    expect_events(&previous, &s, &f.result);
    scene_free(&s);
}

START_TEST(entities_appear_vanish_and_change_rows)
{
    for (uint32_t frame = 0; frame < 3; frame++) expect_next(scene_at_frame(_i, 700, frame, true));
    ck_assert(f.result.began_count > 0 && f.result.ended_count > 0);
    ck_assert_uint_lt(f.result.began_count, f.result.count / 2);
}
END_TEST

START_TEST(rows_serve_as_ids_and_counts_change)
{
    const uint32_t counts[] = {500, 500, 0, 0, 1, 3000, 500, 500};
    request.sorted = _i;
    for (uint32_t frame = 0; frame < LENGTH(counts); frame++)
        expect_next(scene_at_frame(SPHERES_3D, counts[frame], frame, false));
}
END_TEST

START_TEST(ids_may_come_and_go)
{
    for (uint32_t frame = 0; frame < 5; frame++) {
        scene s = scene_at_frame(SPHERES_2D, 300, frame, false);
        if (frame % 3) s.ids = zeroed_array(s.count, sizeof *s.ids);
        for (uint32_t i = 0; s.ids && i < s.count; i++) s.ids[i] = i % 5 ? i : 1000 + i;
        expect_next(s);
        ck_assert(frame == 0 || f.result.began_count < f.result.count);
    }
}
END_TEST

START_TEST(ids_that_stay_in_their_rows_are_still_checked_and_found)
{
    for (uint32_t frame = 0; frame < 6; frame++) {
        scene s = scene_at_frame(SPHERES_3D, 400, frame, false);
        s.ids = zeroed_array(s.count, sizeof *s.ids);
        for (uint32_t i = 0; i < s.count; i++) s.ids[i] = 1000 + (frame < 5 ? i : s.count - i);
        if (frame == 2 || frame == 3) {
            s.ids[9] = s.ids[8];
            expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_ENTITY);
            scene_free(&s);
        } else {
            expect_next(s);
        }
    }
}
END_TEST

START_TEST(giants_and_piles_have_many_contacts_each)
{
    for (uint32_t frame = 0; frame < 2; frame++) {
        scene s = scene_at_frame(SPHERES_3D, 20000, frame, false);
        for (uint32_t i = 0; i < 3; i++) scene_resize(&s, i, 100);
        expect_next(s);
    }
    expect_next(scene_pile(SPHERES_3D, 300));
    expect_next(scene_pile(SPHERES_3D, 290));
}
END_TEST

START_TEST(two_sets_have_their_own_ids)
{
    for (uint32_t frame = 0; frame < 4; frame++) {
        scene s = scene_at_frame(BOXES_2D, 200, frame, true);
        scene second = scene_at_frame(BOXES_2D, frame == 2 ? 0 : 300, frame, _i);
        s.against = &second;
        request.against = finder_add_set(&f, &second, (npr_set_options){0});
        expect_next(s);
        npr_set_destroy(request.against);
        scene_free(&second);
    }
    request.against = NULL;
    expect_status(f.context, finder_run(&f, &(scene){0}, request), NPR_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_failed_frame_is_passed_over)
{
    expect_next(scene_at_frame(SPHERES_3D, 300, 0, true));
    scene s = scene_at_frame(SPHERES_3D, 300, 1, true);
    s.ids[200] = s.ids[90] = s.ids[17];
    expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_ENTITY);
    ck_assert(f.result.invalid_reason == NPR_INVALID_ID && f.result.invalid_index == 90);
    scene_free(&s);

    npr_pair buffer[2000];
    s = scene_at_frame(SPHERES_3D, 300, 2, true);
    request.output = NPR_OUTPUT_BUFFER;
    request.buffer = buffer;
    expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_CAPACITY);
    request.capacity = LENGTH(buffer);
    expect_next(s);
}
END_TEST

/* Frames outgrow their room, and fail, while the next one is already comparing with them. */
START_TEST(two_frames_in_flight_share_a_history)
{
    const uint32_t counts[] = {50, 50, 900, 900, 60, 2500, 2500, 70, 70, 70};
    const uint32_t failing = 7;
    finder *finders[2] = {&f, &other};
    scene scenes[2];
    for (uint32_t frame = 0; frame <= LENGTH(counts); frame++) {
        if (frame < LENGTH(counts)) {
            scene *s = &scenes[frame % 2];
            *s = scene_at_frame(SPHERES_3D, counts[frame], frame, true);
            if (frame == failing) scene_row(s, 0)[0] = NAN;
            expect_status(f.context, finder_submit(finders[frame % 2], s, request), NPR_OK);
            if (_i) (void)finder_wait(finders[frame % 2]); /* The later one first. */
        }
        if (frame == 0) continue;
        const uint32_t earlier = (frame - 1) % 2;
        npr_status status = frame - 1 == failing ? NPR_ERROR_ENTITY : NPR_OK;
        expect_status(f.context, finder_wait(finders[earlier]), status);
        if (status == NPR_OK) expect_events(&previous, &scenes[earlier], &finders[earlier]->result);
        scene_free(&scenes[earlier]);
    }
}
END_TEST

START_TEST(a_frame_that_a_later_one_finished_stays_busy_until_it_is_collected)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    expect_status(f.context, finder_submit(&f, &s, request), NPR_OK);
    expect_status(f.context, finder_run(&other, &s, request), NPR_OK);
    expect_status(f.context, finder_submit(&f, &s, request), NPR_ERROR_BUSY);
    expect_status(f.context, npr_search_submit(f.search, other.set, NULL), NPR_ERROR_BUSY);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    expect_events(&previous, &s, &f.result);
    expect_status(f.context, npr_search_submit(f.search, NULL, NULL), NPR_ERROR_ARGUMENT);
    expect_status(f.context, finder_wait(&f), NPR_ERROR_ARGUMENT);
    scene_free(&s);
}
END_TEST

START_TEST(a_third_frame_in_flight_and_a_bare_count_are_refused)
{
    scene s = scene_cloud(SPHERES_3D, 10, 1);
    finder third = finder_open();
    npr_request counting = {.output = NPR_OUTPUT_COUNT, .history = request.history};
    expect_status(f.context, finder_submit(&f, &s, counting), NPR_ERROR_ARGUMENT);
    expect_status(f.context, finder_submit(&f, &s, request), NPR_OK);
    expect_status(f.context, finder_submit(&other, &s, request), NPR_OK);
    expect_status(f.context, finder_submit(&third, &s, request), NPR_ERROR_BUSY);
    finder_close(&third);
    scene_free(&s);
}
END_TEST

Suite *events_suite(void)
{
    Suite *suite = suite_create("events");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, ids_may_come_and_go);
    tcase_add_loop_test(small, two_sets_have_their_own_ids, 0, 2);
    tcase_add_test(small, a_failed_frame_is_passed_over);
    tcase_add_test(small, a_frame_that_a_later_one_finished_stays_busy_until_it_is_collected);
    tcase_add_test(small, a_third_frame_in_flight_and_a_bare_count_are_refused);
    TCase *medium = add_group(suite, "medium");
    tcase_add_checked_fixture(medium, begin, end);
    add_for_each_variant(medium, entities_appear_vanish_and_change_rows);
    tcase_add_loop_test(medium, rows_serve_as_ids_and_counts_change, 0, 2);
    tcase_add_test(medium, ids_that_stay_in_their_rows_are_still_checked_and_found);
    tcase_add_test(medium, giants_and_piles_have_many_contacts_each);
    tcase_add_loop_test(medium, two_frames_in_flight_share_a_history, 0, 2);
    return suite;
}

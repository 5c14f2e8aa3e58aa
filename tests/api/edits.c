/* What an insert, a move and a removal promise about rows, failures and memory. */
#include "suites.h"

enum { COUNT = 100, ROOM = 300 };

static scene pool;

static void begin(void)
{
    pool = scene_cloud(SPHERES_3D, ROOM, 1);
}

static void end(void)
{
    scene_free(&pool);
}

static void expect_intact(editor *e)
{
    expect_no_ghosts(e);
    expect_edited_pairs(e, everything_about(&e->scene));
}

START_TEST(a_set_that_was_never_updated_takes_spheres)
{
    finder f = finder_open();
    npr_entity entity = {.size = sizeof entity, .centre = {4}, .radius = 1};
    const npr_query shot = {.size = sizeof shot, .kind = NPR_QUERY_FIRST_HIT, .direction = {1}};
    uint32_t row = 9;
    npr_hit hit;
    uint64_t count = 9;
    expect_status(f.context, npr_set_insert(f.set, &entity, &row), NPR_OK);
    entity.centre[0] = 5;
    expect_status(f.context, npr_set_move(f.set, row, &entity), NPR_OK);
    expect_status(f.context, npr_set_query(f.set, &shot, &hit, 1, &count), NPR_OK);
    ck_assert(row == 0 && count == 1 && hit.row == 0 && hit.distance == 4);
    expect_status(f.context, npr_set_remove(f.set, row), NPR_OK);
    expect_status(f.context, npr_set_query(f.set, &shot, &hit, 1, &count), NPR_OK);
    ck_assert_uint_eq(count, 0);
    ck_assert_uint_eq(npr_set_rows(f.set), 1);
    finder_close(&f);
}
END_TEST

START_TEST(a_set_is_emptied_and_then_updated)
{
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    finder *f = &e.finder;
    for (uint32_t i = 0; i < COUNT; i++) expect_status(f->context, editor_remove(&e, i), NPR_OK);
    expect_intact(&e);

    scene boxes = scene_cloud(BOXES_2D, 30, 1);
    editor later = editor_open(*f, &boxes, 29, 30);
    expect_intact(&later);
    expect_status(f->context, editor_insert(&later, entity_of(&boxes, 29)), NPR_OK);
    expect_intact(&later);
    editor_close(&later);
    *f = (finder){0};
    editor_close(&e);
    scene_free(&boxes);
}
END_TEST

START_TEST(a_search_against_a_set_sees_its_edits)
{
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    finder f = finder_open();
    scene s = scene_cloud(SPHERES_3D, ROOM, 2);
    s.against = &e.scene;
    for (uint32_t i = 0; i < 30; i += 2) {
        expect_frame(&f, &s, (npr_request){.against = e.finder.set});
        expect_status(f.context, editor_remove(&e, i), NPR_OK);
        expect_status(f.context, editor_move(&e, i + 1, entity_of(&s, i)), NPR_OK);
    }
    finder_close(&f);
    editor_close(&e);
    scene_free(&s);
}
END_TEST

START_TEST(a_refused_edit_changes_nothing)
{
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    const finder *f = &e.finder;
    const npr_entity good = entity_of(&pool, COUNT);
    const npr_entity bad[] = {{.size = sizeof good, .centre = {0, NAN}},
                              {.size = sizeof good, .centre = {1e300}},
                              {.size = sizeof good, .radius = -1}};
    expect_status(f->context, editor_remove(&e, 7), NPR_OK);
    for (size_t k = 0; k < LENGTH(bad); k++) {
        expect_status(f->context, editor_insert(&e, bad[k]), NPR_ERROR_ENTITY);
        expect_status(f->context, editor_move(&e, 3, bad[k]), NPR_ERROR_ENTITY);
    }
    const npr_entity box = {.size = sizeof box, .max = {1, 1, 1}};
    expect_error(f->context, editor_insert(&e, box), NPR_ERROR_ARGUMENT, "spheres");
    expect_error(f->context, editor_move(&e, 7, good), NPR_ERROR_ARGUMENT, "row 7 was removed");
    expect_error(f->context, editor_remove(&e, 7), NPR_ERROR_ARGUMENT, "row 7 was removed");
    expect_error(f->context, editor_remove(&e, COUNT), NPR_ERROR_ARGUMENT, "row 100");
    expect_status(f->context, editor_insert(&e, (npr_entity){0}), NPR_ERROR_ARGUMENT);
    expect_status(f->context, npr_set_insert(f->set, &good, NULL), NPR_ERROR_ARGUMENT);
    expect_status(f->context, npr_set_move(f->set, 3, NULL), NPR_ERROR_ARGUMENT);
    ck_assert_int_eq(npr_set_remove(NULL, 0), NPR_ERROR_ARGUMENT);
    expect_intact(&e);
    expect_status(f->context, editor_insert(&e, good), NPR_OK);
    editor_close(&e);
}
END_TEST

START_TEST(a_shape_that_reaches_half_a_period_is_refused)
{
    scene_set_period(&pool, 8);
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    const npr_entity giant = {.size = sizeof giant, .radius = 2};
    expect_status(e.finder.context, editor_move(&e, 3, giant), NPR_ERROR_ENTITY);
    expect_intact(&e);
    editor_close(&e);
}
END_TEST

START_TEST(an_edit_mends_an_invalid_entity)
{
    scene_set(&pool, 5, 1, NAN);
    scene_set(&pool, 6, 3, -1);
    editor e = editor_open(finder_with_method(_i), &pool, COUNT, ROOM);
    finder *f = &e.finder;
    const npr_query q = {.size = sizeof q, .kind = NPR_QUERY_BOX};
    uint64_t count = 0;
    expect_error(f->context, npr_set_query(f->set, &q, NULL, 0, &count), NPR_ERROR_ENTITY, "5");
    expect_status(f->context, editor_remove(&e, 5), NPR_OK);
    expect_error(f->context, npr_set_query(f->set, &q, NULL, 0, &count), NPR_ERROR_ENTITY, "6");
    expect_status(f->context, editor_move(&e, 6, entity_of(&pool, COUNT)), NPR_OK);
    expect_intact(&e);
    editor_close(&e);
}
END_TEST

START_TEST(an_unfinished_search_holds_edits_back)
{
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    finder *f = &e.finder;
    const npr_request chunks = {.output = NPR_OUTPUT_CHUNKS, .on_chunk = ignore_chunk};
    expect_status(f->context, finder_submit(f, &e.scene, chunks), NPR_OK);
    expect_status(f->context, editor_insert(&e, entity_of(&pool, 0)), NPR_ERROR_BUSY);
    expect_status(f->context, editor_move(&e, 1, entity_of(&pool, 0)), NPR_ERROR_BUSY);
    expect_status(f->context, editor_remove(&e, 2), NPR_ERROR_BUSY);
    expect_status(f->context, finder_wait(f), NPR_OK);
    expect_status(f->context, editor_remove(&e, 2), NPR_OK);
    expect_intact(&e);
    editor_close(&e);
}
END_TEST

/* The set outgrows its room several times. */
START_TEST(the_memory_of_edits_is_reported_and_a_refused_first_edit_keeps_none)
{
    npr_context *context = open_context(counted_options());
    editor e = editor_open(finder_open_on(context, (npr_set_options){0}), &pool, COUNT, ROOM);
    expect_edited_pairs(&e, (npr_request){0});
    const int64_t unreported = allocations.live_bytes - (int64_t)bytes_held(&e.finder.result);
    const int64_t before = allocations.live_bytes;
    allocations.failing_call = allocations.calls + 8;
    expect_status(context, editor_remove(&e, 0), NPR_ERROR_MEMORY);
    ck_assert_int_eq(allocations.live_bytes, before);
    expect_status(context, editor_remove(&e, 0), NPR_OK);
    expect_edited_pairs(&e, (npr_request){0});
    ck_assert_int_eq(allocations.live_bytes - (int64_t)bytes_held(&e.finder.result), unreported);
    editor_close(&e);
    destroy_without_leaks(context);
}
END_TEST

START_TEST(pairs_on_every_third_frame_keep_the_grid)
{
    editor e = editor_open(finder_open(), &pool, COUNT, ROOM);
    const npr_shapes shapes = scene_shapes(&e.scene);
    for (int frame = 0; frame <= 20; frame++) {
        expect_status(e.finder.context, npr_set_update(e.finder.set, &shapes), NPR_OK);
        expect_no_ghosts(&e);
        if (frame < 10 ? frame % 3 : frame < 20) continue;
        expect_edited_pairs(&e, (npr_request){0});
        ck_assert_int_eq(e.finder.result.method, frame < 20 ? NPR_METHOD_GRID : NPR_METHOD_TREE);
    }
    editor_close(&e);
}
END_TEST

START_TEST(a_failed_allocation_loses_nothing)
{
    npr_context *context = open_context(counted_options());
    const npr_set_options options = {.method = _i ? NPR_METHOD_TREE : NPR_METHOD_GRID};
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        editor e = editor_open(finder_open_on(context, options), &pool, COUNT, ROOM);
        expect_no_ghosts(&e);
        allocations.failing_call = allocations.calls + ++call;
        npr_status status = editor_move(&e, 9, entity_of(&pool, ROOM - 1));
        while (status == NPR_OK && e.scene.count < ROOM - 1)
            status = editor_insert(&e, entity_of(&pool, e.scene.count));
        failed = failure_was_reported(context, status);
        expect_no_ghosts(&e);
        expect_status(context, editor_insert(&e, entity_of(&pool, 0)), NPR_OK);
        expect_intact(&e);
        editor_close(&e);
    }
    ck_assert_uint_gt(call, 10);
    destroy_without_leaks(context);
}
END_TEST

/* Check records every assertion that passes, so a move makes none. */
START_TEST(a_million_moves_allocate_nothing)
{
    npr_context *context = open_context(counted_options());
    editor e = editor_open(finder_open_on(context, (npr_set_options){0}), &pool, COUNT, ROOM);
    npr_status status = editor_move(&e, 0, entity_of(&pool, 0));
    const uint64_t calls = allocations.calls;
    rng random = {1};
    for (uint32_t k = 0; k < 1000000 && status == NPR_OK; k++) {
        const uint32_t row = random_below(&random, COUNT);
        const npr_entity entity = entity_of(&pool, random_below(&random, ROOM));
        status = editor_move(&e, row, entity);
        if (status == NPR_OK && k % 1000 == 0) status = editor_remove(&e, row);
        if (status == NPR_OK && k % 1000 == 0) status = editor_insert(&e, entity);
        if (k % 10000 < 20) expect_no_ghosts(&e);
    }
    expect_status(context, status, NPR_OK);
    ck_assert_uint_eq(allocations.calls, calls);
    expect_intact(&e);
    editor_close(&e);
    destroy_without_leaks(context);
}
END_TEST

Suite *edits_suite(void)
{
    Suite *suite = suite_create("edits");
    if (on_a_device()) return suite;
    TCase *small = add_group(suite, "small"), *medium = add_group(suite, "medium");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_checked_fixture(medium, begin, end);
    tcase_add_test(small, a_set_that_was_never_updated_takes_spheres);
    tcase_add_test(small, a_set_is_emptied_and_then_updated);
    tcase_add_test(small, a_search_against_a_set_sees_its_edits);
    tcase_add_test(small, a_refused_edit_changes_nothing);
    tcase_add_test(small, a_shape_that_reaches_half_a_period_is_refused);
    tcase_add_loop_test(small, an_edit_mends_an_invalid_entity, NPR_METHOD_GRID,
                        NPR_METHOD_SWEEP + 1);
    tcase_add_test(small, an_unfinished_search_holds_edits_back);
    tcase_add_loop_test(medium, a_failed_allocation_loses_nothing, 0, 2);
    tcase_add_test(medium, a_million_moves_allocate_nothing);
    tcase_add_test(medium, the_memory_of_edits_is_reported_and_a_refused_first_edit_keeps_none);
    tcase_add_test(medium, pairs_on_every_third_frame_keep_the_grid);
    return suite;
}

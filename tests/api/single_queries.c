/* What npr_set_query promises beyond its answers, which the suites of batches compare too. */
#include "suites.h"

static void expect_every_kind(finder *f, const scene *s)
{
    for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(s, kind); kind++) {
        batch b = plain_batch(s, kind, 5, 1);
        if (kind == NPR_QUERY_NEAREST) b.k = 70;
        ck_assert_uint_gt(expect_single_queries(f, s, &b), 0);
        batch_free(&b);
    }
}

START_TEST(a_tree_answers_with_no_allocation)
{
    scene s = scene_in_plain_world(_i, 200);
    finder f = finder_open_on(open_context(counted_options()),
                              (npr_set_options){.method = NPR_METHOD_TREE});
    finder_update(&f, f.set, &s);
    const uint64_t calls = allocations.calls;
    expect_every_kind(&f, &s);
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(another_set_allocates_only_until_it_is_warm)
{
    scene s = scene_cloud(SPHERES_3D, 200, 1);
    const npr_set_options options = {.method = _i, .margin = _i == NPR_METHOD_TREE ? 0.2 : 0};
    finder f = finder_open_on(open_context(counted_options()), options);
    uint64_t calls = 0;
    for (int frame = 0; frame < 5; frame++) {
        if (frame == 2) calls = allocations.calls;
        finder_update(&f, f.set, &s);
        expect_every_kind(&f, &s);
        scene_drift(&s, 0.06, 1);
    }
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(an_edited_set_answers_with_no_allocation)
{
    scene pool = scene_cloud(SPHERES_3D, 400, 1);
    npr_context *context = open_context(counted_options());
    editor e =
        editor_open(finder_open_on(context, (npr_set_options){.method = _i}), &pool, 50, 400);
    while (e.scene.count < pool.count) {
        for (int k = 0; k < 25; k++)
            expect_status(context, editor_insert(&e, entity_of(&pool, e.scene.count)), NPR_OK);
        if (e.scene.count % 100 == 0) expect_edited_pairs(&e, ANY_ORDER);
        const uint64_t calls = allocations.calls;
        expect_every_kind(&e.finder, &e.scene);
        ck_assert_uint_eq(allocations.calls, calls);
    }
    editor_close(&e);
    destroy_without_leaks(context);
    scene_free(&pool);
}
END_TEST

START_TEST(too_little_room_is_filled_and_the_need_is_told)
{
    enum { COUNT = 50, ROOM = 3 };
    scene s = scene_pile(SPHERES_3D, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) scene_place(&s, i, (double[3]){COUNT - 1 - i}, 0);
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    const npr_query q = {.size = sizeof q,
                         .kind = _i ? NPR_QUERY_NEAREST : NPR_QUERY_SPHERE,
                         .limit = &(double){39},
                         .k = _i ? 45 : 0};
    npr_hit hits[ROOM + 1] = {[ROOM] = {.row = 777}};
    uint64_t count = 0;
    expect_status(f.context, npr_set_query(f.set, &q, NULL, 0, &count), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(count, 40);
    expect_error(f.context, npr_set_query(f.set, &q, hits, ROOM, &count), NPR_ERROR_CAPACITY, "40");
    ck_assert_uint_eq(count, 40);
    for (uint32_t k = 0; k < ROOM; k++) {
        ck_assert_double_eq(hits[k].distance, COUNT - 1 - hits[k].row);
        ck_assert(_i ? hits[k].distance == k : hits[k].distance <= 39);
    }
    ck_assert_uint_eq(hits[ROOM].row, 777);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

enum { OBJECTS = 600 };

/* A third of the objects are missed, and the others are hit some way inside their shapes. */
static double hit_on_object(uint32_t row, double t)
{
    return row % 3 == 0 ? -1 : t + row % 7 * 0.25;
}

static double count_and_test(void *user, uint32_t row, double t, double limit)
{
    ((uint32_t *)user)[row] += t <= limit ? 1 : 2;
    return hit_on_object(row, t);
}

/* Returns the calls that a first hit saved, of one for each entity on the ray. */
static uint64_t expect_first_object(const editor *e, npr_query ray)
{
    npr_hit all[OBJECTS], expected = {UINT32_MAX, ray.limit ? *ray.limit : INFINITY}, first;
    uint64_t on_ray = 0, count = 0, total = 0;
    expect_status(e->finder.context, npr_set_query(e->finder.set, &ray, all, OBJECTS, &on_ray),
                  NPR_OK);
    for (npr_hit *hit = all; hit < all + on_ray; hit++) {
        const double t = scene_rounded(&e->scene, hit_on_object(hit->row, hit->distance));
        if (t >= 0 &&
            (t < expected.distance || (t == expected.distance && hit->row < expected.row)))
            expected = (npr_hit){hit->row, t};
    }
    uint32_t calls[OBJECTS] = {0};
    ray.kind = NPR_QUERY_FIRST_HIT;
    ray.narrow_phase = count_and_test;
    ray.user = calls;
    expect_status(e->finder.context, npr_set_query(e->finder.set, &ray, &first, 1, &count), NPR_OK);
    ck_assert_uint_eq(count, expected.row != UINT32_MAX);
    ck_assert(!count || (first.row == expected.row && first.distance == expected.distance));
    for (uint32_t row = 0; row < OBJECTS; row++) {
        total += calls[row];
        if (calls[row] > 1) ck_abort_msg("row %u was asked about twice, or past the limit", row);
    }
    return on_ray - total;
}

START_TEST(a_first_hit_goes_on_past_what_the_narrow_phase_misses)
{
    scene pool = scene_cloud(_i, OBJECTS, 1);
    editor e = editor_open(finder_open(), &pool, OBJECTS, OBJECTS);
    rng random = {_i};
    uint64_t saved = 0;
    for (int k = 0; k < 100; k++) {
        npr_query ray = {
            .size = sizeof ray, .kind = NPR_QUERY_RAY, .limit = k % 2 ? &(double){1.5} : NULL};
        scene_centre(&pool, random_below(&random, OBJECTS), ray.point);
        scene_centre(&pool, random_below(&random, OBJECTS), ray.direction);
        saved += expect_first_object(&e, ray);
        /* Copies tie with each other, and put part of the set in the forest. */
        expect_status(e.finder.context,
                      editor_move(&e, random_below(&random, OBJECTS), entity_of(&pool, k % 3)),
                      NPR_OK);
    }
    ck_assert_uint_gt(saved, 20);
    const npr_query box = {
        .size = sizeof box, .kind = NPR_QUERY_BOX, .narrow_phase = count_and_test};
    expect_error(e.finder.context, npr_set_query(e.finder.set, &box, NULL, 0, &saved),
                 NPR_ERROR_ARGUMENT, "narrow_phase");
    editor_close(&e);
    scene_free(&pool);
}
END_TEST

START_TEST(a_malformed_call_is_refused)
{
    finder f = finder_open();
    npr_query q = {.size = sizeof q, .kind = NPR_QUERY_BOX};
    uint64_t count = 0;
    ck_assert_int_eq(npr_set_query(NULL, &q, NULL, 0, &count), NPR_ERROR_ARGUMENT);
    expect_status(f.context, npr_set_query(f.set, NULL, NULL, 0, &count), NPR_ERROR_ARGUMENT);
    expect_status(f.context, npr_set_query(f.set, &q, NULL, 1, &count), NPR_ERROR_ARGUMENT);
    expect_status(f.context, npr_set_query(f.set, &q, NULL, 0, NULL), NPR_ERROR_ARGUMENT);
    expect_status(f.context, npr_set_query(f.set, &q, NULL, 0, &count), NPR_OK);
    q.point[1] = 1;
    expect_error(f.context, npr_set_query(f.set, &q, NULL, 0, &count), NPR_ERROR_ARGUMENT,
                 "points");
    q.kind = NPR_QUERY_SPHERE;
    expect_error(f.context, npr_set_query(f.set, &q, NULL, 0, &count), NPR_ERROR_ARGUMENT, "limit");
    q.size = 0;
    expect_error(f.context, npr_set_query(f.set, &q, NULL, 0, &count), NPR_ERROR_ARGUMENT, "size");
    finder_close(&f);
}
END_TEST

Suite *single_queries_suite(void)
{
    Suite *suite = suite_create("single_queries");
    if (on_a_device()) return suite;
    TCase *small = add_group(suite, "small");
    const int end = NPR_METHOD_SWEEP + 1;
    add_for_worlds(small, a_tree_answers_with_no_allocation, ALL_VARIANTS);
    tcase_add_loop_test(small, another_set_allocates_only_until_it_is_warm, NPR_METHOD_GRID, end);
    tcase_add_loop_test(small, an_edited_set_answers_with_no_allocation, NPR_METHOD_GRID, end);
    tcase_add_loop_test(small, too_little_room_is_filled_and_the_need_is_told, 0, 2);
    add_for_variants(small, a_first_hit_goes_on_past_what_the_narrow_phase_misses, ALL_VARIANTS);
    tcase_add_test(small, a_malformed_call_is_refused);
    return suite;
}

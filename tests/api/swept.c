/* Shapes with displacements, spheres against boxes, and margins on one set alone. combinations.c
 * mixes these with every other option. */
#include "on_device.h"

#include "rule.h"

#define WITH_TIMES ((npr_request){.times = true})

/* Each entity moves by up to `length` on each axis. */
static scene moving_cloud(variant kind, uint32_t count, double length, uint64_t seed)
{
    scene s = scene_cloud(kind, count, seed);
    rng random = {~seed};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t axis = 0; axis < s.dims; axis++)
            scene_displace(&s, i, axis, random_real(&random, -length, length));
    return s;
}

static npr_set *add_set(const finder *f, const scene *s)
{
    return finder_add_set(f, s, (npr_set_options){0});
}

/* ---- Against plain geometry, which shares no formula with the rule -------------------------- */

/* How far apart two entities are at time t. It is convex in t, and negative if they overlap. */
static double clearance(const scene *s, npr_pair pair, double t)
{
    const shape a = shape_of(s, pair.i), b = shape_of(s->against, pair.j);
    double square = 0, widest = -INFINITY;
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        const double move = t * (scene_displacement(s->against, pair.j, axis) -
                                 scene_displacement(s, pair.i, axis));
        const double gap = fmax(b.min[axis] + move - a.max[axis], a.min[axis] - b.max[axis] - move);
        square += gap > 0 ? gap * gap : 0;
        widest = fmax(gap, widest);
    }
    return (widest > 0 ? sqrt(square) : widest) - a.radius - b.radius;
}

/* From time 0 to `end`, by ternary search. */
static double least_clearance(const scene *s, npr_pair pair, double end)
{
    double begin = 0;
    while (end - begin > 1e-7) {
        const double third = (end - begin) / 3;
        if (clearance(s, pair, begin + third) < clearance(s, pair, end - third))
            end -= third;
        else
            begin += third;
    }
    return clearance(s, pair, begin);
}

/* Of sorted lists with these times. Returns how many pairs touch only during the step. */
static uint32_t expect_geometry(const scene *s, const npr_result *lists, const float *times)
{
    const double tolerance = 1e-5;
    uint32_t passing = 0;
    uint64_t k = 0;
    for (npr_pair pair = {0}; pair.i < s->count; pair.i++) {
        for (pair.j = 0; pair.j < s->against->count; pair.j++) {
            if (k == lists->offsets[pair.i + 1] || lists->neighbours[k] != pair.j) {
                ck_assert(least_clearance(s, pair, 1) > -tolerance);
                continue;
            }
            const double t = times[k++];
            ck_assert(t >= 0 && t <= 1 && clearance(s, pair, t) < tolerance);
            ck_assert(t == 0 || least_clearance(s, pair, t) > -tolerance);
            passing += t > 0 && clearance(s, pair, 1) > 0;
        }
    }
    return passing;
}

/* Bit 0 of `_i` gives the first set boxes, and bit 1 the second. */
START_TEST(times_are_those_of_plain_geometry)
{
    scene s = moving_cloud(_i & 1, 60, 4, 1), other = moving_cloud(_i >> 1, 60, 1, 2);
    s.against = &other;
    finder f = finder_open();
    const npr_request request = {
        .against = add_set(&f, &other), .lists = NPR_LISTS_HALF, .sorted = true, .times = true};
    expect_frame(&f, &s, request);
    ck_assert_uint_gt(expect_geometry(&s, &f.result, f.result.times.float32), 10);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

START_TEST(casts_are_those_of_plain_geometry)
{
    scene s = moving_cloud(_i & 1, 60, 4, 1), other = scene_cloud(_i >> 1, 60, 2);
    s.against = &other;
    batch b = batch_of(NPR_QUERY_RAY, s.count);
    b.cast = s.boxes ? BOX_CAST : SPHERE_CAST;
    b.has_limits = true;
    for (uint32_t i = 0; i < s.count; i++) {
        const shape e = shape_of(&s, i);
        query *q = &b.items[i];
        *q = (query){.limit = 1, .radius = e.radius};
        scene_centre(&s, i, q->point);
        for (uint32_t axis = 0; axis < s.dims; axis++) {
            q->direction[axis] = scene_displacement(&s, i, axis);
            q->half_extents[axis] = (e.max[axis] - e.min[axis]) / 2;
        }
    }
    finder f = finder_open();
    finder_update(&f, f.set, &other);
    expect_batch(&f, &other, &b, (npr_request){.sorted = true, .distances = true});
    ck_assert_uint_gt(expect_geometry(&s, &f.result, f.result.distances.float32), 10);
    finder_close(&f);
    batch_free(&b);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

/* ---- Costs ---------------------------------------------------------------------------------- */

static uint64_t tests_of(finder *f, const scene *s, npr_set *against)
{
    const npr_request request = {.output = NPR_OUTPUT_COUNT, .against = against};
    expect_status(f->context, finder_run(f, s, request), NPR_OK);
    return f->result.tests;
}

/* A swept AABB of one of these fast spheres holds much of the level. */
START_TEST(tests_follow_the_hits_whichever_set_is_first)
{
    scene level = scene_cloud(BOXES_3D, 8000, 1), fast = moving_cloud(SPHERES_3D, 30, 15, 2);
    finder f = finder_open();
    npr_set *sets[] = {add_set(&f, &level), add_set(&f, &fast)};
    const uint64_t tests = tests_of(&f, &fast, sets[0]), hits = f.result.count;
    ck_assert_uint_lt(tests, 15 * hits);
    ck_assert_uint_eq(tests_of(&f, &level, sets[1]), tests);
    ck_assert_uint_eq(f.result.count, hits);

    scene_displace(&level, 0, 0, 0);
    const uint64_t still = tests_of(&f, &level, NULL);
    for (uint32_t k = 0; k < 3 * fast.count; k++)
        scene_displace(&level, k / 3, k % 3, scene_displacement(&fast, k / 3, k % 3));
    ck_assert_uint_lt(tests_of(&f, &level, NULL), still * 5 / 4);
    npr_set_destroy(sets[0]);
    npr_set_destroy(sets[1]);
    finder_close(&f);
    scene_free(&level);
    scene_free(&fast);
}
END_TEST

/* With `_i`, the level has displacements too. Rounding at the far end must not widen the start. */
START_TEST(an_enormous_displacement_costs_what_its_path_meets)
{
    scene level = _i ? moving_cloud(BOXES_3D, 2000, 0.1, 1) : scene_cloud(BOXES_3D, 2000, 1);
    scene fast = moving_cloud(SPHERES_3D, 10, 0x1p50, 2);
    fast.against = &level;
    finder f = finder_open();
    const npr_request request = {.against = add_set(&f, &level), .times = true};
    expect_frame(&f, &fast, request);
    ck_assert_uint_lt(f.result.tests, fast.count * level.count / 10);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&level);
    scene_free(&fast);
}
END_TEST

START_TEST(bodies_that_travel_together_cost_as_if_still)
{
    scene s = moving_cloud(SPHERES_3D, 3000, 0, 1);
    finder f = finder_open();
    const uint64_t still = tests_of(&f, &s, NULL), pairs = f.result.count;
    for (uint32_t k = 0; k < 3 * s.count; k++) scene_displace(&s, k / 3, k % 3, 64);
    ck_assert_uint_lt(tests_of(&f, &s, NULL), 2 * still);
    ck_assert_uint_eq(f.result.count, pairs);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* `_i` is the variant of the static set. */
START_TEST(a_margin_on_the_moving_set_alone_saves_the_traversal)
{
    scene s = scene_cloud(SPHERES_3D, 300, 1), level = scene_cloud(_i, 300, 2);
    s.against = &level;
    finder f = finder_with_margin(0.1);
    const npr_request request = {.against = add_set(&f, &level)};
    expect_frame(&f, &s, request);
    const uint64_t traversed = f.result.tests;
    scene_drift(&s, 0.04, 1);
    expect_frame(&f, &s, request);
    ck_assert(f.result.within_margin && f.result.tests < traversed / 4);

    scene_drift(&level, 0.3, 2);
    finder_update(&f, request.against, &level);
    expect_frame(&f, &s, request);
    ck_assert(!f.result.within_margin);
    scene_drift(&s, 0.3, 3);
    expect_frame(&f, &s, request);
    ck_assert(!f.result.within_margin);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&level);
}
END_TEST

/* ---- Sizes, edits and errors ---------------------------------------------------------------- */

/* The first frame is of swept shapes. In the others, the keys of each side change in turn. */
START_TEST(exclusion_keys_apply_and_may_change_under_a_margin)
{
    scene s = moving_cloud(SPHERES_3D, 150, 2, 1), level = scene_cloud(BOXES_3D, 150, 2);
    finder plain = finder_open(), f = finder_with_margin(0.2);
    scene_give_keys(&s, 2, 1);
    expect_frame(&plain, &s, WITH_TIMES);
    free(s.displacements);
    s.displacements = NULL;
    s.against = &level;
    const npr_request request = {.against = plain.set};
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene_give_keys(seed % 2 ? &s : &level, 2, seed + 2);
        if (seed % 2 == 0) finder_update(&plain, plain.set, &level);
        for (int frame = 0; frame < 2; frame++) expect_frame(&f, &s, request);
        ck_assert(f.result.within_margin && f.result.count > 0);
    }
    finder_close(&f);
    finder_close(&plain);
    scene_free(&s);
    scene_free(&level);
}
END_TEST

START_TEST(a_deep_bvh_gives_every_output)
{
    static const npr_request requests[] = {
        {.times = true},
        {.output = NPR_OUTPUT_CHUNKS, .capacity = 300, .times = true},
        {.output = NPR_OUTPUT_CHUNKS, .capacity = 300, .lists = NPR_LISTS_FULL, .times = true}};
    scene s = moving_cloud(SPHERES_3D, 300, 2, 1), other = moving_cloud(BOXES_3D, 200, 2, 2);
    finder f = finder_with_tuning("window_pairs=300");
    npr_request request = requests[_i / 2];
    if (_i % 2) {
        s.against = &other;
        request.against = add_set(&f, &other);
    }
    expect_frame(&f, &s, request);
    ck_assert_uint_gt(f.result.count, 400);
    npr_context_destroy(f.context);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

START_TEST(sets_may_be_empty_or_of_one)
{
    finder f = finder_open();
    for (uint32_t k = 0; k < 9; k++) {
        scene s = moving_cloud(SPHERES_3D, k % 3, 1, 1), other = scene_cloud(BOXES_3D, k / 3, 1);
        expect_frame(&f, &s, WITH_TIMES);
        s.against = &other;
        const npr_request request = {
            .against = add_set(&f, &other), .lists = k % 2, .shifts = true, .times = true};
        expect_frame(&f, &s, request);
        npr_set_destroy(request.against);
        scene_free(&s);
        scene_free(&other);
    }
    finder_close(&f);
}
END_TEST

START_TEST(an_invalid_displacement_is_named_or_skipped)
{
    scene s = moving_cloud(SPHERES_3D, 50, 1, 1);
    scene_displace(&s, 7, 2, _i ? NAN : -0x1.1p60);
    scene_displace(&s, 20, 0, INFINITY);
    scene_set(&s, 20, 0, NAN);
    finder f = finder_open();
    expect_invalid(&f, &s, 7, NPR_INVALID_DISPLACEMENT);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "displacement"));
    finder_close(&f);
    f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    expect_frame(&f, &s, WITH_TIMES);
    ck_assert(f.result.skipped == 2 && f.result.invalid_index == 7);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static void expect_edited(finder *f, const scene *s)
{
    const npr_request request = {.size = sizeof request, .times = true};
    expect_status(f->context, npr_search_run(f->search, f->set, &request, &f->result), NPR_OK);
    expect_result(s, request, &f->result);
}

/* With `_i`, the update has given displacements, and otherwise an edit gives the first. */
START_TEST(an_edit_sets_a_displacement)
{
    scene s = _i ? moving_cloud(SPHERES_3D_FLOAT64, 60, 1, 1) : scene_cloud(SPHERES_3D, 60, 1);
    finder f = finder_with_margin(0.1);
    expect_frame(&f, &s, WITH_TIMES);
    npr_entity entity = {.size = sizeof entity, .centre = {-9}, .radius = 1, .displacement = {NAN}};
    expect_error(f.context, npr_set_move(f.set, 5, &entity), NPR_ERROR_ENTITY, "displacement");
    scene_place(&s, 5, entity.centre, entity.radius);
    for (int length = 18; length >= 0; length -= 18) {
        entity.displacement[0] = length;
        for (uint32_t axis = 0; axis < 3; axis++)
            scene_displace(&s, 5, axis, entity.displacement[axis]);
        expect_status(f.context, npr_set_move(f.set, 5, &entity), NPR_OK);
        expect_edited(&f, &s);
    }
    expect_status(f.context, npr_set_remove(f.set, 9), NPR_OK);
    scene_set(&s, 9, 0, NAN);
    expect_edited(&f, &s);
    ck_assert_uint_eq(f.result.skipped, 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(what_does_not_combine_is_refused)
{
    scene moving = moving_cloud(SPHERES_3D, 9, 1, 1), still = scene_cloud(SPHERES_3D, 9, 1);
    scene level = scene_cloud(BOXES_3D, 9, 1);
    finder f = finder_with_margin(0.1);
    npr_set *boxes = add_set(&f, &level), *without_margin = add_set(&f, &still);
    const struct {
        const scene *scene;
        npr_request request;
        const char *words;
    } cases[] = {
        {&moving, {.reduction = NPR_REDUCTION_COUNTS}, "displacements"},
        {&moving, {.candidates = true}, "displacements"},
        {&moving, {.output = NPR_OUTPUT_COUNT, .times = true}, "times"},
        {&still, {.candidates = true, .times = true}, "times"},
        {&still, {.against = boxes, .lists = NPR_LISTS_FULL, .max_neighbours = 2}, "against boxes"},
        {&still, {.against = boxes, .distances = true}, "has boxes"},
        {&still, {.against = without_margin, .candidates = true}, "margins differ"},
    };
    for (size_t k = 0; k < LENGTH(cases); k++)
        expect_error(f.context, finder_submit(&f, cases[k].scene, cases[k].request),
                     NPR_ERROR_ARGUMENT, cases[k].words);
    moving.lattice[0][0] = 100;
    expect_error(f.context, finder_submit(&f, &moving, ANY_ORDER), NPR_ERROR_ARGUMENT, "periodic");
    npr_set_destroy(boxes);
    npr_set_destroy(without_margin);
    finder_close(&f);
    scene_free(&moving);
    scene_free(&still);
    scene_free(&level);
}
END_TEST

START_TEST(a_search_survives_each_failed_allocation)
{
    scene s = moving_cloud(SPHERES_3D, 50, 1, 1);
    npr_context *context = open_context(counted_options());
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        finder f = finder_open_on(context, (npr_set_options){0});
        allocations.failing_call = allocations.calls + ++call;
        failed = failure_was_reported(context, finder_run(&f, &s, WITH_TIMES));
        expect_frame(&f, &s, WITH_TIMES);
        finder_close(&f);
    }
    ck_assert_uint_gt(call, 1);
    destroy_without_leaks(context);
    scene_free(&s);
}
END_TEST

Suite *swept_suite(void)
{
    Suite *suite = suite_create("swept");
    TCase *group = add_swept_group(suite);
    tcase_add_loop_test(group, times_are_those_of_plain_geometry, 0, 4);
    tcase_add_loop_test(group, casts_are_those_of_plain_geometry, 0, 4);
    tcase_add_test(group, tests_follow_the_hits_whichever_set_is_first);
    tcase_add_loop_test(group, an_enormous_displacement_costs_what_its_path_meets, 0, 2);
    tcase_add_test(group, bodies_that_travel_together_cost_as_if_still);
    tcase_add_loop_test(group, a_margin_on_the_moving_set_alone_saves_the_traversal, 0, 2);
    tcase_add_test(group, exclusion_keys_apply_and_may_change_under_a_margin);
    tcase_add_loop_test(group, a_deep_bvh_gives_every_output, 0, 6);
    tcase_add_test(group, sets_may_be_empty_or_of_one);
    tcase_add_loop_test(group, an_invalid_displacement_is_named_or_skipped, 0, 2);
    tcase_add_test(group, what_does_not_combine_is_refused);
    if (on_a_device()) return suite;
    tcase_add_loop_test(group, an_edit_sets_a_displacement, 0, 2);
    tcase_add_test(group, a_search_survives_each_failed_allocation);
    return suite;
}

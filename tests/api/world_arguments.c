/* Types, cells, margins and lists that make no sense are refused, with a message. */
#include "suites.h"

static scene spheres, precise, boxes;
static finder f;

static void begin(void)
{
    spheres = scene_periodic(SPHERES_3D, cells[ORTHOGONAL], 50, 1);
    precise = scene_periodic(SPHERES_3D_FLOAT64, cells[ORTHOGONAL], 50, 1);
    scene_set_period(&spheres, 4);
    scene_set_period(&precise, 4);
    boxes = scene_cloud(BOXES_3D, 50, 1);
    f = finder_open();
}

static void end_with_a_good_frame(void)
{
    expect_frame(&f, &spheres, ANY_ORDER);
    finder_close(&f);
    scene_free(&spheres);
    scene_free(&precise);
    scene_free(&boxes);
}

static void expect_refusal(npr_status status, size_t index)
{
    ck_assert_msg(status == NPR_ERROR_ARGUMENT, "case %zu gave status %d", index, status);
    ck_assert_str_ne(npr_message(f.context), "");
}

START_TEST(bad_periods_are_refused)
{
    const double too_narrow = _i ? 0x1.fp-91 : 0x1.fp-41;
    const double bad[] = {-4, NAN, INFINITY, 0x1.1p60, 1e300, too_narrow, 1e-300};
    for (size_t k = 0; k < LENGTH(bad); k++) {
        npr_shapes shapes = scene_shapes(_i ? &precise : &spheres);
        shapes.periods[k % 3] = bad[k];
        expect_refusal(npr_set_update(f.set, &shapes), k);
    }
}
END_TEST

START_TEST(bad_lattices_are_refused)
{
    const double bad[][3][3] = {
        {{4, 0, 0}, {1, NAN, 0}, {0, 0, 4}},
        {{4, 0, 0}, {1, 4, 0}, {INFINITY, 0, 4}},
        {{4, 1, 0}, {8, 2, 0}},                  /* Parallel. */
        {{4, 0, 1}, {0, 4, 1}, {4, 4, 2}},       /* In one plane. */
        {{4400, 0, 0}, {4400, 4, 0}, {0, 0, 4}}, /* 1,100 times as long as wide. */
        {{0x1p61, 0x1p61, 0}},
        {{0x1p-100, 0x1p-100, 0}},
    };
    for (size_t k = 0; k < LENGTH(bad); k++) {
        npr_shapes shapes = scene_shapes(_i ? &precise : &spheres);
        memset(shapes.periods, 0, sizeof shapes.periods);
        memcpy(shapes.lattice, bad[k], sizeof shapes.lattice);
        expect_refusal(npr_set_update(f.set, &shapes), k);
    }
}
END_TEST

START_TEST(bad_shapes_are_refused)
{
    npr_shapes bad[8];
    for (size_t k = 0; k < LENGTH(bad); k++) bad[k] = scene_shapes(&precise);
    bad[0].type = (npr_type)2;
    bad[1].reach = (npr_reach)2;
    bad[2].lattice[0][0] = 4; /* Beside the periods. */
    bad[3].centres[0].stride = 28;
    bad[4].radii.offset = 20;
    bad[5].centres[0].data = (const char *)precise.rows64 + 4;
    bad[6].radii.stride = 4;
    bad[7] = scene_shapes(&boxes);
    bad[7].reach = NPR_REACH_MAX;
    for (size_t k = 0; k < LENGTH(bad); k++) expect_refusal(npr_set_update(f.set, &bad[k]), k);
}
END_TEST

START_TEST(bad_margins_are_refused)
{
    const double bad[] = {-1, NAN, INFINITY};
    for (size_t k = 0; k < LENGTH(bad); k++) {
        npr_set *set = f.set;
        npr_set_options options = {.size = sizeof options, .margin = bad[k]};
        expect_refusal(npr_set_create(f.context, &options, &set), k);
        ck_assert_ptr_null(set);
    }
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    const npr_request bad[] = {
        {.lists = (npr_lists)3},
        {.output = NPR_OUTPUT_COUNT, .lists = NPR_LISTS_HALF},
        {.output = NPR_OUTPUT_COUNT, .shifts = true},
        {.output = NPR_OUTPUT_COUNT, .distances = true},
    };
    for (size_t k = 0; k < LENGTH(bad); k++) expect_refusal(finder_run(&f, &spheres, bad[k]), k);
    expect_refusal(finder_run(&f, &boxes, (npr_request){.distances = true}), LENGTH(bad));
}
END_TEST

START_TEST(two_sets_must_be_in_one_world_unless_one_is_empty)
{
    enum { TYPE, REACH, PERIOD, TILT, OPEN, DIFFERENCES };
    for (size_t k = 0; k < DIFFERENCES; k++) {
        scene other = scene_slice(k == TYPE ? &precise : &spheres, 0, 20);
        if (k == REACH) other.reach = NPR_REACH_MAX;
        if (k == PERIOD) other.lattice[2][2] = 5;
        if (k == TILT) other.lattice[2][0] = 1;
        if (k == OPEN) scene_set_period(&other, 0);
        const npr_set_options options = {0};
        npr_request request = {.against = finder_add_set(&f, &other, options)};
        expect_refusal(finder_run(&f, &spheres, request), k);

        scene none = scene_like(&spheres, 0);
        expect_status(f.context, finder_run(&f, &none, request), NPR_OK);
        npr_set_destroy(request.against);
        other.count = 0;
        request.against = finder_add_set(&f, &other, options);
        expect_status(f.context, finder_run(&f, &spheres, request), NPR_OK);
        ck_assert_uint_eq(f.result.count, 0);
        npr_set_destroy(request.against);
        scene_free(&none);
        scene_free(&other);
    }
}
END_TEST

Suite *world_arguments_suite(void)
{
    Suite *suite = suite_create("world_arguments");
    TCase *small = add_small_group(suite);
    tcase_add_checked_fixture(small, begin, end_with_a_good_frame);
    tcase_add_loop_test(small, bad_periods_are_refused, 0, 2);
    tcase_add_loop_test(small, bad_lattices_are_refused, 0, 2);
    tcase_add_test(small, bad_shapes_are_refused);
    tcase_add_test(small, bad_margins_are_refused);
    tcase_add_test(small, bad_requests_are_refused);
    tcase_add_test(small, two_sets_must_be_in_one_world_unless_one_is_empty);
    return suite;
}

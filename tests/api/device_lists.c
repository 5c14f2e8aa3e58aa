/* Lists, shifts and distances that stay on the device, from shapes that are there already. */
#include "on_device.h"

START_TEST(shapes_and_lists_never_leave_the_device)
{
    finder f = finder_open();
    const uint32_t counts[] = {0, 50, 300};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        scene s = scene_in_world(_i, counts[k], k);
        npr_request request = everything_about(&s);
        for (int mix = 0; mix < 6; mix++) {
            request.lists = mix % 3;
            request.sorted = mix % 2;
            expect_frame_on_device(&f, &s, request, NULL);
            ck_assert_uint_eq(f.result.staging_bytes, 0);
        }
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

/* What a kernel that does not wait for the host finds after a submit that has to run again. */
static void expect_empty_lists(const finder *f, const scene *s)
{
    const device_output output = output_of(f);
    ck_assert_uint_eq(summary_in(&output).status, NPR_ERROR_CAPACITY);
    uint64_t *offsets = download(&output, output.offsets, (s->count + 1) * sizeof *offsets);
    uint32_t empty = 0;
    while (empty < s->count && offsets[empty] == offsets[empty + 1]) empty++;
    free(offsets);
    ck_assert_uint_eq(empty, s->count);
}

static npr_request on_device_with_room(const scene *s, uint64_t capacity)
{
    npr_request request = everything_about(s);
    request.output = NPR_OUTPUT_DEVICE;
    request.capacity = capacity;
    return request;
}

START_TEST(lists_are_there_after_one_submit_or_else_empty)
{
    scene cloud = scene_cloud(SPHERES_3D, 100, 1), pile = scene_pile(SPHERES_3D, 100);
    const npr_request request = on_device_with_room(&cloud, 1000);
    finder f = finder_open();
    expect_status(f.context, finder_submit(&f, &cloud, request), NPR_OK);
    expect_output_on_device(&f, &cloud, request, NULL);
    expect_status(f.context, finder_wait(&f), NPR_OK);

    expect_status(f.context, finder_submit(&f, &pile, request), NPR_OK);
    expect_empty_lists(&f, &pile);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    ck_assert(f.result.ran_again);
    expect_output_on_device(&f, &pile, request, NULL);
    finder_close(&f);
    scene_free(&cloud);
    scene_free(&pile);
}
END_TEST

START_TEST(the_device_learns_that_a_shape_has_left_its_margin)
{
    scene s = scene_in_world(_i, 150, 1);
    const npr_request request = on_device_with_room(&s, 5000);
    finder f = finder_with_margin(0.2);
    expect_status(f.context, finder_run(&f, &s, request), NPR_OK);

    scene_drift(&s, 0.05, 1);
    expect_status(f.context, finder_submit(&f, &s, request), NPR_OK);
    expect_output_on_device(&f, &s, request, NULL);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    ck_assert(f.result.within_margin);
    ck_assert(!f.result.ran_again);

    scene_move(&s, 77, 0, 1);
    expect_status(f.context, finder_submit(&f, &s, request), NPR_OK);
    expect_empty_lists(&f, &s);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    ck_assert(!f.result.within_margin && f.result.ran_again);
    expect_output_on_device(&f, &s, request, NULL);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_margin_follows_shapes_that_are_on_the_device)
{
    scene s = scene_in_world(_i, 150, 1);
    s.groups = scene_labels(&s, 2, 1);
    finder f = finder_with_margin(0.2);
    for (int frame = 0; frame < 4; frame++) {
        expect_frame_on_device(&f, &s, everything_about(&s), NULL);
        ck_assert_int_eq(f.result.within_margin, frame % 2);
        scene_drift(&s, 0.07, 1);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_float64_view_must_fit_its_buffer)
{
    scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 100, 1);
    finder f = finder_open();
    npr_shapes shapes;
    void *rows = upload(f.context, &s, &shapes);
    shapes.radii.offset += sizeof(double);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT);
    finder_close(&f);
    device()->release(f.context, rows);
    scene_free(&s);
}
END_TEST

Suite *device_lists_suite(void)
{
    Suite *suite = suite_create("device_lists");
    if (!on_a_device()) return suite;
    TCase *small = add_small_group(suite);
    add_for_worlds(small, shapes_and_lists_never_leave_the_device, ALL_VARIANTS);
    tcase_add_test(small, lists_are_there_after_one_submit_or_else_empty);
    add_for_worlds(small, the_device_learns_that_a_shape_has_left_its_margin, ALL_VARIANTS);
    add_for_worlds(small, a_margin_follows_shapes_that_are_on_the_device, ALL_VARIANTS);
    if (on_opencl()) tcase_add_test(small, a_float64_view_must_fit_its_buffer);
    return suite;
}

/* The spatial order, written to the caller's buffer on the device. */
#include "on_device.h"
#include "own_kernels.h"
#include "with_opencl.h"

enum { COUNT = 1001, BEFORE = 3, AFTER = 2, UNTOUCHED = 0x55555555 };

static npr_status order_to(const finder *f, void *buffer, size_t offset)
{
    if (!on_cuda()) return npr_cl_set_order(f->set, buffer, offset);
    return npr_cuda_set_order(f->set, buffer ? (void *)((char *)buffer + offset) : NULL);
}

START_TEST(the_order_is_the_hosts_and_takes_no_wait)
{
    scene s = scene_cloud(SPHERES_3D, COUNT, 1);
    finder f = finder_open();
    uint32_t rows[BEFORE + COUNT + AFTER], expected[LENGTH(rows)];
    for (size_t k = 0; k < LENGTH(rows); k++) rows[k] = expected[k] = UNTOUCHED;
    void *buffer = writable_buffer(f.context, rows, sizeof rows);
    finder_update(&f, f.set, &s);
    expect_status(f.context, npr_set_order(f.set, expected + BEFORE), NPR_OK);
    device()->hold(f.context);
    expect_status(f.context, order_to(&f, buffer, BEFORE * sizeof *rows), NPR_OK);
    device()->let_go();
    read_buffer(f.context, buffer, rows, sizeof rows);
    ck_assert_mem_eq(rows, expected, sizeof rows);

    expect_error(f.context, order_to(&f, NULL, 0), NPR_ERROR_ARGUMENT, "no place");
    expect_error(f.context, order_to(&f, buffer, 2), NPR_ERROR_ARGUMENT, "multiple of 4");
    expect_error(f.context, order_to(&f, buffer, (BEFORE + AFTER + 1) * sizeof *rows),
                 NPR_ERROR_ARGUMENT, "buffer");
    device()->release(f.context, buffer);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(an_empty_set_needs_no_buffer_but_the_right_api)
{
    finder f = finder_open();
    expect_status(f.context, npr_cl_set_order(f.set, NULL, 0),
                  on_opencl() ? NPR_OK : NPR_ERROR_ARGUMENT);
    expect_status(f.context, npr_cuda_set_order(f.set, NULL),
                  on_cuda() ? NPR_OK : NPR_ERROR_ARGUMENT);
    finder_close(&f);
}
END_TEST

Suite *device_order_suite(void)
{
    Suite *suite = suite_create("device_order");
    tcase_add_test(add_group(suite, "small"), an_empty_set_needs_no_buffer_but_the_right_api);
    if (on_a_device())
        tcase_add_test(add_stream_group(suite), the_order_is_the_hosts_and_takes_no_wait);
    return suite;
}

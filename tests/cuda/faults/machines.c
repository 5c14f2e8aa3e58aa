/* Other drivers and GPUs than the stand-in's usual ones. */
#include "faults.h"

static StandIn usual;

static void begin(void)
{
    usual = stand_in;
}

static void end(void)
{
    stand_in = usual;
}

static void expect_no_context(const char *words)
{
    const npr_context_options options = context_options();
    npr_context *context = NULL;
    const npr_status status = npr_context_create(&options, &context);
    expect_error(context, status, NPR_ERROR_UNAVAILABLE, words);
    destroy_releasing_all(context);
}

START_TEST(an_old_driver_is_refused)
{
    stand_in.driver_version = 11080;
    expect_no_context("older than CUDA 12");
    ck_assert_uint_eq(npr_cuda_device_count(), 0);
}
END_TEST

START_TEST(a_gpu_without_memory_pools_is_refused)
{
    stand_in.has_memory_pools = false;
    expect_no_context("stream-ordered allocator");
}
END_TEST

/* The stand-in for NVRTC knows 5.0 to 9.0, but not 8.7. */
START_TEST(a_gpu_that_nvrtc_does_not_know_gets_ptx_or_is_refused)
{
    const int capabilities[] = {90, 87, 120, 35};
    stand_in.capability = capabilities[_i];
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    if (stand_in.capability < 50) {
        expect_error(f.context, finder_run(&f, &s, SORTED), NPR_ERROR_UNAVAILABLE, "3.5");
    } else {
        expect_frame(&f, &s, SORTED);
        ck_assert_int_eq(stand_in.loaded_ptx, stand_in.capability != 90);
    }
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

Suite *machines_suite(void)
{
    Suite *suite = suite_create("machines");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, an_old_driver_is_refused);
    tcase_add_test(small, a_gpu_without_memory_pools_is_refused);
    tcase_add_loop_test(small, a_gpu_that_nvrtc_does_not_know_gets_ptx_or_is_refused, 0, 4);
    return suite;
}

/* Run where there is no OpenCL loader, or a loader with no platform. */
#include "support.h"

START_TEST(auto_runs_on_the_c_path)
{
    npr_context *context = NULL;
    expect_status(context, npr_context_create(NULL, &context), NPR_OK);
    npr_device_info info = {.size = sizeof info};
    expect_status(context, npr_context_describe(context, &info), NPR_OK);
    ck_assert_int_eq(info.backend, NPR_BACKEND_CPU);

    finder f = finder_open_on(context, (npr_set_options){0});
    scene s = scene_cloud(SPHERES_3D, 500, 1);
    expect_frame(&f, &s, ANY_ORDER);
    scene_free(&s);
    npr_context_destroy(context);
}
END_TEST

START_TEST(no_device_is_listed)
{
    ck_assert_uint_eq(npr_device_count(), 0);
    npr_device_info info = {.size = sizeof info};
    ck_assert_int_eq(npr_device_describe(0, &info), NPR_ERROR_UNAVAILABLE);
}
END_TEST

START_TEST(opencl_by_name_does_not_fall_back)
{
    npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_OPENCL};
    npr_context *context = NULL;
    expect_status(context, npr_context_create(&options, &context), NPR_ERROR_UNAVAILABLE);
    ck_assert_ptr_nonnull(strstr(npr_message(context), "OpenCL"));
    npr_set *set = NULL;
    ck_assert_int_ne(npr_set_create(context, NULL, &set), NPR_OK);
    npr_context_destroy(context);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("without_opencl");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, auto_runs_on_the_c_path);
    tcase_add_test(small, no_device_is_listed);
    tcase_add_test(small, opencl_by_name_does_not_fall_back);
    return all_pass(srunner_create(suite)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Choosing a backend and a device, and building kernels for it. */
#include "suites.h"

#include <ctype.h>
#include <stdio.h>

static npr_device_info describe(npr_context *context)
{
    npr_device_info info = {.size = sizeof info};
    expect_status(context, npr_context_describe(context, &info), NPR_OK);
    return info;
}

static npr_device_info chosen_by(npr_context_options options)
{
    options.size = sizeof options;
    npr_context *context = open_context(options);
    npr_device_info info = describe(context);
    npr_context_destroy(context);
    return info;
}

static npr_device_info device_at(uint32_t index)
{
    npr_device_info info = {.size = sizeof info};
    ck_assert_int_eq(npr_device_describe(index, &info), NPR_OK);
    return info;
}

START_TEST(the_version_is_the_headers)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", NPR_VERSION_MAJOR, NPR_VERSION_MINOR,
             NPR_VERSION_PATCH);
    ck_assert_str_eq(npr_version(), version);
}
END_TEST

START_TEST(a_context_reports_what_was_asked_for)
{
    npr_device_info info = describe(shared_context());
    ck_assert_int_eq(info.backend, context_options().backend);
    ck_assert_int_eq(info.kernels, context_options().kernels);
    if (context_options().simd || on_a_device())
        ck_assert_int_eq(info.simd, context_options().simd);
    ck_assert_str_ne(info.name, "");
    ck_assert_int_eq(info.platform[0] != '\0', on_a_device());
    ck_assert_int_eq(info.largest_buffer_bytes > 0, on_a_device());
}
END_TEST

START_TEST(the_default_variant_is_the_widest)
{
    npr_simd widest = NPR_SIMD_PORTABLE;
    for (const configuration *c = configurations; c->name; c++)
        if (c->simd > widest && configuration_runs_here(c)) widest = c->simd;
    ck_assert_int_eq(chosen_by((npr_context_options){.backend = NPR_BACKEND_CPU}).simd, widest);
}
END_TEST

START_TEST(auto_takes_a_gpu_or_else_the_c_path)
{
    npr_backend expected = device_at(0).is_gpu ? NPR_BACKEND_OPENCL : NPR_BACKEND_CPU;
    ck_assert_int_eq(chosen_by((npr_context_options){0}).backend, expected);
}
END_TEST

START_TEST(gpus_are_listed_first_and_the_list_ends)
{
    uint32_t count = npr_device_count();
    ck_assert_uint_gt(count, 0);
    for (uint32_t k = 1; k < count; k++) ck_assert(device_at(k - 1).is_gpu >= device_at(k).is_gpu);
    npr_device_info info = {.size = sizeof info};
    ck_assert_int_eq(npr_device_describe(count, &info), NPR_ERROR_UNAVAILABLE);
}
END_TEST

START_TEST(a_device_is_named_by_index_or_in_any_letter_case)
{
    npr_device_info first = device_at(0), shouted = first;
    for (char *c = shouted.name; *c; c++) *c = (char)toupper((unsigned char)*c);
    const char *names[] = {"0", shouted.name + 1, first.platform};
    for (size_t k = 0; k < LENGTH(names); k++) {
        npr_device_info chosen = chosen_by((npr_context_options){.device = names[k]});
        ck_assert_str_eq(chosen.name, first.name);
        ck_assert_int_eq(chosen.backend, NPR_BACKEND_OPENCL);
        bool like_gpu = first.is_gpu || strstr(first.name, "llvmpipe");
        ck_assert_int_eq(chosen.kernels, like_gpu ? NPR_KERNELS_GPU : NPR_KERNELS_CPU);
    }
}
END_TEST

START_TEST(an_unknown_device_is_refused_by_name)
{
    const char *names[] = {"no such device", "4096", "4294967296"};
    for (size_t k = 0; k < LENGTH(names); k++) {
        npr_context_options options = {.size = sizeof options, .device = names[k]};
        npr_context *context = NULL;
        expect_status(context, npr_context_create(&options, &context), NPR_ERROR_UNAVAILABLE);
        ck_assert_ptr_nonnull(strstr(npr_message(context), names[k]));
        npr_context_destroy(context);
    }
}
END_TEST

START_TEST(a_failed_build_returns_the_compilers_log)
{
    npr_context_options options = context_options();
    options.build_options = "-Dfloat=planted_mistake";
    npr_context *context = open_context(options);
    finder f = finder_open_on(context, (npr_set_options){0});
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    expect_status(context, finder_run(&f, &s, ANY_ORDER), NPR_ERROR_DEVICE);
    ck_assert_msg(strstr(npr_message(context), "error"), "no log in: %.1500s",
                  npr_message(context));
    ck_assert_ptr_nonnull(strstr(npr_message(context), "planted_mistake"));
    scene_free(&s);
    npr_context_destroy(context);
}
END_TEST

/* Fast math folds away the rounding that finds a periodic image. */
START_TEST(options_that_loosen_the_arithmetic_change_no_pair)
{
    npr_context_options options = context_options();
    options.build_options =
        "-cl-mad-enable  -cl-fast-relaxed-math\t-cl-unsafe-math-optimizations "
        "-cl-finite-math-only -cl-no-signed-zeros -cl-single-precision-constant";
    finder f = finder_open_on(open_context(options), (npr_set_options){0});
    scene s = scene_in_world(PERIODIC + SPHERES_3D, 500, 1);
    expect_frame_across_faces(&f, &s, ANY_ORDER);
    scene_set(&s, 7, 0, NAN);
    expect_invalid(&f, &s, 7, NPR_INVALID_NAN);
    scene_free(&s);
    npr_context_destroy(f.context);
}
END_TEST

START_TEST(fast_math_that_the_driver_adds_fails_the_build)
{
    npr_context_options options = context_options();
    options.build_options = "-D__FAST_RELAXED_MATH__";
    finder f = finder_open_on(open_context(options), (npr_set_options){0});
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    expect_error(f.context, finder_run(&f, &s, ANY_ORDER), NPR_ERROR_DEVICE, "fast math");
    scene_free(&s);
    npr_context_destroy(f.context);
}
END_TEST

Suite *devices_suite(void)
{
    Suite *suite = suite_create("devices");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, the_version_is_the_headers);
    tcase_add_test(small, a_context_reports_what_was_asked_for);
    tcase_add_test(small, the_default_variant_is_the_widest);
    if (!on_opencl()) return suite;
    tcase_add_test(small, auto_takes_a_gpu_or_else_the_c_path);
    tcase_add_test(small, gpus_are_listed_first_and_the_list_ends);
    tcase_add_test(small, a_device_is_named_by_index_or_in_any_letter_case);
    tcase_add_test(small, an_unknown_device_is_refused_by_name);
    tcase_add_test(small, a_failed_build_returns_the_compilers_log);
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, options_that_loosen_the_arithmetic_change_no_pair);
    tcase_add_test(medium, fast_math_that_the_driver_adds_fails_the_build);
    return suite;
}

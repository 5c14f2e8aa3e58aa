/* A GPU that lacks float64. */
#include "faults.h"

static scene single, precise;

static void begin(void)
{
    layer.devices = "Iris";
    single = scene_cloud(SPHERES_3D, 200, 1);
    precise = scene_periodic(SPHERES_3D_FLOAT64, cells[TRICLINIC], 200, 1);
}

static void end(void)
{
    layer.devices = NULL;
    scene_free(&single);
    scene_free(&precise);
}

static finder finder_on_the_gpu(npr_backend backend, const char *device)
{
    npr_context_options options = context_options();
    options.backend = backend;
    options.device = device;
    finder f = finder_open_on(open_context(options), (npr_set_options){0});
    const npr_device_info info = describe(f.context);
    ck_assert(info.backend == NPR_BACKEND_OPENCL && info.is_gpu && !info.has_float64);
    return f;
}

static void expect_refusal_and_then_float32(finder *f)
{
    expect_status(f->context, finder_run(f, &precise, ANY_ORDER), NPR_ERROR_UNAVAILABLE);
    ck_assert_ptr_nonnull(strstr(npr_message(f->context), "64"));
    expect_frame(f, &single, SORTED);
    ck_assert_int_eq(describe(f->context).backend, NPR_BACKEND_OPENCL);
    destroy_releasing_all(f->context);
}

START_TEST(auto_moves_to_the_c_path_with_the_objects_that_it_has)
{
    finder f = finder_on_the_gpu(NPR_BACKEND_AUTO, NULL);
    finder other = finder_open_on(f.context, (npr_set_options){.margin = 0.1});
    npr_request request = everything_about(&precise);
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    expect_frame(&f, &precise, request);
    ck_assert_uint_eq(f.result.began_count, f.result.count);
    const npr_device_info info = describe(f.context);
    ck_assert(info.backend == NPR_BACKEND_CPU && !info.is_gpu && info.has_float64);
    expect_frame(&other, &single, SORTED);
    destroy_releasing_all(f.context);
}
END_TEST

START_TEST(auto_stays_on_the_gpu_once_it_has_shapes_there)
{
    finder f = finder_on_the_gpu(NPR_BACKEND_AUTO, NULL);
    expect_frame(&f, &single, SORTED);
    expect_refusal_and_then_float32(&f);
}
END_TEST

START_TEST(a_named_backend_or_device_refuses_float64)
{
    finder f =
        _i ? finder_on_the_gpu(NPR_BACKEND_AUTO, "0") : finder_on_the_gpu(NPR_BACKEND_OPENCL, NULL);
    expect_refusal_and_then_float32(&f);
}
END_TEST

Suite *without_float64_suite(void)
{
    Suite *suite = suite_create("without_float64");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, auto_moves_to_the_c_path_with_the_objects_that_it_has);
    tcase_add_test(small, auto_stays_on_the_gpu_once_it_has_shapes_there);
    tcase_add_loop_test(small, a_named_backend_or_device_refuses_float64, 0, 2);
    return suite;
}

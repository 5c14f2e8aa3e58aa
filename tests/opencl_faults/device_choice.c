/* Machines with several GPUs, or with one that is not fit for the kernels as they are. */
#include "faults.h"

#include <nearpairs_cl.h>
#include <stdio.h>

static void end(void)
{
    layer.devices = layer.limited_kernel = NULL;
    layer.group_limit = 0;
}

static finder finder_on(const char *devices, npr_backend backend)
{
    layer.devices = devices;
    npr_context_options options = context_options();
    options.backend = backend;
    options.device = NULL;
    return finder_open_on(open_context(options), (npr_set_options){0});
}

static void expect_cloud(finder *f)
{
    scene s = scene_cloud(SPHERES_3D, 3000, 1);
    expect_frame(f, &s, SORTED);
    scene_free(&s);
}

static npr_device_info device_at(uint32_t index)
{
    npr_device_info info = {.size = sizeof info};
    ck_assert_int_eq(npr_device_describe(index, &info), NPR_OK);
    return info;
}

static const struct {
    const char *devices, *first, *strongest;
} machines[] = {
    {"Iris,GeForce,Titan", "Iris", "GeForce"},
    {"Quadro,APU", "APU", "Quadro"},
    {"Quadro,Titan,GeForce", "Quadro", "Titan"},
    {"GeForce,Arc", "Arc", "GeForce"},
    {"Iris,Arc", "Iris", "Arc"},
};

START_TEST(the_default_is_the_strongest_and_the_indexes_stay)
{
    finder f = finder_on(machines[_i / 2].devices, _i % 2 ? NPR_BACKEND_OPENCL : NPR_BACKEND_AUTO);
    const npr_device_info chosen = describe(f.context);
    ck_assert_str_eq(chosen.name, machines[_i / 2].strongest);
    ck_assert_str_eq(npr_message(f.context), "");
    const npr_device_info first = device_at(0);
    ck_assert_str_eq(first.name, machines[_i / 2].first);
    for (uint32_t k = 0; k < npr_device_count(); k++) {
        const npr_device_info info = device_at(k);
        ck_assert_int_eq(info.is_default, strcmp(info.name, chosen.name) == 0);
    }
    destroy_releasing_all(f.context);
}
END_TEST

/* A device says that it has the first three faults. The last shows only in a build. */
static const struct {
    const char *device, *reason;
} faults[] = {
    {"Old", "older than OpenCL C 1.2"},
    {"Unavailable", "check its driver"},
    {"NoCompiler", "no OpenCL compiler"},
    {"Busy", "CL_DEVICE_NOT_AVAILABLE"},
    {"BrokenCompiler", "CL_BUILD_PROGRAM_FAILURE"},
};

static void expect_reason(const npr_context *context, int fault)
{
    const char *message = npr_message(context);
    ck_assert_msg(strstr(message, faults[fault].device) && strstr(message, faults[fault].reason),
                  "no reason in: %.1500s", message);
}

START_TEST(auto_takes_the_next_gpu_and_then_the_c_path_and_says_why)
{
    char with_another[64];
    snprintf(with_another, sizeof with_another, "%s,Iris", faults[_i].device);
    for (int alone = 0; alone < 2; alone++) {
        finder f = finder_on(alone ? faults[_i].device : with_another, NPR_BACKEND_AUTO);
        expect_reason(f.context, _i);
        ck_assert_int_eq(describe(f.context).backend, alone ? NPR_BACKEND_CPU : NPR_BACKEND_OPENCL);
        expect_cloud(&f);
        destroy_releasing_all(f.context);
    }
    ck_assert_int_eq(device_at(0).problem != NULL, _i < 3);
    ck_assert_int_eq(device_at(0).is_default, _i >= 3);
}
END_TEST

START_TEST(a_named_device_or_backend_fails_with_advice)
{
    char with_another[64];
    snprintf(with_another, sizeof with_another, "%s,Iris", faults[_i].device);
    for (int by_name = 0; by_name < 2; by_name++) {
        npr_context_options options = context_options();
        options.device = by_name ? faults[_i].device : NULL;
        layer.devices = by_name ? with_another : faults[_i].device;
        npr_context *context = NULL;
        const npr_status status = npr_context_create(&options, &context);
        ck_assert_int_eq(status, _i < 3 ? NPR_ERROR_UNAVAILABLE : NPR_ERROR_DEVICE);
        expect_reason(context, _i);
        ck_assert_ptr_nonnull(strstr(npr_message(context), "choose another device"));
        destroy_releasing_all(context);
    }
}
END_TEST

/* The second kernel is built only after the index is, and in the middle of a search. */
START_TEST(groups_shrink_to_what_the_kernels_can_run_in)
{
    layer.group_limit = 128;
    layer.limited_kernel = _i ? "write_lists" : NULL;
    finder f = finder_on("Iris", NPR_BACKEND_AUTO);
    scene s = scene_cloud(SPHERES_3D, 256, 1);
    npr_request request = everything_about(&s);
    request.capacity = 10000;
    expect_frame(&f, &s, request);
    expect_cloud(&f);
    ck_assert_int_eq(describe(f.context).backend, NPR_BACKEND_OPENCL);
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(auto_leaves_a_gpu_whose_groups_are_too_small)
{
    layer.group_limit = 32;
    finder f = finder_on("Iris", NPR_BACKEND_AUTO);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "work-groups of 64"));
    ck_assert_int_eq(describe(f.context).backend, NPR_BACKEND_CPU);
    destroy_releasing_all(f.context);
}
END_TEST

START_TEST(a_cancel_is_written_to_a_gpu_with_its_own_memory)
{
    finder f = finder_on("GeForce", NPR_BACKEND_AUTO);
    expect_cloud(&f);
    cl_command_queue queue = npr_cl_queue(f.context);
    cl_context owner = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    cl_event gate = clCreateUserEvent(owner, NULL);
    layer.references++;
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    expect_status(f.context, npr_search_submit(f.search, f.set, NULL), NPR_OK);
    npr_context_cancel(f.context);
    const int64_t before = layer.references;
    expect_status(f.context, npr_search_poll(f.search, &f.result), NPR_PENDING);
    ck_assert_int_eq(layer.references, before + 1); /* The second queue. */
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    expect_status(f.context, finder_wait(&f), NPR_CANCELLED);
    expect_cloud(&f);
    destroy_releasing_all(f.context);
}
END_TEST

Suite *device_choice_suite(void)
{
    Suite *suite = suite_create("device_choice");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, NULL, end);
    tcase_add_loop_test(small, the_default_is_the_strongest_and_the_indexes_stay, 0,
                        2 * LENGTH(machines));
    tcase_add_loop_test(small, auto_takes_the_next_gpu_and_then_the_c_path_and_says_why, 0,
                        LENGTH(faults));
    tcase_add_loop_test(small, a_named_device_or_backend_fails_with_advice, 0, LENGTH(faults) - 1);
    tcase_add_test(small, a_cancel_is_written_to_a_gpu_with_its_own_memory);
    if (!on_gpu_profile()) return suite;
    tcase_add_loop_test(small, groups_shrink_to_what_the_kernels_can_run_in, 0, 2);
    tcase_add_test(small, auto_leaves_a_gpu_whose_groups_are_too_small);
    return suite;
}

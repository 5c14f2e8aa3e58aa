/* Wrong calls are refused with a message, and leave the objects usable. */
#include "suites.h"

#include <stddef.h>

static scene cloud;
static npr_shapes shapes;
static npr_request request;
static finder f;

static void begin(void)
{
    cloud = scene_cloud(SPHERES_3D, 50, 1);
    shapes = scene_shapes(&cloud);
    request = (npr_request){.size = sizeof request};
    f = finder_open();
    f.result.size = sizeof f.result;
}

static void end_with_a_good_frame(void)
{
    expect_frame(&f, &cloud, ANY_ORDER);
    finder_close(&f);
    scene_free(&cloud);
}

#define expect_refused(context, call)                                                              \
    do {                                                                                           \
        expect_status(context, call, NPR_ERROR_ARGUMENT);                                          \
        ck_assert_str_ne(npr_message(context), "");                                                \
    } while (0)

START_TEST(bad_shapes_are_refused)
{
    npr_shapes bad[13];
    for (size_t k = 0; k < LENGTH(bad); k++) bad[k] = shapes;
    bad[0].size = 0;
    bad[1].size = offsetof(npr_shapes, radii);
    bad[2].dims = 1;
    bad[3].dims = 4;
    bad[4].count = NPR_MAX_ENTITIES + 1;
    bad[5].count = (UINT64_C(1) << 32) + 5;
    bad[6].centres[0].data = NULL;
    bad[7].radii.data = NULL;
    bad[8].centres[0].stride = 18;
    bad[9].radii.offset = 2;
    bad[10].centres[0].data = (const char *)cloud.rows + 1;
    bad[11].centres[1] = shapes.centres[0];              /* x and y, but no z. */
    bad[12].min[0] = bad[12].max[0] = shapes.centres[0]; /* Both spheres and boxes. */
    for (size_t k = 0; k < LENGTH(bad); k++) {
        ck_assert_msg(npr_set_update(f.set, &bad[k]) == NPR_ERROR_ARGUMENT, "bad[%zu] passed", k);
        ck_assert_str_ne(npr_message(f.context), "");
    }
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    const npr_request bad[] = {
        {.size = 0},
        {.size = sizeof request, .output = (npr_output)99},
        {.size = sizeof request, .output = NPR_OUTPUT_BUFFER, .capacity = 10},
        {.size = sizeof request, .output = NPR_OUTPUT_CHUNKS},
    };
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    for (size_t k = 0; k < LENGTH(bad); k++)
        expect_refused(f.context, npr_search_run(f.search, f.set, &bad[k], &f.result));
}
END_TEST

START_TEST(bad_options_are_refused)
{
    npr_context_options bad[4];
    for (size_t k = 0; k < LENGTH(bad); k++) bad[k] = context_options();
    bad[0].size = 0;
    bad[1].backend = (npr_backend)99;
    bad[2].kernels = (npr_kernels)99;
    bad[3].simd = (npr_simd)99;
    for (size_t k = 0; k < LENGTH(bad); k++) {
        npr_context *context = NULL;
        expect_refused(context, npr_context_create(&bad[k], &context));
        npr_context_destroy(context);
    }

    npr_set *set = f.set;
    npr_set_options options = {.size = sizeof options, .method = (npr_method)99};
    expect_refused(f.context, npr_set_create(f.context, &options, &set));
    ck_assert_ptr_null(set);
    expect_refused(f.context, npr_set_create(f.context, &(npr_set_options){.size = 0}, &set));
}
END_TEST

START_TEST(null_pointers_are_refused)
{
    npr_set *set;
    npr_search *search;
    expect_refused(NULL, npr_context_create(NULL, NULL));
    expect_refused(NULL, npr_set_create(NULL, NULL, &set));
    expect_refused(NULL, npr_search_create(NULL, &search));
    expect_refused(NULL, npr_set_update(NULL, &shapes));
    expect_refused(NULL, npr_search_run(NULL, f.set, NULL, &f.result));
    expect_refused(NULL, npr_find_pairs(NULL, &shapes, NULL, &f.result));
    expect_refused(NULL, npr_device_describe(0, NULL));
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_refused(f.context, npr_set_order(f.set, NULL));
    expect_refused(f.context, npr_search_run(f.search, NULL, NULL, &f.result));
    expect_refused(f.context, npr_search_run(f.search, f.set, NULL, NULL));
    expect_refused(f.context, npr_set_update(f.set, NULL));
    expect_refused(f.context, npr_context_describe(f.context, NULL));
    npr_set_destroy(NULL);
    npr_search_destroy(NULL);
    npr_context_destroy(NULL);
}
END_TEST

START_TEST(outputs_without_a_size_are_refused)
{
    expect_refused(f.context, npr_find_pairs(f.context, &shapes, NULL, &(npr_result){0}));
    expect_refused(f.context, npr_context_describe(f.context, &(npr_device_info){0}));
}
END_TEST

START_TEST(structs_from_a_newer_header_work_while_their_new_fields_are_zero)
{
    struct {
        npr_request known;
        uint64_t added;
    } longer_request = {.known.size = sizeof longer_request};
    struct {
        npr_result known;
        uint64_t added;
    } longer = {.known.size = sizeof longer};
    expect_status(f.context,
                  npr_find_pairs(f.context, &shapes, &longer_request.known, &longer.known), NPR_OK);
    expect_pairs(&cloud, longer.known.pairs, longer.known.count, false);
    ck_assert_uint_eq(longer.known.size, sizeof longer);
}
END_TEST

START_TEST(a_set_of_another_context_is_refused)
{
    npr_context *other = open_context(context_options());
    finder stranger = finder_open_on(other, (npr_set_options){0});
    expect_refused(f.context, npr_search_run(f.search, stranger.set, &request, &f.result));
    npr_context_destroy(other);
}
END_TEST

START_TEST(searches_fail_after_a_failed_update)
{
    expect_frame(&f, &cloud, ANY_ORDER);
    shapes.dims = 7;
    expect_refused(f.context, npr_set_update(f.set, &shapes));
    ck_assert_int_ne(npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
    ck_assert_ptr_null(f.result.pairs);
}
END_TEST

Suite *arguments_suite(void)
{
    Suite *suite = suite_create("arguments");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end_with_a_good_frame);
    tcase_add_test(small, bad_shapes_are_refused);
    tcase_add_test(small, bad_requests_are_refused);
    tcase_add_test(small, bad_options_are_refused);
    tcase_add_test(small, null_pointers_are_refused);
    tcase_add_test(small, outputs_without_a_size_are_refused);
    tcase_add_test(small, structs_from_a_newer_header_work_while_their_new_fields_are_zero);
    tcase_add_test(small, a_set_of_another_context_is_refused);
    tcase_add_test(small, searches_fail_after_a_failed_update);
    return suite;
}

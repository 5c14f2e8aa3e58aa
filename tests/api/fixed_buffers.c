/* A caller's buffer is never overrun, and the exact need is reported. */
#include "suites.h"

enum { GUARD_PAIRS = 32 };
static const npr_pair guard = {0xdeadbeef, 0xfeedface};

static void expect_guarded_run(finder *f, const scene *s, uint64_t need, npr_request request)
{
    uint64_t length = request.capacity + 2 * GUARD_PAIRS;
    npr_pair *memory = zeroed_array(length, sizeof *memory);
    for (uint64_t k = 0; k < length; k++) memory[k] = guard;
    request.output = NPR_OUTPUT_BUFFER;
    request.buffer = memory + GUARD_PAIRS;

    if (request.capacity < need) {
        expect_status(f->context, finder_run(f, s, request), NPR_ERROR_CAPACITY);
        ck_assert_ptr_null(f->result.pairs);
    } else {
        expect_frame(f, s, request);
        ck_assert_ptr_eq(f->result.pairs, request.buffer);
    }
    ck_assert_uint_eq(f->result.count, need);
    for (int k = 0; k < GUARD_PAIRS; k++) {
        ck_assert_mem_eq(&memory[k], &guard, sizeof guard);
        ck_assert_mem_eq(&request.buffer[request.capacity + k], &guard, sizeof guard);
    }
    free(memory);
}

static void expect_every_capacity(scene s)
{
    finder f = finder_open();
    pair_list expected = oracle_pairs(&s);
    uint64_t need = expected.count, capacities[] = {0, 1, need / 2, need - 1, need, need + 1, 0};
    for (size_t k = 0; k < LENGTH(capacities); k++) {
        expect_guarded_run(&f, &s, need, (npr_request){.capacity = capacities[k]});
        expect_guarded_run(&f, &s, need, (npr_request){.capacity = capacities[k], .sorted = true});
    }
    pair_list_free(&expected);
    finder_close(&f);
    scene_free(&s);
}

START_TEST(a_cloud_fits_or_reports_its_need)
{
    expect_every_capacity(scene_cloud(_i, 777, 1));
}
END_TEST

START_TEST(a_pile_fits_or_reports_its_need)
{
    expect_every_capacity(scene_pile(_i, 131));
}
END_TEST

START_TEST(no_buffer_asks_for_the_need)
{
    scene pile = scene_pile(SPHERES_3D, 10), lone = scene_pile(SPHERES_3D, 1);
    npr_request request = {.output = NPR_OUTPUT_BUFFER};
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &pile, request), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(f.result.count, 45);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "45"));
    expect_frame(&f, &lone, request);
    finder_close(&f);
    scene_free(&pile);
    scene_free(&lone);
}
END_TEST

START_TEST(counting_needs_no_buffer)
{
    scene s = scene_cloud(_i, 1500, 1);
    pair_list expected = oracle_pairs(&s);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_uint_eq(f.result.count, expected.count);
    ck_assert_ptr_null(f.result.pairs);
    finder_close(&f);
    pair_list_free(&expected);
    scene_free(&s);
}
END_TEST

Suite *fixed_buffers_suite(void)
{
    Suite *suite = suite_create("fixed_buffers");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, a_cloud_fits_or_reports_its_need);
    add_for_each_variant(small, a_pile_fits_or_reports_its_need);
    add_for_each_variant(small, counting_needs_no_buffer);
    tcase_add_test(small, no_buffer_asks_for_the_need);
    return suite;
}

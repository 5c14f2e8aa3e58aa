/* What a result says about the work done and the memory held. */
#include "suites.h"

START_TEST(work_and_memory_are_reported)
{
    npr_result result = expect_scene(scene_cloud(_i, 3000, 1));
    ck_assert_uint_eq(result.possible_pairs, all_pairs_among(3000));
    ck_assert_uint_ge(result.tests, result.count);
    ck_assert_uint_lt(result.tests, result.possible_pairs / 10);
    ck_assert_uint_ge(result.set_bytes, 3000 * 3 * sizeof(float));
    ck_assert_uint_ge(result.pair_bytes, result.count * sizeof(npr_pair));
    if (!on_a_device()) ck_assert_uint_eq(result.staging_bytes, 0);
    ck_assert_uint_eq(result.skipped, 0);
    ck_assert_int_eq(result.invalid_reason, NPR_VALID);
}
END_TEST

START_TEST(a_pass_repeated_for_room_is_counted_once)
{
    scene s = scene_pile(SPHERES_3D, 500);
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert(f.result.ran_again);
    uint64_t tests_while_growing = f.result.tests;
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert(!f.result.ran_again);
    ck_assert_uint_eq(f.result.tests, tests_while_growing);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(only_stages_that_ran_have_a_time)
{
    scene s = scene_cloud(SPHERES_3D, 20000, 1);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, SORTED), NPR_OK);
    const npr_stage ran[] = {NPR_STAGE_KEYS, NPR_STAGE_SORT, NPR_STAGE_SCAN, NPR_STAGE_ORDER};
    for (size_t k = 0; k < LENGTH(ran); k++) ck_assert_double_gt(f.result.stage_ms[ran[k]], 0);

    expect_status(f.context, finder_run(&f, &s, ANY_ORDER), NPR_OK);
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++) {
        double ms = f.result.stage_ms[stage];
        ck_assert(isfinite(ms) && ms >= 0);
        if (stage == NPR_STAGE_ORDER || !npr_stage_name(stage)) ck_assert_double_eq(ms, 0);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(stages_have_names)
{
    const char *names[] = {"upload", "plan",  "keys",     "sort",   "gather", "cells",
                           "scan",   "order", "download", "events", "lists",  "margin"};
    for (size_t k = 0; k < LENGTH(names); k++) ck_assert_pstr_eq(npr_stage_name(k), names[k]);
    ck_assert_ptr_null(npr_stage_name(LENGTH(names)));
    ck_assert_ptr_null(npr_stage_name(NPR_STAGE_SLOTS));
}
END_TEST

START_TEST(a_sphere_needs_at_most_96_bytes)
{
    scene s = scene_cloud(SPHERES_3D, 1000000, 1);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_uint_le(f.result.set_bytes, 96 * s.count);
    ck_assert_uint_eq(f.result.possible_pairs, all_pairs_among(s.count));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *statistics_suite(void)
{
    Suite *suite = suite_create("statistics");
    tcase_add_test(add_group(suite, "small"), stages_have_names);
    TCase *medium = add_group(suite, "medium");
    add_for_each_variant(medium, work_and_memory_are_reported);
    tcase_add_test(medium, a_pass_repeated_for_room_is_counted_once);
    tcase_add_test(medium, only_stages_that_ran_have_a_time);
    tcase_add_test(add_group(suite, "slow"), a_sphere_needs_at_most_96_bytes);
    return suite;
}

/* Tuning values change speed and never results. */
#include "suites.h"

static scene uneven_cloud(variant kind)
{
    scene s = scene_cloud(kind, 3001, 1);
    for (uint32_t i = 0; i < s.count; i += 97) scene_resize(&s, i, (float)(i % 7));
    scene_resize(&s, 1500, 1000);
    return s;
}

static void expect_usual_pairs(const char *tuning)
{
    scene s = uneven_cloud(SPHERES_3D);
    finder f = finder_with_tuning(tuning);
    expect_frame(&f, &s, SORTED);
    npr_context_destroy(f.context);
    scene_free(&s);
}

START_TEST(values_that_the_host_reads_keep_the_pairs)
{
    expect_usual_pairs("cell_mates=1,zero_copy=0,part_bits=6,chunks=37,team_groups=1");
    expect_usual_pairs("cell_mates=1024,zero_copy=1,stage_times=0,part_bits=24,chunks=1");
}
END_TEST

START_TEST(values_that_shape_the_kernels_keep_the_pairs)
{
    expect_usual_pairs("group_size=64,sort_items=5,gather_items=3,hit_slots=64,solo_tests=30,scan_"
                       "share=16,warp_ptx=0");
}
END_TEST

START_TEST(a_device_without_ptx_does_without)
{
    expect_usual_pairs("warp_ptx=1");
}
END_TEST

START_TEST(narrow_row_ranges_deliver_every_pair_once)
{
    scene s = uneven_cloud(_i);
    finder f = finder_with_tuning("window_pairs=1");
    pair_list found = {0};
    npr_request request = chunks_to(&found, 1000, true);
    expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
    expect_pairs(&s, found.pairs, found.count, true);
    ck_assert_uint_gt(found.count, 2 * s.count); /* A range holds one pair for each entity. */
    pair_list_free(&found);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(a_wrong_setting_is_named)
{
    const char *const settings[] = {"cell_size", "chunks=",   "chunks=0",
                                    "chunks=-1", "chunks=2x", "group_size=100"};
    for (size_t k = 0; k < LENGTH(settings); k++) {
        npr_context_options options = context_options();
        options.tuning = settings[k];
        npr_context *context = NULL;
        ck_assert_int_eq(npr_context_create(&options, &context), NPR_ERROR_ARGUMENT);
        ck_assert_ptr_nonnull(strstr(npr_message(context), settings[k]));
        npr_context_destroy(context);
    }
}
END_TEST

Suite *tuning_suite(void)
{
    Suite *suite = suite_create("tuning");
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, values_that_the_host_reads_keep_the_pairs);
    tcase_add_test(medium, a_wrong_setting_is_named);
    add_for_each_variant(medium, narrow_row_ranges_deliver_every_pair_once);
    TCase *slow = add_group(suite, "slow");
    tcase_add_test(slow, values_that_shape_the_kernels_keep_the_pairs);
    tcase_add_test(slow, a_device_without_ptx_does_without);
    return suite;
}

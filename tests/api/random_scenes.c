/* Seeded clouds against the oracle, at counts around the widths of vectors and work-groups. */
#include "suites.h"

static const uint32_t awkward_counts[] = {0,  1,  2,  3,   7,   8,   9,   15,  16,   17,   31,  33,
                                          63, 64, 65, 127, 129, 255, 256, 257, 1023, 1025, 2049};

START_TEST(the_grid_matches_the_oracle)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.method = NPR_METHOD_GRID});
    for (size_t k = 0; k < LENGTH(awkward_counts); k++) {
        scene s = scene_cloud(_i, awkward_counts[k], k);
        expect_frame(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(brute_force_matches_the_oracle_and_tests_every_pair_once)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.method = NPR_METHOD_BRUTE});
    for (size_t k = 0; k < LENGTH(awkward_counts); k++) {
        scene s = scene_cloud(_i, awkward_counts[k], 100 + k);
        expect_frame(&f, &s, k % 2 ? SORTED : ANY_ORDER);
        ck_assert_uint_eq(f.result.tests, all_pairs_among(s.count));
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(density_does_not_matter)
{
    for (int side = 1; side <= 256; side *= 4)
        expect_scene(scene_block(_i, 700, (float[3]){(float)side, (float)side, 3}, side));
}
END_TEST

START_TEST(one_call_does_it_all)
{
    scene s = scene_cloud(_i, 500, 1);
    npr_shapes shapes = scene_shapes(&s);
    npr_result result = {.size = sizeof result};
    expect_status(shared_context(), npr_find_pairs(shared_context(), &shapes, NULL, &result),
                  NPR_OK);
    ck_assert_uint_gt(result.count, s.count / 2);
    expect_pairs(&s, result.pairs, result.count, false);
    scene_free(&s);
}
END_TEST

START_TEST(tens_of_thousands_match_the_oracle)
{
    expect_scene(scene_cloud(_i, 4097, 1));
    expect_scene(scene_cloud(_i, 16385, 2));
    expect_scene(scene_block(_i, 65537, (float[3]){1000, 20, 4}, 3));
}
END_TEST

START_TEST(a_million_match_the_oracle)
{
    expect_scene(scene_block(_i, 1048577, (float[3]){60, 15000, 4}, 4));
}
END_TEST

Suite *random_scenes_suite(void)
{
    Suite *suite = suite_create("random_scenes");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, the_grid_matches_the_oracle);
    add_for_each_variant(small, brute_force_matches_the_oracle_and_tests_every_pair_once);
    add_for_each_variant(small, density_does_not_matter);
    add_for_each_variant(small, one_call_does_it_all);
    add_for_each_variant(add_group(suite, "medium"), tens_of_thousands_match_the_oracle);
    add_for_each_variant(add_group(suite, "slow"), a_million_match_the_oracle);
    return suite;
}

/* Nothing of one frame shows in the next. */
#include "suites.h"

static finder f;

static void begin(void)
{
    f = finder_open();
}

static void end(void)
{
    finder_close(&f);
}

static uint64_t next_frame(scene s)
{
    expect_frame(&f, &s, ANY_ORDER);
    scene_free(&s);
    return f.result.count;
}

static void search(npr_search *with, npr_set *set, npr_result *result)
{
    *result = (npr_result){.size = sizeof *result};
    expect_status(f.context, npr_search_run(with, set, NULL, result), NPR_OK);
}

START_TEST(a_new_set_is_empty)
{
    search(f.search, f.set, &f.result);
    ck_assert_uint_eq(f.result.count, 0);
}
END_TEST

START_TEST(an_empty_frame_needs_no_memory_to_point_at)
{
    ck_assert_uint_gt(next_frame(scene_cloud(SPHERES_3D, 100, 1)), 0);
    npr_shapes nothing = {.size = sizeof nothing};
    expect_status(f.context, npr_set_update(f.set, &nothing), NPR_OK);
    search(f.search, f.set, &f.result);
    ck_assert_uint_eq(f.result.count, 0);
}
END_TEST

START_TEST(counts_rise_and_fall)
{
    const uint32_t counts[] = {0, 1, 1000, 0, 999, 2, 1001};
    for (size_t k = 0; k < LENGTH(counts); k++) next_frame(scene_cloud(_i, counts[k], k));
}
END_TEST

START_TEST(the_variant_changes)
{
    for (uint32_t k = 0; k < 2 * VARIANTS_PER_TYPE; k++)
        next_frame(scene_cloud(k % VARIANTS_PER_TYPE, 500, k));
}
END_TEST

START_TEST(a_separated_pair_is_gone)
{
    scene s = scene_pile(_i, 2);
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_uint_eq(f.result.count, 1);
    scene_move(&s, 1, 0, 1);
    ck_assert_uint_eq(next_frame(s), 0);
}
END_TEST

START_TEST(a_sparse_frame_is_followed_by_a_pile_up)
{
    next_frame(scene_block(_i, 300, (float[3]){1000, 1000, 1000}, 1));
    ck_assert_uint_eq(next_frame(scene_pile(_i, 300)), all_pairs_among(300));
    next_frame(scene_cloud(_i, 300, 2));
}
END_TEST

START_TEST(the_input_is_free_once_the_update_returns)
{
    scene given = scene_cloud(_i, 2000, 1), kept = scene_cloud(_i, 2000, 1);
    npr_shapes shapes = scene_shapes(&given);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    memset(given.rows, 0xff, given.count * given.width * sizeof(float));
    scene_free(&given);
    for (int run = 0; run < 2; run++) {
        search(f.search, f.set, &f.result);
        expect_pairs(&kept, f.result.pairs, f.result.count, false);
    }
    scene_free(&kept);
}
END_TEST

START_TEST(sets_and_searches_of_one_context_are_independent)
{
    scene spheres = scene_cloud(SPHERES_3D, 800, 1), boxes = scene_cloud(BOXES_2D, 500, 2);
    finder other = finder_open();
    expect_frame(&f, &spheres, ANY_ORDER);
    expect_frame(&other, &boxes, ANY_ORDER);
    search(f.search, other.set, &f.result);
    search(other.search, f.set, &other.result);
    expect_pairs(&boxes, f.result.pairs, f.result.count, false);
    expect_pairs(&spheres, other.result.pairs, other.result.count, false);
    finder_close(&other);
    scene_free(&spheres);
    scene_free(&boxes);
}
END_TEST

Suite *frames_suite(void)
{
    Suite *suite = suite_create("frames");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, a_new_set_is_empty);
    tcase_add_test(small, an_empty_frame_needs_no_memory_to_point_at);
    add_for_each_variant(small, counts_rise_and_fall);
    tcase_add_test(small, the_variant_changes);
    add_for_each_variant(small, a_separated_pair_is_gone);
    add_for_each_variant(small, a_sparse_frame_is_followed_by_a_pile_up);
    add_for_each_variant(small, the_input_is_free_once_the_update_returns);
    tcase_add_test(small, sets_and_searches_of_one_context_are_independent);
    return suite;
}

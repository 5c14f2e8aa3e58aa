/* Sorted output is the oracle's bytes, and so the same bytes in every configuration. */
#include "suites.h"

static void expect_sorted(scene s)
{
    finder f = finder_open();
    expect_frame(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}

START_TEST(pairs_are_ordered_by_i_then_j)
{
    const uint32_t counts[] = {0, 1, 2, 100, 256, 257, 2000};
    for (size_t k = 0; k < LENGTH(counts); k++) expect_sorted(scene_cloud(_i, counts[k], k));
}
END_TEST

START_TEST(long_runs_of_one_i_are_ordered)
{
    expect_sorted(scene_block(_i, 600, (float[3]){1, 1, 1}, 1));
}
END_TEST

/* Sphere k covers that many points of a line, whose rows are in no order. Spheres that cover none
 * keep the mean low enough for a CPU to sort list by list. */
START_TEST(lists_of_every_length_are_ordered)
{
    enum { LONGEST = 300, COPRIME = 113 };
    scene s = scene_pile(SPHERES_3D, 2 * LONGEST), line = scene_pile(SPHERES_3D, LONGEST);
    for (uint32_t k = 0; k < LONGEST; k++) {
        scene_place(&line, k * COPRIME % LONGEST, (double[3]){k + 1}, 0);
        scene_resize(&s, _i ? 2 * LONGEST - 1 - k : 2 * k, k + 1.5);
    }
    s.against = &line;
    finder f = finder_open();
    npr_request request = {.sorted = true};
    request.against = finder_add_set(&f, &line, (npr_set_options){0});
    expect_frame(&f, &s, request);
    ck_assert_uint_eq(f.result.count, all_pairs_among(LONGEST + 1));
    request.lists = NPR_LISTS_HALF;
    expect_frame(&f, &s, request);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&line);
}
END_TEST

/* A search picks its sort by the count of its last frame, which here is right or far off. */
START_TEST(pairs_and_lists_are_ordered_at_any_density)
{
    const float sides[] = {6, 3.5f, 2, 1.2f, 9, 2.5f};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(sides); k++) {
        scene s = scene_block(SPHERES_3D, 400, (float[3]){sides[k], sides[k], sides[k]}, k);
        if (k % 2) scene_resize(&s, 200, 20);
        expect_frame(&f, &s, SORTED);
        expect_frame(&f, &s, (npr_request){.sorted = true, .lists = (k + 1) % 3});
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(a_hundred_runs_give_the_same_bytes)
{
    scene s = scene_cloud(SPHERES_3D, 700, 1);
    finder f = finder_open();
    for (int run = 0; run < 100; run++) expect_frame(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(rows_past_sixteen_bits_are_ordered)
{
    expect_sorted(scene_block(SPHERES_3D, 70001, (float[3]){1000, 6, 6}, 1));
}
END_TEST

START_TEST(the_checksum_has_its_published_value)
{
    ck_assert_uint_eq(npr_checksum((npr_pair[]){{0, 1}, {2, 5}}, 2), UINT64_C(0x94ed6b816a7a5956));
    ck_assert_uint_eq(npr_checksum(NULL, 0), 0);
}
END_TEST

START_TEST(the_checksum_ignores_order_and_adds_up)
{
    scene s = scene_cloud(SPHERES_3D, 1000, 1);
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    uint64_t whole = npr_checksum(f.result.pairs, f.result.count);
    expect_frame(&f, &s, SORTED);
    uint64_t head = npr_checksum(f.result.pairs, 101);
    ck_assert_uint_ne(head, whole);
    ck_assert_uint_eq(head + npr_checksum(f.result.pairs + 101, f.result.count - 101), whole);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *sorted_output_suite(void)
{
    Suite *suite = suite_create("sorted_output");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, pairs_are_ordered_by_i_then_j);
    tcase_add_test(small, a_hundred_runs_give_the_same_bytes);
    tcase_add_test(small, the_checksum_has_its_published_value);
    tcase_add_test(small, the_checksum_ignores_order_and_adds_up);
    TCase *medium = add_group(suite, "medium");
    add_for_each_variant(medium, long_runs_of_one_i_are_ordered);
    tcase_add_test(medium, rows_past_sixteen_bits_are_ordered);
    tcase_add_loop_test(medium, lists_of_every_length_are_ordered, 0, 2);
    tcase_add_test(medium, pairs_and_lists_are_ordered_at_any_density);
    return suite;
}

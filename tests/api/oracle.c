/* The oracle and the scenes themselves, since every other suite trusts them. */
#include "suites.h"

START_TEST(known_pairs_are_found)
{
    scene s = scene_pile(_i, 4);
    scene_put(&s, 0, (float[3]){0, 0, 0}, 2);
    scene_put(&s, 1, (float[3]){100, 0, 0}, 1);
    scene_put(&s, 2, (float[3]){3, 4, 0}, 3);
    scene_put(&s, 3, (float[3]){100, 2, 0}, 1);
    expect_pairs(&s, (npr_pair[]){{0, 2}, {1, 3}}, 2, true);
    scene_move(&s, 3, 1, 0.001f);
    expect_pairs(&s, (npr_pair[]){{0, 2}}, 1, true);
    scene_free(&s);
}
END_TEST

START_TEST(the_sweep_agrees_with_brute_force)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        scene s = scene_extreme(_i, seed);
        pair_list swept = oracle_sweep(&s);
        expect_pairs(&s, swept.pairs, swept.count, true);
        pair_list_free(&swept);
        scene_free(&s);
    }
}
END_TEST

static uint64_t oracle_count(const scene *s)
{
    pair_list list = oracle_brute(s);
    uint64_t count = list.count;
    pair_list_free(&list);
    return count;
}

static void grow_by_one_ulp(scene *s)
{
    for (uint32_t i = 0; i < s->count; i++) {
        float *row = scene_row(s, i);
        for (uint32_t k = s->dims; k < s->width; k++) row[k] = nextafterf(row[k], INFINITY);
    }
}

START_TEST(extreme_scenes_sit_at_the_threshold)
{
    int changed = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        scene s = scene_extreme(_i, seed);
        uint64_t before = oracle_count(&s);
        grow_by_one_ulp(&s);
        changed += oracle_count(&s) != before;
        scene_free(&s);
    }
    ck_assert_int_ge(changed, 40);
}
END_TEST

Suite *oracle_suite(void)
{
    Suite *suite = suite_create("oracle");
    TCase *small = add_group(suite, "small");
    add_for_each_form(small, known_pairs_are_found);
    add_for_each_form(small, the_sweep_agrees_with_brute_force);
    add_for_each_form(small, extreme_scenes_sit_at_the_threshold);
    return suite;
}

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
    for (uint64_t seed = 0; seed < 100; seed++) {
        scene s = scene_extreme(_i, seed);
        pair_list swept = oracle_sweep(&s), brute = oracle_brute(&s);
        ck_assert_uint_eq(swept.count, brute.count);
        ck_assert(!brute.count ||
                  !memcmp(swept.pairs, brute.pairs, brute.count * sizeof(npr_pair)));
        pair_list_free(&swept);
        pair_list_free(&brute);
        scene_free(&s);
    }
}
END_TEST

static bool changes_when_grown_by_one_ulp(scene s)
{
    const uint64_t before = oracle_count(&s);
    for (uint32_t i = 0; i < s.count; i++) {
        for (uint32_t k = s.dims; k < s.width; k++) {
            double value = scene_get(&s, i, k);
            if (isfinite(value)) scene_set(&s, i, k, scene_nudged(&s, value, 1));
        }
    }
    const bool changed = oracle_count(&s) != before;
    scene_free(&s);
    return changed;
}

START_TEST(extreme_scenes_sit_at_the_threshold)
{
    int changed = 0;
    for (uint64_t seed = 0; seed < 100; seed++)
        changed += changes_when_grown_by_one_ulp(scene_extreme(_i, seed));
    ck_assert_int_ge(changed, 20);
}
END_TEST

START_TEST(extreme_periodic_scenes_sit_at_the_threshold_and_cross_faces)
{
    int changed = 0, crossing = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        scene s = scene_extreme_periodic(_i, NPR_REACH_SUM, seed);
        pair_list found = oracle_pairs(&s);
        crossing += oracle_crosses_a_face(&s, found.pairs, found.count);
        pair_list_free(&found);
        changed += changes_when_grown_by_one_ulp(s);
    }
    ck_assert_int_ge(changed, 10);
    ck_assert_int_ge(crossing, 70);
}
END_TEST

/* The pairs i < j between the scene and each of its 27 nearest copies, in an open world. */
static pair_list pairs_among_copies(const scene *s)
{
    pair_list all = {0};
    for (int image = 0; image < (s->dims == 3 ? 27 : 9); image++) {
        const int counts[3] = {image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
        scene open = scene_slice(s, 0, s->count), copy = scene_slice(s, 0, s->count);
        for (uint32_t i = 0; i < s->count; i++)
            scene_move_by_edges(&copy, i, (double[3]){counts[0], counts[1], counts[2]});
        scene_set_period(&open, 0);
        open.against = &copy;
        pair_list found = oracle_pairs(&open);
        for (uint64_t k = 0; k < found.count; k++)
            if (found.pairs[k].i < found.pairs[k].j) pair_list_append(&all, &found.pairs[k], 1);
        pair_list_free(&found);
        scene_free(&open);
        scene_free(&copy);
    }
    return all;
}

START_TEST(nearest_images_agree_with_copies_of_the_cell)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        scene s = scene_periodic(_i, cells[k], 80, k);
        scene_wrap(&s);
        pair_list found = pairs_among_copies(&s);
        pair_list_sort(&found);
        uint64_t distinct = 0; /* An open edge repeats a copy. */
        for (uint64_t p = 0; p < found.count; p++) {
            if (!distinct || pair_rank(found.pairs[p]) != pair_rank(found.pairs[distinct - 1]))
                found.pairs[distinct++] = found.pairs[p];
        }
        expect_pairs(&s, found.pairs, distinct, true);
        pair_list_free(&found);
        scene_free(&s);
    }
}
END_TEST

Suite *oracle_suite(void)
{
    Suite *suite = suite_create("oracle");
    if (context_options().simd != NPR_SIMD_PORTABLE) return suite; /* Once is enough. */
    TCase *small = add_group(suite, "small");
    add_for_variants(small, known_pairs_are_found, ALL_VARIANTS);
    add_for_variants(small, the_sweep_agrees_with_brute_force, ALL_VARIANTS);
    add_for_variants(small, extreme_scenes_sit_at_the_threshold, ALL_VARIANTS);
    add_for_variants(small, extreme_periodic_scenes_sit_at_the_threshold_and_cross_faces,
                     ALL_VARIANTS);
    add_for_variants(small, nearest_images_agree_with_copies_of_the_cell, ALL_VARIANTS);
    return suite;
}

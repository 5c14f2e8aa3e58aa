/* Seeded scenes from the whole range of their type. NEARPAIRS_TEST_SCENES sets how many of each
 * form, and NEARPAIRS_TEST_SEED the first seed. A failure names its seed. */
#include "suites.h"

START_TEST(any_valid_scene_gives_the_oracles_pairs)
{
    uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250);
    ck_assert_uint_gt(scenes, 0);
    finder grid = finder_open();
    finder brute = finder_open_on(shared_context(), (npr_set_options){.method = NPR_METHOD_BRUTE});
    for (uint64_t seed = first; seed - first < scenes; seed++) {
        scene s = scene_extreme(_i, seed);
        expect_frame(&grid, &s, seed % 4 ? ANY_ORDER : SORTED);
        if (seed % 8 == 1) expect_frame(&brute, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&grid);
    finder_close(&brute);
}
END_TEST

Suite *properties_suite(void)
{
    Suite *suite = suite_create("properties");
    TCase *small = add_group(suite, "small");
    add_for_each_form(small, any_valid_scene_gives_the_oracles_pairs);
    add_for_forms(small, any_valid_scene_gives_the_oracles_pairs, plain_forms() & FLOAT64_FORMS);
    return suite;
}

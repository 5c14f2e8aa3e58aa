/* Seeded scenes: from the whole range of their type, and of every uneven kind.
 * NEARPAIRS_TEST_SCENES sets how many of each variant, and NEARPAIRS_TEST_SEED the first seed. A
 * failure names its seed. */
#include "on_device.h"

/* Brute force makes 4,000 tests an entity at this count. A tree takes as long to build and walk as
 * a grid takes for some 700 an entity, which `auto` allows it, and judges by a sample. */
enum { UNEVEN_COUNT = 8000, MOST_TIMES_THE_BEST = 8, MOST_MORE_EACH = 1200 };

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

/* With `splits`, the two halves of the scene are two sets. */
static npr_result count_pairs(const scene *s, npr_method method, bool splits, bool on_device)
{
    const uint32_t count = splits ? s->count / 2 : s->count;
    finder f = finder_with_method(method);
    npr_request request = {.size = sizeof request, .output = NPR_OUTPUT_COUNT};
    if (splits) {
        scene rest = scene_slice(s, count, s->count - count);
        if (s->groups) rest.groups = scene_labels(&rest, 2, 1);
        request.against = finder_add_set(&f, &rest, (npr_set_options){.method = method});
        scene_free(&rest);
    }
    npr_shapes shapes = scene_shapes(s);
    void *rows = on_device ? upload(f.context, s, &shapes) : NULL;
    shapes.count = count;
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
    if (rows) device()->release(f.context, rows);
    npr_set_destroy(request.against);
    finder_close(&f);
    return f.result;
}

START_TEST(auto_makes_few_more_tests_than_the_best_method)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = setting("NEARPAIRS_TEST_SCENES", 250) / 40 + 1;
    const npr_method last = on_a_device() ? NPR_METHOD_TREE : NPR_METHOD_SWEEP;
    for (uint64_t seed = first; seed - first < scenes; seed++) {
        scene s = scene_uneven(_i, UNEVEN_COUNT, seed);
        const bool splits = seed % 3 == 0;
        const npr_result chosen =
            count_pairs(&s, NPR_METHOD_AUTO, splits, on_a_device() && seed % 2);
        uint64_t best = UINT64_MAX;
        for (npr_method method = NPR_METHOD_GRID; method <= last; method++) {
            if (method == NPR_METHOD_BRUTE) continue;
            const npr_result other = count_pairs(&s, method, splits, false);
            ck_assert_msg(other.count == chosen.count, "%s: method %d finds %ju pairs, auto %ju",
                          s.name, method, (uintmax_t)other.count, (uintmax_t)chosen.count);
            if (other.tests < best) best = other.tests;
        }
        ck_assert_msg(chosen.tests <=
                          MOST_TIMES_THE_BEST * best + MOST_MORE_EACH * (uint64_t)s.count,
                      "%s: method %d makes %ju tests, and the best %ju", s.name, chosen.method,
                      (uintmax_t)chosen.tests, (uintmax_t)best);
        scene_free(&s);
    }
}
END_TEST

Suite *properties_suite(void)
{
    Suite *suite = suite_create("properties");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, any_valid_scene_gives_the_oracles_pairs);
    add_for_variants(small, any_valid_scene_gives_the_oracles_pairs,
                     plain_variants() & FLOAT64_VARIANTS);
    add_for_variants(add_group(suite, "medium"), auto_makes_few_more_tests_than_the_best_method,
                     tree_worlds() | ONLY(BOXES_3D));
    return suite;
}

/* Exclusion keys. The suites of combinations, neighbourhoods, edits and the iterator have them too.
 */
#include "suites.h"

static scene keyed_crowd(uint32_t count, uint32_t keys_each)
{
    scene s = scene_block(SPHERES_3D, count, (float[3]){4, 4, 4}, count);
    for (uint32_t i = 0; i < s.count; i += 101) scene_resize(&s, i, 3);
    if (keys_each) scene_give_keys(&s, keys_each, count);
    return s;
}

START_TEST(a_key_matches_in_any_place_and_no_key_in_none)
{
    scene s = scene_pile(SPHERES_3D, 4);
    struct {
        float mass;
        uint32_t joints[3];
    } limbs[] = {{1, {NPR_NO_KEY, NPR_NO_KEY, NPR_NO_KEY}},
                 {1, {NPR_NO_KEY, 7, 0}},
                 {1, {0, NPR_NO_KEY, 8}},
                 {1, {8, 7, NPR_NO_KEY}}};
    npr_shapes shapes = scene_shapes(&s);
    shapes.exclusions = (npr_view){.data = limbs[0].joints, .stride = sizeof *limbs};
    shapes.exclusion_count = 3;
    const npr_request request = {.size = sizeof request, .sorted = true};
    npr_result result = {.size = sizeof result};
    expect_status(shared_context(), npr_find_pairs(shared_context(), &shapes, &request, &result),
                  NPR_OK);
    ck_assert_uint_eq(result.count, 3);
    for (uint32_t k = 0; k < 3; k++)
        ck_assert(result.pairs[k].i == 0 && result.pairs[k].j == k + 1);
    scene_free(&s);
}
END_TEST

START_TEST(any_number_of_keys_and_then_none_share_a_set)
{
    finder f = finder_with_method(_i ? NPR_METHOD_TREE : NPR_METHOD_GRID);
    for (uint32_t keys_each = NPR_MAX_EXCLUSIONS + 1; keys_each-- > 0;) {
        scene s = keyed_crowd(300, keys_each);
        expect_frame(&f, &s, ANY_ORDER);
        expect_frame(&f, &s, (npr_request){.lists = NPR_LISTS_FULL});
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(two_sets_may_have_different_numbers_of_keys)
{
    finder f = finder_open();
    scene s = keyed_crowd(120, _i % 4), other = keyed_crowd(90, _i / 4);
    s.against = &other;
    npr_set *second = finder_add_set(&f, &other, (npr_set_options){0});
    expect_frame(&f, &s, (npr_request){.against = second});
    npr_set_destroy(second);
    finder_close(&f);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

START_TEST(a_margin_starts_again_when_a_key_changes)
{
    finder f = finder_with_margin(0.25);
    scene s = keyed_crowd(150, 0);
    const uint32_t keys_each[] = {0, 2, 2, 3, 0};
    for (size_t k = 0; k < LENGTH(keys_each); k++) {
        if (keys_each[k]) scene_give_keys(&s, keys_each[k], 1);
        if (k == 2) s.keys[2 * s.count - 1] ^= 1;
        scene frame = s;
        if (!keys_each[k]) frame.keys = NULL, frame.key_count = 0;
        for (int again = 0; again < 2; again++) {
            expect_frame(&f, &frame, SORTED);
            ck_assert(f.result.within_margin == again);
        }
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* With no skin to speak of, the Verlet list is the pairs. */
START_TEST(a_verlet_list_leaves_out_excluded_pairs)
{
    finder f = finder_with_margin(1e-6);
    scene s = keyed_crowd(100, 0);
    for (uint64_t seed = 0; seed < 2; seed++) {
        scene_give_keys(&s, 2, seed);
        const npr_request request = {.candidates = true, .sorted = true};
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        ck_assert(f.result.rebuilt);
        expect_pairs(&s, f.result.pairs, f.result.count, true);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_tree_that_replaces_a_wasteful_grid_has_the_keys)
{
    scene s = scene_pile(BOXES_3D, 3000);
    for (uint32_t i = 0; i < s.count; i++) { /* Rods along each axis in turn. */
        const uint32_t along = i % 3;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double low = axis == along ? 0 : (i * (axis + 7) * 2654435761U >> 20) / 40.0;
            scene_set(&s, i, axis, low);
            scene_set(&s, i, 3 + axis, axis == along ? 100 : low + 0.1);
        }
    }
    scene_give_keys(&s, 2, 1);
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert(f.result.method == NPR_METHOD_TREE && f.result.count > 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(wrong_keys_are_refused)
{
    finder f = finder_open();
    scene s = keyed_crowd(10, 2);
    npr_shapes shapes = scene_shapes(&s);
    shapes.exclusion_count = 0;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT,
                 "exclusion_count is 0");
    shapes.exclusion_count = 4;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT,
                 "exclusion_count is 4");
    shapes.exclusion_count = 2;
    shapes.exclusions.stride = 4;
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT,
                 "shapes.exclusions: a stride");
    shapes.exclusions = (npr_view){0};
    expect_error(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT,
                 "shapes.exclusions has no data");
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *exclusions_suite(void)
{
    Suite *suite = suite_create("exclusions");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, a_key_matches_in_any_place_and_no_key_in_none);
    tcase_add_test(small, wrong_keys_are_refused);
    tcase_add_loop_test(small, two_sets_may_have_different_numbers_of_keys, 0, 16);
    TCase *medium = add_group(suite, "medium");
    tcase_add_loop_test(medium, any_number_of_keys_and_then_none_share_a_set, 0, 2);
    tcase_add_test(medium, a_margin_starts_again_when_a_key_changes);
    tcase_add_test(medium, a_verlet_list_leaves_out_excluded_pairs);
    tcase_add_test(medium, the_tree_that_replaces_a_wasteful_grid_has_the_keys);
    return suite;
}

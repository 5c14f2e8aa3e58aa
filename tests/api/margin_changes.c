/* All that can make a margin's wider list stale, apart from the searched shapes moving. */
#include "suites.h"

enum { COUNT = 100 };
static const npr_set_options with_margin = {.margin = 0.25};

/* The first frame must start again, and the second must use what that one kept. */
static void expect_new_start(finder *f, const scene *s, npr_request request)
{
    expect_frame(f, s, request);
    ck_assert(!f->result.within_margin);
    expect_frame(f, s, request);
    ck_assert(f->result.within_margin);
}

START_TEST(a_new_count_starts_again)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    const uint32_t counts[] = {COUNT - 10, COUNT, COUNT - 1, 0, COUNT - 1};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        s.count = counts[k];
        (s.count ? expect_new_start : expect_frame)(&f, &s, SORTED);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(new_filters_start_again)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    expect_new_start(&f, &s, SORTED);
    uint32_t **const filters[] = {&s.groups, &s.masks, &s.categories};
    for (size_t k = 0; k < LENGTH(filters); k++) {
        *filters[k] = scene_labels(&s, 2, k);
        expect_new_start(&f, &s, SORTED);
        (*filters[k])[COUNT - 1] ^= 1;
        expect_new_start(&f, &s, SORTED);
        free(*filters[k]);
        *filters[k] = NULL;
        expect_new_start(&f, &s, SORTED);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_new_lattice_reach_or_type_starts_again)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(PERIODIC + SPHERES_3D, COUNT, 1);
    s.reach = NPR_REACH_MAX;
    expect_new_start(&f, &s, SORTED);
    s.reach = NPR_REACH_SUM;
    expect_new_start(&f, &s, SORTED);
    s.lattice[2][1] += 0.5;
    expect_new_start(&f, &s, SORTED);
    scene precise = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, COUNT, 1);
    memcpy(precise.lattice, s.lattice, sizeof s.lattice);
    expect_new_start(&f, &precise, SORTED);
    scene_set_period(&s, 0);
    expect_new_start(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
    scene_free(&precise);
}
END_TEST

/* Turns a point into an invalid entity that has hardly changed. */
static void spoil_point(scene *s, uint32_t i)
{
    scene_set(s, i, s->dims, scene_get(s, i, s->dims) - 0.001);
}

START_TEST(an_entity_that_turns_invalid_fails_the_frame)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    scene_resize(&s, 30, 0);
    scene spoilt = scene_slice(&s, 0, s.count);
    expect_new_start(&f, &s, SORTED);
    spoil_point(&spoilt, 30);
    for (int frame = 0; frame < 2; frame++)
        expect_invalid(&f, &spoilt, 30, s.boxes ? NPR_INVALID_BOX : NPR_INVALID_RADIUS);
    expect_frame(&f, &s, SORTED);
    scene_set(&s, 20, 1, NAN);
    expect_invalid(&f, &s, 20, NPR_INVALID_NAN);
    finder_close(&f);
    scene_free(&s);
    scene_free(&spoilt);
}
END_TEST

START_TEST(skipped_entities_may_come_and_go)
{
    npr_set_options options = with_margin;
    options.skip_invalid = true;
    finder f = finder_open_on(shared_context(), options);
    scene s = scene_in_world(_i, COUNT, 1);
    for (uint32_t i = 0; i < s.count; i += 4) scene_resize(&s, i, 0);
    scene spoilt = scene_slice(&s, 0, s.count);
    for (uint32_t i = 0; i < s.count; i += 4) spoil_point(&spoilt, i);
    scene_set(&spoilt, 1, 0, NAN);
    ck_assert_uint_lt(oracle_count(&spoilt), oracle_count(&s));
    for (int frame = 0; frame < 6; frame++) {
        const bool is_spoilt = frame / 2 != 1;
        expect_frame(&f, is_spoilt ? &spoilt : &s, SORTED);
        ck_assert_uint_eq(f.result.skipped, is_spoilt ? COUNT / 4 + 1 : 0);
    }
    finder_close(&f);
    scene_free(&s);
    scene_free(&spoilt);
}
END_TEST

START_TEST(growing_to_half_the_period_fails_within_the_margin_too)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_cloud(_i, COUNT, 1);
    scene_set_period(&s, 8);
    scene_place(&s, 10, (double[3]){0}, 1.99);
    for (int frame = 0; frame < 2; frame++) expect_frame(&f, &s, SORTED);
    scene_resize(&s, 10, 2);
    expect_invalid(&f, &s, 10, NPR_INVALID_REACH);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_second_set_has_the_same_margin)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1), walls = scene_in_world(_i, COUNT, 2);
    s.against = &walls;
    npr_request request = everything_about(&s);
    request.against = finder_add_set(&f, &walls, with_margin);
    expect_new_start(&f, &s, request);

    scene_drift(&s, 0.11, 1);
    scene_drift(&walls, 0.11, 2);
    finder_update(&f, request.against, &walls);
    expect_frame(&f, &s, request);
    ck_assert(f.result.within_margin);

    scene_drift(&walls, 0.5, 3);
    finder_update(&f, request.against, &walls);
    expect_new_start(&f, &s, request);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&walls);
}
END_TEST

START_TEST(a_static_set_keeps_its_margin_past_empty_and_oversized_frames)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_cloud(SPHERES_3D, COUNT, 1), walls = scene_cloud(SPHERES_3D, COUNT, 2);
    s.against = &walls;
    const npr_request request = {.against = finder_add_set(&f, &walls, with_margin)};
    s.count = 0;
    expect_frame(&f, &s, request);
    s.count = COUNT;
    expect_new_start(&f, &s, request);

    scene_resize(&s, 0, 0x1p62); /* It has no room for a skin. */
    expect_frame(&f, &s, request);
    scene_resize(&s, 0, 1);
    for (int frame = 0; frame < 20; frame++) {
        expect_frame(&f, &s, request);
        if (frame < 10) ck_assert(!f.result.within_margin && !f.result.ran_again);
    }
    ck_assert(f.result.within_margin);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&walls);
}
END_TEST

/* A new set may well get the address of the one before it. */
START_TEST(a_search_may_turn_to_other_sets)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    expect_new_start(&f, &s, SORTED);
    for (uint64_t seed = 2; seed < 4; seed++) {
        scene walls = scene_in_world(_i, COUNT, seed);
        s.against = &walls;
        const npr_request request = {.against = finder_add_set(&f, &walls, with_margin)};
        expect_new_start(&f, &s, request);
        npr_set_destroy(request.against);
        scene_free(&walls);
    }
    s.against = NULL;
    expect_new_start(&f, &s, SORTED);

    npr_set_destroy(f.set);
    scene_drift(&s, 1, 1);
    f.set = finder_add_set(&f, &s, with_margin);
    expect_new_start(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* The second search runs at every third frame, so the set is searched anew while it rests. */
START_TEST(two_searches_of_one_set_each_stay_right)
{
    finder f = finder_open_on(shared_context(), with_margin);
    npr_search *seldom = NULL;
    expect_status(f.context, npr_search_create(f.context, &seldom), NPR_OK);
    scene s = scene_in_world(_i, COUNT, 1);
    int kept = 0;
    for (int frame = 0; frame < 16; frame++) {
        expect_frame(&f, &s, ANY_ORDER);
        kept += f.result.within_margin;
        if (frame % 3 == 0) {
            expect_status(f.context, npr_search_run(seldom, f.set, NULL, &f.result), NPR_OK);
            expect_result(&s, ANY_ORDER, &f.result);
        }
        scene_drift(&s, frame < 9 ? 0.05 : -0.035, 1);
    }
    ck_assert_int_gt(kept, 4);
    npr_search_destroy(seldom);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(motion_adds_up_over_updates_that_are_not_searched)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    expect_new_start(&f, &s, SORTED);
    for (int frame = 0; frame < 6; frame++) {
        scene_drift(&s, 0.05, 1);
        finder_update(&f, f.set, &s);
    }
    expect_new_start(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_set_within_its_margin_still_has_an_order)
{
    finder f = finder_open_on(shared_context(), with_margin);
    scene s = scene_in_world(_i, COUNT, 1);
    expect_new_start(&f, &s, SORTED);
    uint32_t rows[COUNT];
    bool seen[COUNT] = {0};
    expect_status(f.context, npr_set_order(f.set, rows), NPR_OK);
    for (uint32_t k = 0; k < COUNT; k++) {
        if (rows[k] >= COUNT || seen[rows[k]]) ck_abort_msg("row %u is extra", rows[k]);
        seen[rows[k]] = true;
    }
    scene_drift(&s, 0.1, 1);
    expect_frame(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *margin_changes_suite(void)
{
    Suite *suite = suite_create("margin_changes");
    TCase *small = add_small_group(suite);
    add_for_worlds(small, a_new_count_starts_again, ALL_VARIANTS);
    add_for_worlds(small, new_filters_start_again, ALL_VARIANTS);
    tcase_add_test(small, a_new_lattice_reach_or_type_starts_again);
    tcase_add_test(small, a_static_set_keeps_its_margin_past_empty_and_oversized_frames);
    add_for_worlds(small, an_entity_that_turns_invalid_fails_the_frame, ALL_VARIANTS);
    add_for_worlds(small, skipped_entities_may_come_and_go, ALL_VARIANTS);
    add_for_variants(small, growing_to_half_the_period_fails_within_the_margin_too,
                     periodic_variants());
    add_for_worlds(small, the_second_set_has_the_same_margin, ALL_VARIANTS);
    add_for_worlds(small, a_search_may_turn_to_other_sets, ALL_VARIANTS);
    add_for_worlds(small, two_searches_of_one_set_each_stay_right, ALL_VARIANTS);
    add_for_worlds(small, motion_adds_up_over_updates_that_are_not_searched, ALL_VARIANTS);
    add_for_worlds(small, a_set_within_its_margin_still_has_an_order, ALL_VARIANTS);
    return suite;
}

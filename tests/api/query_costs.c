/* Queries that could be made to test every entity, and must not. */
#include "suites.h"

enum { ENTITIES = 20000 };

static uint64_t tests_for(const scene *s, const batch *b)
{
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, s);
    ck_assert_uint_gt(expect_batch(&f, s, b, all_about(b)), 0);
    const uint64_t tests = f.result.tests;
    finder_close(&f);
    return tests;
}

START_TEST(an_endless_side_costs_no_more_than_one_that_covers_the_period)
{
    scene s = scene_in_plain_world(_i, ENTITIES);
    const double period = s.lattice[0][0];
    query q = {.min = {0, 3, 3}, .max = {period, 4, 4}};
    const batch b = {.kind = NPR_QUERY_BOX, .count = 1, .items = &q};
    const uint64_t least = tests_for(&s, &b);
    ck_assert_uint_lt(least, ENTITIES / 5);
    const double ends[][2] = {{-INFINITY, INFINITY}, {5, INFINITY}, {-1e20, 1e20}, {-2e9, -1e9}};
    for (size_t n = 0; n < LENGTH(ends); n++) {
        q.min[0] = ends[n][0];
        q.max[0] = ends[n][1];
        ck_assert_uint_le(tests_for(&s, &b), 2 * least);
    }
    scene_free(&s);
}
END_TEST

START_TEST(a_sheared_basis_costs_the_same)
{
    scene s = scene_in_plain_world(_i, ENTITIES);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 5, 1);
    const uint64_t least = tests_for(&s, &b);
    s.lattice[1][0] = 100 * s.lattice[0][0];
    ck_assert_uint_le(tests_for(&s, &b), least + least / 2);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

/* Three piles, whose rows are mixed. With a `growth`, each has one centre and many sizes. */
static scene piles(int world, double growth)
{
    scene s = scene_pile(variant_of(world), ENTITIES);
    if (world >= PERIODIC) scene_set_period(&s, 50);
    for (uint32_t i = 0; i < s.count; i++)
        scene_place(&s, i, (double[3]){4.0 * (i % 3), 1.5, -2.25}, 0.75 + growth * i);
    return s;
}

START_TEST(ties_among_coincident_entities_are_pruned_by_row)
{
    query q = {.point = {3.3, 4.1, 0.7}, .direction = {0.3, -1.3, -1.4}};
    batch nearest = {.kind = NPR_QUERY_NEAREST, .count = 1, .items = &q, .k = 8};
    for (int growth = -1; growth <= 1; growth++) {
        scene s = piles(_i, growth * 0x1p-16);
        ck_assert_uint_lt(tests_for(&s, &nearest), 200);
        if (!growth && scene_takes(&s, NPR_QUERY_FIRST_HIT)) {
            const batch first = {.kind = NPR_QUERY_FIRST_HIT, .count = 1, .items = &q};
            ck_assert_uint_lt(tests_for(&s, &first), 200);
        }
        scene_free(&s);
    }
}
END_TEST

Suite *query_costs_suite(void)
{
    Suite *suite = suite_create("query_costs");
    TCase *medium = add_group(suite, "medium");
    const variants periodic = tree_worlds() & ALL_VARIANTS << PERIODIC;
    add_for_variants(medium, an_endless_side_costs_no_more_than_one_that_covers_the_period,
                     periodic);
    add_for_variants(medium, a_sheared_basis_costs_the_same, periodic);
    add_for_tree_worlds(medium, ties_among_coincident_entities_are_pruned_by_row, ALL_VARIANTS);
    return suite;
}

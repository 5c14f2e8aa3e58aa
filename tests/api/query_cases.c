/* Queries whose answers are known by construction, so they check the oracle too. */
#include "suites.h"

#define EXPECT(s, b, ...)                                                                          \
    expect_known(s, b, (const hit[]){__VA_ARGS__}, LENGTH(((const hit[]){__VA_ARGS__})))

typedef struct hit {
    uint32_t row;
    double distance;
} hit;

/* The oracle must give these hits, and the library the oracle's. */
static void expect_known(const scene *s, const batch *b, const hit *hits, size_t count)
{
    answers right = oracle_answers(s, b);
    ck_assert_uint_eq(right.count, count);
    for (size_t k = 0; k < count; k++) {
        ck_assert_uint_eq(right.items[k].row, hits[k].row);
        ck_assert_double_eq(right.items[k].distance, hits[k].distance);
    }
    answers_free(&right);
    expect_queries(s, b);
}

/* Entity i has a radius of 1, and its centre at x = 4i. */
static scene beads(variant kind, uint32_t count)
{
    scene s = scene_pile(kind, count);
    for (uint32_t i = 0; i < count; i++) scene_place(&s, i, (double[3]){4.0 * i}, 1);
    return s;
}

static batch just(npr_query_kind kind, query *q)
{
    return (batch){.kind = kind, .count = 1, .items = q, .has_limits = kind == NPR_QUERY_SPHERE};
}

START_TEST(touching_a_range_counts)
{
    scene s = beads(_i, 5);
    query q = {.point = {8}, .limit = 3, .min = {5, -1, -1}, .max = {11, 0, 0}};
    const batch sphere = just(NPR_QUERY_SPHERE, &q), box = just(NPR_QUERY_BOX, &q);
    EXPECT(&s, &sphere, {1, 4}, {2, 0}, {3, 4});
    EXPECT(&s, &box, {1, 0}, {2, 0}, {3, 0});
    q.limit = scene_nudged(&s, 3, -2);
    q.min[0] = scene_nudged(&s, 5, 1);
    q.max[0] = INFINITY;
    EXPECT(&s, &sphere, {2, 0});
    EXPECT(&s, &box, {2, 0}, {3, 0}, {4, 0});
    scene_free(&s);
}
END_TEST

START_TEST(the_nearest_come_first_and_ties_go_by_row)
{
    scene s = beads(_i, 5);
    query q = {.point = {8}, .limit = 4, .excluded = 2};
    batch b = just(NPR_QUERY_NEAREST, &q);
    b.k = 2;
    EXPECT(&s, &b, {2, 0}, {1, 4});
    b.k = UINT32_MAX;
    EXPECT(&s, &b, {2, 0}, {1, 4}, {3, 4}, {0, 8}, {4, 8});
    b.exclude_self = true;
    EXPECT(&s, &b, {2, 0}, {1, 4}, {3, 4}, {4, 8});
    b.exclude_self = false;
    b.has_limits = b.has_excluded = true;
    EXPECT(&s, &b, {1, 4}, {3, 4});
    scene_free(&s);
}
END_TEST

START_TEST(in_a_pile_the_nearest_are_the_lowest_rows)
{
    static const uint32_t ks[] = {1, 31, 32, 33, 64, 65, 150};
    hit hits[150];
    for (uint32_t k = 0; k < LENGTH(hits); k++) hits[k] = (hit){k, 5};
    scene s = scene_pile(_i, 200);
    batch b = just(NPR_QUERY_NEAREST, &(query){.point = {3, -4}});
    for (size_t n = 0; n < LENGTH(ks); n++) {
        b.k = ks[n];
        expect_known(&s, &b, hits, b.k);
    }
    scene_free(&s);
}
END_TEST

START_TEST(rays_along_an_axis_start_outside_or_inside)
{
    scene s = beads(_i, 4);
    query q = {.point = {-3}, .direction = {2}, .limit = 3};
    batch all = just(NPR_QUERY_RAY, &q), first = just(NPR_QUERY_FIRST_HIT, &q);
    EXPECT(&s, &all, {0, 1}, {1, 3}, {2, 5}, {3, 7});
    all.has_limits = true;
    EXPECT(&s, &all, {0, 1}, {1, 3});
    q = (query){.point = {8.5}, .direction = {-1, -0.0}, .limit = INFINITY, .excluded = 2};
    EXPECT(&s, &all, {0, 7.5}, {1, 3.5}, {2, 0});
    EXPECT(&s, &first, {2, 0});
    first.has_excluded = true;
    EXPECT(&s, &first, {1, 3.5});
    q.direction[0] = 0;
    EXPECT(&s, &all, {2, 0});
    scene_free(&s);
}
END_TEST

START_TEST(a_grazing_ray_hits_and_ties_go_by_row)
{
    scene s = beads(_i, 40);
    for (uint32_t i = 20; i < s.count; i++) scene_copy_row(&s, i, &s, 7);
    query q = {.point = {29, -5}, .direction = {0, 1}};
    const batch b = just(NPR_QUERY_FIRST_HIT, &q);
    EXPECT(&s, &b, {7, s.boxes ? 4 : 5});
    q.point[0] = scene_nudged(&s, 29, 1);
    expect_known(&s, &b, NULL, 0);
    scene_free(&s);
}
END_TEST

START_TEST(a_camera_sees_from_its_near_plane_to_its_far_one)
{
    scene s = beads(_i, 7);
    scene_move(&s, 3, 1, 10);
    query q = {0};
    batch b = just(NPR_QUERY_FRUSTUM, &q);
    for (int mix = 0; mix < 8; mix++) {
        camera c = {.forward = {1}, .slope = 0.5, .near = 6, .far = 18, .reversed = mix & 1};
        b.column_major = mix & 2;
        b.depth = c.depth = mix / 4;
        camera_matrix(&c, q.frustum);
        EXPECT(&s, &b, {2, 0}, {4, 0});
        c.far = INFINITY;
        camera_matrix(&c, q.frustum);
        EXPECT(&s, &b, {2, 0}, {4, 0}, {5, 0}, {6, 0});
    }
    q = (query){.frustum = {{8, 0, 0, -8 * 17}, {-0.25, 0, 0, 0.25 * 19}}};
    b = just(NPR_QUERY_FRUSTUM, &q);
    b.plane_count = 2;
    EXPECT(&s, &b, {4, 0}, {5, 0});
    scene_free(&s);
}
END_TEST

START_TEST(a_query_finds_its_group_by_category)
{
    scene s = beads(_i, 6);
    s.groups = scene_labels(&s, 1, 0);
    s.masks = scene_labels(&s, 1, 0); /* They pair with nothing, yet are found. */
    s.categories = scene_labels(&s, 1, 0);
    for (uint32_t i = 0; i < s.count; i++) {
        s.groups[i] = i % 2 ? UINT32_MAX : 0;
        s.categories[i] = 1U << (26 + i);
    }
    query q = {.limit = INFINITY, .mask = 7U << 29, .group = UINT32_MAX};
    batch b = just(NPR_QUERY_SPHERE, &q);
    EXPECT(&s, &b, {0, 0}, {2, 8}, {4, 16});
    b.has_groups = b.has_masks = true;
    EXPECT(&s, &b, {3, 12}, {5, 20});
    scene_free(&s);
}
END_TEST

START_TEST(a_periodic_query_of_any_size_finds_each_entity_once)
{
    scene s = beads(variant_of(_i), 4);
    scene_set_period(&s, 16);
    query q = {.point = {-33, 48}, .limit = 2, .min = {-3, 15, 15}, .max = {-1, 17, 17}};
    batch sphere = just(NPR_QUERY_SPHERE, &q), box = just(NPR_QUERY_BOX, &q);
    batch nearest = just(NPR_QUERY_NEAREST, &q);
    nearest.k = 9;
    EXPECT(&s, &sphere, {0, 1}, {3, 3});
    EXPECT(&s, &box, {0, 0}, {3, 0});
    EXPECT(&s, &nearest, {0, 1}, {3, 3}, {1, 5}, {2, 7});
    q.limit = q.max[0] = 1000;
    EXPECT(&s, &sphere, {0, 1}, {1, 5}, {2, 7}, {3, 3});
    EXPECT(&s, &box, {0, 0}, {1, 0}, {2, 0}, {3, 0});
    scene_free(&s);
}
END_TEST

Suite *query_cases_suite(void)
{
    Suite *suite = suite_create("query_cases");
    TCase *small = add_small_group(suite);
    add_for_tree_variants(small, touching_a_range_counts, ALL_VARIANTS);
    add_for_tree_variants(small, the_nearest_come_first_and_ties_go_by_row, ALL_VARIANTS);
    add_for_tree_variants(small, in_a_pile_the_nearest_are_the_lowest_rows, ALL_VARIANTS);
    add_for_tree_variants(small, rays_along_an_axis_start_outside_or_inside, ALL_VARIANTS);
    add_for_tree_variants(small, a_grazing_ray_hits_and_ties_go_by_row, ALL_VARIANTS);
    add_for_tree_variants(small, a_camera_sees_from_its_near_plane_to_its_far_one, ALL_VARIANTS);
    add_for_tree_variants(small, a_query_finds_its_group_by_category, ALL_VARIANTS);
    add_for_variants(small, a_periodic_query_of_any_size_finds_each_entity_once,
                     tree_worlds() & ALL_VARIANTS << PERIODIC);
    return suite;
}

/* Every kind of query with every option, chosen by a seed. Most queries are within ulps of touching
 * some entity. NEARPAIRS_TEST_SCENES and NEARPAIRS_TEST_SEED work as for `properties`, with one
 * scene here for each five there. A failure names its seed. */
#include "on_device.h"

enum { MOST_QUERIES = 16 };

/* One in three is an ordinary cloud. */
static scene choose_entities(rng *random, int world, uint64_t seed)
{
    if (seed % 3) return choose_scene(random, world, seed);
    const uint32_t count = 1 + random_below(random, 150);
    const cell proportions = cells[random_below(random, CELL_COUNT)];
    scene s = world < PERIODIC ? scene_cloud(world, count, seed)
                               : scene_periodic(variant_of(world), proportions, count, seed);
    if (world >= PERIODIC) scene_unwrap(&s, 2, seed);
    scene_name_seed(&s, seed);
    return s;
}

static npr_request choose_request(rng *random, const batch *b)
{
    npr_request request = {.output = random_below(random, on_a_device() ? 5 : 4)};
    request.sorted = one_in(random, 2);
    if (request.output == NPR_OUTPUT_COUNT) return request;
    request.distances = has_distances(b->kind) && !one_in(random, 4);
    if (one_in(random, 2)) request.capacity = 1 + random_below(random, 300);
    return request;
}

static uint64_t expect_some_batch(rng *random, finder *f, const scene *s, npr_query_kind kind)
{
    batch b = random_batch(random, s, kind, 1 + random_below(random, MOST_QUERIES));
    const npr_request request = choose_request(random, &b);
    if (!on_a_device() && one_in(random, 3)) expect_single_queries(f, s, &b);
    const uint64_t count = request.output == NPR_OUTPUT_DEVICE
                               ? expect_batch_on_device(f, s, &b, request)
                               : expect_batch(f, s, &b, request);
    batch_free(&b);
    return count;
}

/* The first frame gets every kind. The second has drifted, by less than any margin allows. */
static uint64_t expect_trial(int world, uint64_t seed)
{
    rng random = {~seed * 2 * PERIODIC + world};
    scene s = choose_entities(&random, world, seed);
    const npr_set_options options = choose_options(&random, &s);
    if (one_in(&random, 4)) s.groups = scene_labels(&s, 3, seed);
    if (one_in(&random, 4)) s.categories = scene_labels(&s, 8, seed + 1);
    if (one_in(&random, 4)) s.masks = scene_labels(&s, 8, seed + 2);
    if (options.skip_invalid) scene_set(&s, random_below(&random, s.count), 0, NAN);

    finder f = finder_open_on(shared_context(), options);
    finder_update(&f, f.set, &s);
    uint64_t count = 0;
    for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(&s, kind); kind++)
        count += expect_some_batch(&random, &f, &s, kind);
    if (options.margin) expect_frame(&f, &s, ANY_ORDER);

    scene_drift(&s, 0.4 * (options.margin ? options.margin : choose_length(&random, &s)), seed);
    scene_collapse_wide_boxes(&s);
    finder_update(&f, f.set, &s);
    count += expect_some_batch(&random, &f, &s, random_kind(&random, &s));
    expect_status(f.context, npr_search_run(f.search, f.set, NULL, &f.result), NPR_OK);
    expect_result(&s, ANY_ORDER, &f.result);
    finder_close(&f);
    scene_free(&s);
    return count;
}

START_TEST(any_batch_gives_the_oracles_answers)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 5;
    uint64_t count = 0;
    for (uint64_t seed = first; seed - first < scenes; seed++) count += expect_trial(_i, seed);
    if (scenes >= 10) ck_assert_uint_gt(count, scenes);
}
END_TEST

Suite *query_combinations_suite(void)
{
    Suite *suite = suite_create("query_combinations");
    add_for_tree_worlds(add_small_group(suite), any_batch_gives_the_oracles_answers, ALL_VARIANTS);
    const variants more = ONLY(BOXES_3D) | ONLY(SPHERES_2D_FLOAT64) | ONLY(PERIODIC + SPHERES_3D);
    add_for_variants(add_group(suite, "slow"), any_batch_gives_the_oracles_answers,
                     more & ~tree_worlds());
    return suite;
}

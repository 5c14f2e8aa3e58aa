/* Counts, histograms, the nearest and callbacks under every option, chosen by a seed.
 * NEARPAIRS_TEST_SCENES and NEARPAIRS_TEST_SEED work as for `properties`, with one scene here for
 * each hundred there. A failure names its seed. */
#include "neighbourhood_checks.h"

enum { MOST_BINS = 40, EDITS = 12 };

/* Evenly spread, at a random density. A periodic cell may be barely wide enough. */
static scene dense_scene(rng *random, int world, uint32_t count, uint64_t seed)
{
    const variant kind = variant_of(world);
    const double each = exp2(random_real(random, 0, 5)); /* In a unit of volume. */
    const float side = (float)pow(count / each, 1.0 / dims_of(kind));
    scene s = world < PERIODIC
                  ? scene_block(kind, count, (float[3]){side, side, side}, seed)
                  : scene_in_cell(kind, cells[random_below(random, CELL_COUNT)],
                                  fmax(side, has_boxes(kind) ? 3.5 : 2.01), count, seed);
    const uint32_t sizes = random_below(random, 3);
    for (uint32_t i = 0; sizes && i < count; i++)
        scene_resize(&s, i, sizes == 1 ? 0.5 : exp2(random_real(random, -5, -1)));
    if (world >= PERIODIC && one_in(random, 2)) scene_unwrap(&s, 2, seed);
    if (world >= PERIODIC && !s.boxes && one_in(random, 4)) s.reach = NPR_REACH_MAX;
    if (one_in(random, 4)) { /* Coarse positions give ties. */
        for (uint32_t i = 0; i < count && !s.boxes; i++)
            for (uint32_t k = 0; k < s.dims; k++)
                scene_set(&s, i, k, rint(4 * scene_get(&s, i, k)) / 4);
    }
    scene_name_seed(&s, seed);
    return s;
}

static scene any_scene(rng *random, int world, uint64_t seed, uint32_t most)
{
    const uint32_t count = most / 4 + random_below(random, most - most / 4);
    if (one_in(random, 4)) return choose_scene(random, world, seed);
    if (one_in(random, 6)) return scene_uneven(world, count / 4, seed);
    return dense_scene(random, world, count, seed);
}

static scene labelled_part(rng *random, const scene *whole, uint32_t first, uint32_t count,
                           bool skips)
{
    scene s = scene_slice(whole, first, count);
    if (one_in(random, 5)) s.groups = scene_labels(&s, 2, random->state);
    if (one_in(random, 6)) s.masks = scene_labels(&s, 8, random->state);
    if (one_in(random, 6)) s.categories = scene_labels(&s, 8, random->state);
    if (random->state % 3 == 0) scene_give_keys(&s, 1 + count % 3, random->state);
    for (int k = 0; skips && count && k < 3; k++)
        scene_set(&s, random_below(random, count), 0, NAN);
    return s;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Equal bins up to a distance that occurs, or edges within an ulp of such distances. */
static uint32_t choose_edges(rng *random, const neighbour_lists *right, double *edges)
{
    const uint32_t entries = (uint32_t)right->offsets[right->scene->count];
    const uint32_t wanted = 1 + random_below(random, MOST_BINS);
    const bool are_equal = one_in(random, 2);
    for (uint32_t k = wanted + 1; k-- > 0;) {
        const double distance = entries ? right->by_row[random_below(random, entries)].distance : 1;
        edges[k] = are_equal && k < wanted
                       ? edges[wanted] * k / wanted
                       : nextafter(distance, distance * random_below(random, 3));
    }
    qsort(edges, wanted + 1, sizeof *edges, compare_numbers);
    uint32_t bins = 0;
    for (uint32_t k = 1; k <= wanted; k++)
        if (edges[k] > edges[bins]) edges[++bins] = edges[k];
    if (!bins) edges[++bins] = INFINITY;
    return bins;
}

static void expect_each_request(rng *random, finder *f, const scene *s, npr_set *against)
{
    neighbour_lists right = oracle_lists(s);
    double edges[MOST_BINS + 1];
    npr_request requests[] = {COUNTS,
                              {.output = NPR_OUTPUT_NEIGHBOURS, .distances = !s->boxes},
                              histogram_of(edges, choose_edges(random, &right, edges)),
                              nearest(1 + random_below(random, one_in(random, 2) ? 12 : 100))};
    requests[1].distances &= one_in(random, 2);
    requests[3].output = one_in(random, 2)   ? NPR_OUTPUT_GROW
                         : one_in(random, 2) ? NPR_OUTPUT_NEIGHBOURS
                                             : NPR_OUTPUT_CHUNKS;
    for (size_t k = 0; k < (s->boxes ? 2 : LENGTH(requests)); k++) {
        npr_request request = requests[k];
        request.against = against;
        request.sorted = one_in(random, 2);
        request.shifts = !request.reduction && one_in(random, 2);
        request.capacity = one_in(random, 2) ? 0 : 1 + random_below(random, 2000);
        if (on_a_device() && request.output == NPR_OUTPUT_GROW && one_in(random, 2))
            request.output = NPR_OUTPUT_DEVICE;
        expect_neighbourhoods(f, &right, request);
    }
    neighbour_lists_free(&right);
}

static void edit_at_random(rng *random, editor *e, const scene *pool)
{
    for (int k = 0; k < EDITS; k++) {
        const uint32_t row = random_below(random, e->scene.count + 1);
        const npr_entity entity = entity_of(pool, random_below(random, pool->count));
        const npr_status status = !editor_holds(e, row) ? editor_insert(e, entity)
                                  : one_in(random, 2)   ? editor_move(e, row, entity)
                                                        : editor_remove(e, row);
        expect_status(e->finder.context, status, NPR_OK);
    }
}

static void expect_trial(int world, uint64_t seed, uint32_t most)
{
    rng random = {~seed * 2 * PERIODIC + world};
    scene whole = any_scene(&random, world, seed, most);
    npr_set_options options = choose_options(&random, &whole);
    if (one_in(&random, 2)) options.method = NPR_METHOD_GRID;
    if (!tree_runs_in(world) || one_in(&random, 2)) options.margin = 0; /* It takes a tree. */
    const bool has_two_sets = one_in(&random, 3);
    const uint32_t split = has_two_sets ? random_below(&random, whole.count + 1) : whole.count;
    scene s = labelled_part(&random, &whole, 0, split, options.skip_invalid);
    scene other = labelled_part(&random, &whole, split, whole.count - split, options.skip_invalid);
    finder f = finder_open_on(shared_context(), options);
    if (one_in(&random, 2)) options.method = choose_method(&random, &whole);
    npr_set *against = has_two_sets ? finder_add_set(&f, &other, options) : NULL;
    s.against = has_two_sets ? &other : NULL;
    finder_update(&f, f.set, &s);
    if (options.margin) {
        scene_drift(&s, 0.4 * options.margin, seed);
        scene_collapse_wide_boxes(&s);
        finder_update(&f, f.set, &s);
    }
    if (!on_a_device() && !options.skip_invalid && one_in(&random, 6)) {
        editor e = editor_open(f, &s, s.count, s.count + EDITS);
        e.scene.against = s.against;
        edit_at_random(&random, &e, &whole);
        expect_each_request(&random, &e.finder, &e.scene, against);
        editor_close(&e);
    } else {
        expect_each_request(&random, &f, &s, against);
        finder_close(&f);
    }
    npr_set_destroy(against);
    scene_free(&whole);
    scene_free(&s);
    scene_free(&other);
}

static void expect_trials(int world, uint32_t most)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 100;
    for (uint64_t seed = first; seed - first < scenes; seed++) expect_trial(world, seed, most);
}

START_TEST(any_mix_of_options_gives_the_oracles_neighbourhoods)
{
    expect_trials(_i, 300);
}
END_TEST

/* These have many cells, whose entities share their candidates. */
START_TEST(so_it_does_for_thousands_of_entities)
{
    expect_trials(_i, 3000);
}
END_TEST

Suite *neighbourhoods_suite(void)
{
    Suite *suite = suite_create("neighbourhoods");
    add_for_worlds(add_neighbourhood_group(suite),
                   any_mix_of_options_gives_the_oracles_neighbourhoods, ALL_VARIANTS);
    if (!on_a_device())
        add_for_worlds(add_group(suite, "slow"), so_it_does_for_thousands_of_entities,
                       ALL_VARIANTS);
    return suite;
}

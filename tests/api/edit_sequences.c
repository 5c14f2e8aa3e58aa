/* Seeded runs of inserts, moves and removals, with queries and searches between them, against a
 * model. NEARPAIRS_TEST_SCENES and NEARPAIRS_TEST_SEED work as for `properties`, with one run here
 * for each fifty there. A failure names its seed. */
#include "suites.h"

typedef struct run {
    rng random;
    scene pool; /* Where new shapes come from. */
    editor editor;
    bool gives_labels;
    uint64_t next_id;
    npr_history *history;
    contacts previous;
} run;

static void edit_once(run *r)
{
    editor *e = &r->editor;
    rng *random = &r->random;
    npr_entity entity = entity_of(&r->pool, random_below(random, r->pool.count));
    npr_filter filter = {.group = one_in(random, 4)};
    filter.category = random_below(random, 8);
    filter.mask = random_below(random, 8);
    r->next_id++;
    const uint32_t keys[NPR_MAX_EXCLUSIONS] = {NPR_NO_KEY, filter.mask, filter.category};
    if (r->gives_labels && r->next_id % 5 == 0) entity.exclusions = keys;
    if (r->gives_labels && one_in(random, 2)) entity.filter = &filter;
    if (r->gives_labels && one_in(random, 2)) entity.id = &r->next_id;

    const uint32_t row = random_below(random, r->pool.count);
    const npr_status status = !editor_holds(e, row) ? editor_insert(e, entity)
                              : one_in(random, 3)   ? editor_remove(e, row)
                                                    : editor_move(e, row, entity);
    if (status != NPR_OK) ck_abort_msg("%s: %s", r->pool.name, npr_message(e->finder.context));
}

static void search(run *r)
{
    editor *e = &r->editor;
    if (one_in(&r->random, 2)) {
        expect_edited_pairs(e, everything_about(&e->scene));
        return;
    }
    expect_edited_pairs(e, (npr_request){.history = r->history});
    expect_events(&r->previous, &e->scene, &e->finder.result);
}

/* Mostly by single queries, since anything else builds the whole index again. */
static void look(run *r, uint32_t searches_one_in)
{
    editor *e = &r->editor;
    batch b = random_batch(&r->random, &e->scene, random_kind(&r->random, &e->scene), 2);
    if (one_in(&r->random, searches_one_in)) search(r);
    if (one_in(&r->random, searches_one_in)) expect_batch(&e->finder, &e->scene, &b, all_about(&b));
    expect_single_queries(&e->finder, &e->scene, &b);
    if (one_in(&r->random, 4)) expect_no_ghosts(e);
    batch_free(&b);
}

/* Frees the pool. */
static void expect_run(scene pool, uint64_t seed, uint32_t rounds)
{
    run r = {.random = {seed}, .pool = pool, .next_id = UINT64_C(1) << 40};
    r.gives_labels = one_in(&r.random, 2);
    if (one_in(&r.random, 3)) r.pool.groups = scene_labels(&pool, 2, seed);
    if (one_in(&r.random, 3)) r.pool.categories = scene_labels(&pool, 8, seed + 1);
    if (seed % 3 == 0) scene_give_keys(&r.pool, 1 + seed / 3 % 3, seed);
    const uint32_t count = one_in(&r.random, 4) ? 0 : random_below(&r.random, pool.count + 1);
    const finder f = finder_open_on(shared_context(), choose_options(&r.random, &pool));
    r.editor = editor_open(f, &r.pool, count, pool.count);
    expect_status(f.context, npr_history_create(f.context, &r.history), NPR_OK);
    for (uint32_t round = 0; round < rounds; round++) {
        look(&r, rounds / 3);
        const uint32_t most = one_in(&r.random, 8) ? pool.count / 4 + 1 : 8;
        for (uint32_t k = 1 + random_below(&r.random, most); k > 0; k--) edit_once(&r);
    }
    search(&r);
    free(r.previous.items);
    npr_history_destroy(r.history);
    editor_close(&r.editor);
    scene_free(&r.pool);
}

START_TEST(extreme_shapes_come_and_go)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t runs = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 50;
    for (uint64_t seed = first; seed - first < runs; seed++) {
        rng random = {~seed};
        expect_run(choose_scene(&random, _i, seed), seed * 2 * PERIODIC + _i, 20);
    }
}
END_TEST

/* Enough of them to fill several of the small trees. */
START_TEST(a_crowd_comes_and_goes)
{
    expect_run(scene_in_plain_world(_i, _i < PERIODIC ? 6000 : 1200), _i, 100);
}
END_TEST

Suite *edit_sequences_suite(void)
{
    Suite *suite = suite_create("edit_sequences");
    if (on_a_device()) return suite;
    add_for_worlds(add_group(suite, "small"), extreme_shapes_come_and_go, ALL_VARIANTS);
    add_for_worlds(add_group(suite, "medium"), a_crowd_comes_and_goes,
                   ONLY(SPHERES_3D) | ONLY(BOXES_2D_FLOAT64));
    return suite;
}

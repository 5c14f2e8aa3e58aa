/* Seeded runs of a few changes between searches, which find their pairs without a new index. The
 * model is the oracle and, for events, a twin that is given every shape awake in every frame.
 * NEARPAIRS_TEST_SCENES and NEARPAIRS_TEST_SEED work as for `edit_sequences`. */
#include "suites.h"

typedef struct run {
    rng random;
    scene pool; /* Where new shapes come from. */
    editor editor;
    bool gives_labels, by_updates, has_displacements;
    uint64_t next_id;
    uint32_t *marks;
    finder twin;
    npr_history *histories[2], *twin_histories[2];
    npr_set *other;       /* If set, searches are between it and the editor's, */
    scene other_scene;    /* which it holds, */
    bool other_is_second; /* in this order. */
    uint32_t cheap_searches;
} run;

/* Mostly one of a few rows, as bodies stay awake for a while. */
static uint32_t choose_row(run *r)
{
    return random_below(&r->random, one_in(&r->random, 2) ? 6 : r->pool.count);
}

static double choose_displacement(run *r)
{
    return fmin(choose_length(&r->random, &r->pool), 1e6) * random_below(&r->random, 8);
}

static void edit_once(run *r)
{
    editor *e = &r->editor;
    rng *random = &r->random;
    npr_entity entity = entity_of(&r->pool, random_below(random, r->pool.count));
    const npr_filter filter = {1 + random_below(random, 7), 1 + random_below(random, 7),
                               one_in(random, 8)};
    const uint32_t keys[NPR_MAX_EXCLUSIONS] = {NPR_NO_KEY, filter.mask, filter.category};
    r->next_id++;
    if (r->gives_labels && one_in(random, 4)) entity.filter = &filter;
    if (r->gives_labels && one_in(random, 4)) entity.exclusions = keys;
    if (r->gives_labels && one_in(random, 16)) entity.id = &r->next_id;
    if (r->has_displacements && one_in(random, 2)) entity.displacement[0] = choose_displacement(r);
    const uint32_t row = choose_row(r);
    const npr_status status = !editor_holds(e, row) ? editor_insert(e, entity)
                              : one_in(random, 8)   ? editor_remove(e, row)
                              : one_in(random, 8)
                                  ? npr_set_sleep(e->finder.set, row, one_in(random, 2))
                                  : editor_move(e, row, entity);
    if (status != NPR_OK) ck_abort_msg("%s: %s", r->pool.name, npr_message(e->finder.context));
}

/* Changes the model alone, whatever the row's mark. */
static void change_once(run *r)
{
    scene *s = &r->editor.scene;
    rng *random = &r->random;
    uint32_t row = choose_row(r);
    if (row >= s->count) {
        row = s->count++;
        s->categories[row] = s->masks[row] = UINT32_MAX;
        s->ids[row] = r->gives_labels ? ++r->next_id : row;
    }
    scene_copy_row(s, row, &r->pool, random_below(random, r->pool.count));
    r->marks[row] = one_in(random, 2) ? 0 : 1U << row % 32;
    if (r->gives_labels && one_in(random, 4)) s->masks[row] = random_below(random, 8);
    if (r->gives_labels && one_in(random, 4)) s->keys[row * s->key_count] = random_below(random, 8);
    if (r->gives_labels && one_in(random, 16)) s->ids[row] = ++r->next_id;
    if (r->has_displacements) scene_displace(s, row, 1, choose_displacement(r));
    s->count -= one_in(random, 8);
}

static void update_with_marks(run *r)
{
    scene given = r->editor.scene;
    if (!r->gives_labels) {
        given.categories = given.masks = given.groups = given.keys = NULL;
        given.ids = NULL;
        given.key_count = 0;
    }
    npr_shapes shapes = scene_shapes(&given);
    shapes.asleep.data = r->marks;
    expect_status(r->twin.context, npr_set_update(r->editor.finder.set, &shapes), NPR_OK);
}

static npr_status submit(const run *r, finder *f, npr_set *set, npr_request request)
{
    request.size = sizeof request;
    f->result = (npr_result){.size = sizeof f->result};
    request.against = !r->other ? NULL : r->other_is_second ? r->other : set;
    return npr_search_submit(f->search, !r->other || r->other_is_second ? set : r->other, &request);
}

static void expect_same_array(const run *r, const void *found, const void *expected, uint64_t bytes)
{
    if (bytes && memcmp(found, expected, bytes) != 0)
        ck_abort_msg("%s: the pairs or events are not the twin's", r->pool.name);
}

static void expect_twins_frame(run *r, int history, npr_request request, const npr_result *found)
{
    const bool has_pairs = !request.events_only;
    const npr_result *expected = &r->twin.result;
    request.history = r->twin_histories[history];
    request.events_only = false;
    finder_update(&r->twin, r->twin.set, &r->editor.scene);
    expect_status(r->twin.context, submit(r, &r->twin, r->twin.set, request), NPR_OK);
    expect_status(r->twin.context, finder_wait(&r->twin), NPR_OK);
    ck_assert(found->count == expected->count && found->began_count == expected->began_count &&
              found->ended_count == expected->ended_count);
    ck_assert(has_pairs || (!found->pairs && !found->previous_slots));
    expect_same_array(r, found->pairs, expected->pairs,
                      has_pairs * found->count * sizeof(npr_pair));
    expect_same_array(r, found->previous_slots, expected->previous_slots,
                      has_pairs * found->count * sizeof(uint32_t));
    expect_same_array(r, found->began, expected->began, found->began_count * sizeof(npr_contact));
    expect_same_array(r, found->ended, expected->ended, found->ended_count * sizeof(npr_contact));
}

/* Sometimes after a search that fails, or with a second in flight. */
static void search_for_events(run *r)
{
    finder *f = &r->editor.finder;
    const int history = one_in(&r->random, 8);
    const npr_request request = {.history = r->histories[history],
                                 .events_only = !one_in(&r->random, 3),
                                 .oriented_by_id = one_in(&r->random, 16)};
    if (one_in(&r->random, 8)) {
        expect_status(f->context, submit(r, f, f->set, request), NPR_OK);
        npr_context_cancel(f->context);
        expect_status(f->context, finder_wait(f), NPR_CANCELLED);
        if (one_in(&r->random, 2)) return;
    }
    finder second = finder_open();
    const bool has_second = one_in(&r->random, 8);
    expect_status(f->context, submit(r, f, f->set, request), NPR_OK);
    if (has_second) expect_status(f->context, submit(r, &second, f->set, request), NPR_OK);
    if (has_second) expect_status(f->context, finder_wait(&second), NPR_OK);
    expect_status(f->context, finder_wait(f), NPR_OK);
    expect_twins_frame(r, history, request, &f->result);
    if (has_second) expect_twins_frame(r, history, request, &second.result);
    r->cheap_searches += f->result.stage_ms[NPR_STAGE_KEYS] == 0;
    finder_close(&second);
}

static void search_for_pairs(run *r)
{
    finder *f = &r->editor.finder;
    scene both = r->other && !r->other_is_second ? r->other_scene : r->editor.scene;
    both.against = !r->other ? NULL : r->other_is_second ? &r->other_scene : &r->editor.scene;
    const npr_request requests[] = {ANY_ORDER,
                                    SORTED,
                                    everything_about(&both),
                                    {.output = NPR_OUTPUT_COUNT},
                                    {.lists = NPR_LISTS_HALF, .sorted = true},
                                    {.oriented_by_id = true, .sorted = true}};
    npr_request request = requests[random_below(&r->random, LENGTH(requests))];
    request.distances &= !r->editor.scene.boxes && (!r->other || !r->other_scene.boxes);
    request.times = request.sorted && one_in(&r->random, 2);
    expect_status(f->context, submit(r, f, f->set, request), NPR_OK);
    expect_status(f->context, finder_wait(f), NPR_OK);
    expect_result(&both, request, &f->result);
    ck_assert_uint_eq(f->result.skipped, 0);
}

static void play_frame(run *r)
{
    editor *e = &r->editor;
    const uint32_t most = one_in(&r->random, 16) ? e->scene.count / 2 + 1 : 6;
    for (uint32_t k = random_below(&r->random, most); k > 0; k--)
        (r->by_updates ? change_once : edit_once)(r);
    if (r->by_updates) update_with_marks(r);
    for (uint32_t row = 0; row < r->pool.count; row++) r->marks[row] = 1;
    if (one_in(&r->random, 6)) search_for_pairs(r);
    if (one_in(&r->random, 6)) expect_no_ghosts(e);
    if (one_in(&r->random, 6)) {
        batch b = random_batch(&r->random, &e->scene, random_kind(&r->random, &e->scene), 2);
        expect_batch(&e->finder, &e->scene, &b, all_about(&b));
        batch_free(&b);
    }
    if (!one_in(&r->random, 8)) search_for_events(r);
}

/* Spheres for boxes, and boxes for spheres. */
static scene of_other_kind(const scene *model, uint32_t count)
{
    scene s = scene_pile(variant_of(world_of(model)) ^ 1, count);
    memcpy(s.lattice, model->lattice, sizeof s.lattice);
    for (uint32_t row = 0; row < count; row++) {
        double centre[3];
        scene_centre(model, row, centre);
        scene_place(&s, row, centre, scene_radius(model, row));
    }
    return s;
}

/* The first `others` rows of the pool also make a second set. Frees the pool, and returns how many
 * searches for events built no index. */
static uint32_t expect_run(scene pool, uint32_t others, uint64_t seed, uint32_t frames)
{
    run r = {.random = {seed}, .pool = pool, .next_id = UINT64_C(1) << 40};
    npr_context *context = shared_context();
    r.gives_labels = one_in(&r.random, 2);
    r.by_updates = one_in(&r.random, 3);
    r.other_is_second = one_in(&r.random, 2);
    if (r.gives_labels && one_in(&r.random, 2)) r.pool.categories = scene_labels(&pool, 8, seed);
    if (r.gives_labels && one_in(&r.random, 2)) scene_give_keys(&r.pool, 1 + seed % 3, seed);
    npr_set_options options = choose_options(&r.random, &pool);
    r.editor = editor_open(finder_open_on(context, options), &r.pool, pool.count - pool.count / 16,
                           pool.count);
    r.has_displacements = world_of(&pool) < PERIODIC && one_in(&r.random, 3);
    if (r.has_displacements)
        r.editor.scene.displacements = zeroed_array(pool.count, sizeof(double[3]));
    r.other_scene =
        one_in(&r.random, 2) ? scene_slice(&pool, 0, others) : of_other_kind(&pool, others);
    if (one_in(&r.random, 2)) options.margin = 0.1;
    r.other = others ? finder_add_set(&r.editor.finder, &r.other_scene, options) : NULL;
    options.skip_invalid = true; /* The model's removed rows. */
    r.twin = finder_open_on(context, options);
    r.marks = zeroed_array(pool.count, sizeof *r.marks);
    for (uint32_t row = 0; row < r.editor.scene.count; row++) {
        r.marks[row] = !one_in(&r.random, 32);
        if (!others && npr_set_sleep(r.editor.finder.set, row, r.marks[row]) != NPR_OK) ck_abort();
    }
    for (int k = 0; k < 2; k++) {
        expect_status(context, npr_history_create(context, &r.histories[k]), NPR_OK);
        expect_status(context, npr_history_create(context, &r.twin_histories[k]), NPR_OK);
    }
    for (uint32_t frame = 0; frame < frames; frame++) play_frame(&r);
    search_for_pairs(&r);
    for (int k = 0; k < 2; k++) {
        npr_history_destroy(r.histories[k]);
        npr_history_destroy(r.twin_histories[k]);
    }
    free(r.marks);
    npr_set_destroy(r.other);
    finder_close(&r.twin);
    editor_close(&r.editor);
    scene_free(&r.other_scene);
    scene_free(&r.pool);
    return r.cheap_searches;
}

#define FOR_SEEDS(seed, scenes_each)                                                               \
    for (uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000), (seed) = first;                    \
         (seed)-first < setting("NEARPAIRS_TEST_SCENES", 250) / (scenes_each) + 1; (seed)++)

START_TEST(extreme_shapes_sleep_and_wake)
{
    FOR_SEEDS (seed, 200) {
        rng random = {~seed};
        scene pool = choose_scene(&random, _i, seed);
        if (pool.count >= 50)
            expect_run(pool, 0, seed * 2 * PERIODIC + _i, 20);
        else
            scene_free(&pool);
    }
}
END_TEST

START_TEST(a_crowd_sleeps_and_wakes)
{
    uint32_t cheap = 0;
    FOR_SEEDS (seed, 300)
        cheap += expect_run(scene_in_plain_world(_i, 300), 0, seed * 2 * PERIODIC + _i, 40);
    ck_assert_uint_gt(cheap, 5);
}
END_TEST

START_TEST(a_level_changes_between_searches_against_it)
{
    FOR_SEEDS (seed, 300)
        expect_run(scene_in_plain_world(_i, 1200), 100, seed * 2 * PERIODIC + _i, 16);
}
END_TEST

Suite *sleep_sequences_suite(void)
{
    Suite *suite = suite_create("sleep_sequences");
    if (on_a_device()) return suite;
    TCase *small = add_group(suite, "small"), *medium = add_group(suite, "medium");
    add_for_worlds(small, extreme_shapes_sleep_and_wake, ALL_VARIANTS);
    add_for_worlds(medium, a_crowd_sleeps_and_wakes, ONLY(SPHERES_3D) | ONLY(BOXES_2D_FLOAT64));
    add_for_worlds(medium, a_level_changes_between_searches_against_it,
                   ONLY(SPHERES_3D) | ONLY(BOXES_2D_FLOAT64));
    return suite;
}

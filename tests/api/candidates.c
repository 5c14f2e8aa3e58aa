/* A margin's own Verlet list, along a random walk. */
#include "on_device.h"

#define MARGIN 0.2
#define CANDIDATES ((npr_request){.candidates = true})

enum { STEPS = 8 };

typedef struct walk {
    finder finder;
    npr_request request;
    npr_result built;  /* The result of the last rebuild, */
    pair_list entries; /* and its entries, in their order. */
    contacts previous;
} walk;

static walk walk_open(npr_set_options options, npr_request request, bool has_history)
{
    walk w = {.finder = finder_open_on(shared_context(), options), .request = request};
    if (has_history)
        expect_status(w.finder.context, npr_history_create(w.finder.context, &w.request.history),
                      NPR_OK);
    return w;
}

static void walk_close(walk *w)
{
    npr_history_destroy(w->request.history);
    npr_set_destroy(w->request.against);
    finder_close(&w->finder);
    pair_list_free(&w->entries);
    free(w->previous.items);
}

/* The scene in which two entities pair if they are now within `gap` of touching. */
static scene grown(const scene *s, double gap)
{
    scene copy = *s;
    copy.rows = scene_slice(s, 0, s->count).rows;
    for (uint32_t i = 0; i < s->count; i++) {
        for (uint32_t k = s->boxes ? 0 : s->dims; k < s->width; k++) {
            const double share = k < s->dims ? -0.5 : s->reach == NPR_REACH_MAX ? 1 : 0.5;
            scene_set(&copy, i, k, scene_get(s, i, k) + share * gap);
        }
    }
    return copy;
}

static pair_list entries_within(const scene *s, const npr_request *request, double gap)
{
    scene first = grown(s, gap), second = grown(s->against ? s->against : s, gap);
    if (s->against) first.against = &second;
    pair_list entries = oracle_entries(&first, request);
    free(first.rows);
    free(second.rows);
    return entries;
}

/* Both are sorted, and `whole` has no pair twice. */
static void expect_subset(const scene *s, const pair_list *part, const pair_list *whole,
                          const char *fault)
{
    uint64_t at = 0;
    for (uint64_t k = 0; k < part->count; k++, at++) {
        const npr_pair pair = part->pairs[k];
        while (at < whole->count && pair_rank(whole->pairs[at]) < pair_rank(pair)) at++;
        if (at == whole->count || pair_rank(whole->pairs[at]) != pair_rank(pair))
            ck_abort_msg("%s: (%u, %u) is %s", s->name, pair.i, pair.j, fault);
    }
}

static pair_list entries_of(const scene *s, const npr_result *r)
{
    pair_list entries = {0};
    if (!r->offsets) pair_list_append(&entries, r->pairs, r->count);
    for (uint32_t i = 0; r->offsets && i < s->count; i++)
        for (uint64_t k = r->offsets[i]; k < r->offsets[i + 1]; k++)
            pair_list_append(&entries, &(npr_pair){i, r->neighbours[k]}, 1);
    return entries;
}

/* A new list has all that are within the margin, and any list all that overlap. */
static void expect_entries(const walk *w, const scene *s, double margin)
{
    pair_list sorted = {0}, least = entries_within(s, &w->request, 0.99 * margin);
    pair_list_append(&sorted, w->entries.pairs, w->entries.count);
    if (!w->request.sorted) pair_list_sort(&sorted);
    expect_subset(s, &least, &sorted, "missing");
    if (w->finder.result.rebuilt) {
        pair_list most = entries_within(s, &w->request, 1.01 * margin);
        expect_subset(s, &sorted, &most, "extra");
        pair_list_free(&most);
    }
    pair_list_free(&least);
    pair_list_free(&sorted);
}

/* Returns whether the step rebuilt the list, which then has a skin of `margin`. On a device, the
 * list is read before the wait, as a caller's kernel reads it. */
static bool expect_step(walk *w, const scene *s, double margin)
{
    finder *f = &w->finder;
    const npr_result *r = &f->result;
    const bool stays_on_device = w->request.output == NPR_OUTPUT_DEVICE;
    downloads copies = {0};
    expect_status(f->context, finder_submit(f, s, w->request), NPR_OK);
    npr_result seen = stays_on_device ? download_result(f, s, w->request, &copies) : *r;
    expect_status(f->context, finder_wait(f), NPR_OK);
    if (!stays_on_device) seen = *r;
    ck_assert(seen.rebuilt == r->rebuilt && seen.count == r->count);
    pair_list entries = entries_of(s, &seen);
    if (r->rebuilt) {
        w->built = *r;
        if (w->request.history) expect_changes(&w->previous, s, &seen);
    } else {
        ck_assert(r->pairs == w->built.pairs && r->offsets == w->built.offsets &&
                  r->neighbours == w->built.neighbours && r->entry_count == w->built.entry_count);
        ck_assert(r->tests == 0 && !r->previous_slots && !seen.began_count && !seen.ended_count);
        ck_assert_uint_eq(entries.count, w->entries.count);
        ck_assert(!entries.count ||
                  !memcmp(entries.pairs, w->entries.pairs, entries.count * sizeof(npr_pair)));
    }
    pair_list_free(&w->entries);
    w->entries = entries;
    expect_entries(w, s, r->rebuilt ? margin : 0);
    downloads_free(&copies);
    return r->rebuilt;
}

static void give_ids(scene *s)
{
    s->ids = zeroed_array(s->count, sizeof *s->ids);
    for (uint32_t i = 0; i < s->count; i++) s->ids[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static void expect_walk(int world, uint64_t seed)
{
    rng random = {~seed * 2 * PERIODIC + world};
    scene s = scene_in_world(world, 60, seed), walls = scene_in_world(world, 60, ~seed);
    scene_name_seed(&s, seed);
    if (world >= PERIODIC && !s.boxes && one_in(&random, 3)) s.reach = walls.reach = NPR_REACH_MAX;
    if (one_in(&random, 2)) give_ids(&s);
    if (one_in(&random, 4)) s.groups = scene_labels(&s, 2, seed);
    npr_set_options options = {.margin = MARGIN, .skip_invalid = one_in(&random, 4)};
    options.method = choose_method(&random, &s);
    if (options.skip_invalid) scene_set(&s, 5, 0, NAN);
    npr_request request = {.candidates = true, .lists = random_below(&random, 3)};
    request.sorted = one_in(&random, 2);
    request.oriented_by_id = request.lists != NPR_LISTS_FULL && one_in(&random, 2);
    if (on_a_device() && one_in(&random, 2)) {
        request.output = NPR_OUTPUT_DEVICE;
        request.capacity = 2000;
    }
    walk w = walk_open(options, request, one_in(&random, 2));
    if (one_in(&random, 3)) {
        s.against = &walls;
        w.request.against = finder_add_set(&w.finder, &walls, options);
    }
    /* Two steps stay within half the margin, and three along a line do not. A sweep also starts
     * again when another axis comes to suit it better. */
    scene *mover = s.against && one_in(&random, 2) ? &walls : &s;
    for (int step = 0; step < STEPS; step++) {
        const bool rebuilt = expect_step(&w, &s, MARGIN);
        ck_assert_msg(rebuilt == (step % 3 == 0) || options.method == NPR_METHOD_SWEEP,
                      "%s: step %d", s.name, step);
        scene_drift(mover, 0.2 * MARGIN, seed + step / 3);
        if (world >= PERIODIC && one_in(&random, 4)) scene_wrap(mover);
        if (mover == &walls) finder_update(&w.finder, w.request.against, &walls);
    }
    walk_close(&w);
    scene_free(&s);
    scene_free(&walls);
}

START_TEST(a_list_has_every_pair_and_is_kept_until_a_shape_leaves_its_skin)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 100;
    for (uint64_t seed = first; seed - first < scenes; seed++) expect_walk(_i, seed);
}
END_TEST

START_TEST(contacts_are_mapped_when_entities_come_and_go_and_change_rows)
{
    walk w = walk_open((npr_set_options){.margin = MARGIN},
                       (npr_request){.candidates = true, .oriented_by_id = _i}, true);
    for (uint32_t frame = 0; frame < 3; frame++) {
        scene s = scene_at_frame(SPHERES_3D, 200, frame, true);
        ck_assert(expect_step(&w, &s, MARGIN));
        ck_assert(!frame || w.finder.result.began_count < w.finder.result.count / 2);
        ck_assert(!expect_step(&w, &s, MARGIN));
        scene_free(&s);
    }
    walk_close(&w);
}
END_TEST

/* Or else the new entity would inherit the contacts of the old one. */
START_TEST(a_new_id_in_the_same_place_rebuilds_the_list)
{
    walk w = walk_open((npr_set_options){.margin = MARGIN},
                       (npr_request){.candidates = true, .oriented_by_id = true}, true);
    scene s = scene_block(SPHERES_3D, 30, (float[3]){1, 1, 1}, 1);
    give_ids(&s);
    expect_step(&w, &s, MARGIN);
    s.ids[17] = 0;
    ck_assert(expect_step(&w, &s, MARGIN));
    ck_assert_uint_gt(w.finder.result.began_count, 0);
    ck_assert(!expect_step(&w, &s, MARGIN));
    walk_close(&w);
    scene_free(&s);
}
END_TEST

START_TEST(another_request_or_a_failure_ends_a_kept_list)
{
    walk w = walk_open((npr_set_options){.margin = MARGIN}, CANDIDATES, true);
    finder *f = &w.finder;
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    expect_step(&w, &s, MARGIN);
    scene_drift(&s, 0.001 * MARGIN, 1);
    expect_frame(f, &s, SORTED);
    ck_assert(!f->result.rebuilt && expect_step(&w, &s, MARGIN));
    w.request.lists = NPR_LISTS_FULL;
    ck_assert(expect_step(&w, &s, MARGIN));

    finder other = finder_open();
    expect_frame(&other, &s, (npr_request){.history = w.request.history});
    expect_events(&w.previous, &s, &other.result);
    ck_assert(expect_step(&w, &s, MARGIN));

    scene_set(&s, 9, 0, NAN);
    expect_status(f->context, finder_run(f, &s, w.request), NPR_ERROR_ENTITY);
    scene_set(&s, 9, 0, 0);
    ck_assert(expect_step(&w, &s, MARGIN));
    ck_assert(!expect_step(&w, &s, MARGIN));
    finder_close(&other);
    walk_close(&w);
    scene_free(&s);
}
END_TEST

START_TEST(an_edit_shows_in_the_next_list)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    editor e = editor_open(finder_with_margin(MARGIN), &s, 90, 100);
    finder *f = &e.finder;
    const npr_request request = {.size = sizeof request, .candidates = true, .sorted = true};
    for (uint32_t row = 90; row < 94; row++) {
        expect_status(f->context,
                      row % 2 ? editor_move(&e, 3, entity_of(&s, row))
                              : editor_insert(&e, entity_of(&s, row)),
                      NPR_OK);
        f->result.size = sizeof f->result;
        expect_status(f->context, npr_search_run(f->search, f->set, &request, &f->result), NPR_OK);
        pair_list found = entries_of(&e.scene, &f->result), right = oracle_pairs(&e.scene);
        expect_subset(&e.scene, &right, &found, "missing");
        pair_list_free(&found);
        pair_list_free(&right);
    }
    editor_close(&e);
    scene_free(&s);
}
END_TEST

START_TEST(with_no_margin_or_one_too_wide_each_step_gives_the_pairs)
{
    walk w = walk_open((npr_set_options){.margin = 5 * _i}, CANDIDATES, true);
    scene s = scene_in_world(PERIODIC + SPHERES_3D, 60, 1);
    for (int step = 0; step < 3; step++) {
        ck_assert(expect_step(&w, &s, 0));
        scene_drift(&s, 0.1, step);
    }
    walk_close(&w);
    scene_free(&s);
}
END_TEST

START_TEST(a_list_is_not_taken_for_that_of_a_skin_that_came_after_it)
{
    float centres[][3] = {{1, 0, 0}, {2.05F, 0, 0}}, far[] = {5, 5, 5};
    const float radius = 0.5F, no_room_for_a_skin = 2.4F;
    const npr_set_options options = {.size = sizeof options, .margin = 0.4};
    finder f = finder_open_on(shared_context(), options);
    finder small = finder_open_on(f.context, options), large = finder_open_on(f.context, options);
    npr_shapes shapes = {.size = sizeof shapes,
                         .count = 1,
                         .one_radius = true,
                         .centres = {{far}},
                         .radii = {&radius},
                         .periods = {10, 10, 10}};
    expect_status(f.context, npr_set_update(small.set, &shapes), NPR_OK);
    npr_shapes wide = shapes;
    wide.radii.data = &no_room_for_a_skin;
    expect_status(f.context, npr_set_update(large.set, &wide), NPR_OK);
    shapes.count = 2;
    shapes.centres[0].data = centres;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);

    f.result.size = small.result.size = large.result.size = sizeof(npr_result);
    const npr_request list = {.size = sizeof list, .candidates = true, .capacity = 100};
    npr_request pairs = {.size = sizeof pairs, .against = large.set};
    expect_status(f.context, npr_search_submit(large.search, f.set, &pairs), NPR_OK);
    expect_status(f.context, finder_wait(&large), NPR_OK);
    expect_status(f.context, npr_search_submit(f.search, f.set, &list), NPR_OK);
    pairs.against = small.set;
    expect_status(f.context, npr_search_submit(small.search, f.set, &pairs), NPR_OK);
    expect_status(f.context, finder_wait(&f), NPR_OK);
    expect_status(f.context, finder_wait(&small), NPR_OK);

    centres[1][0] = 1.95F;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, npr_search_run(f.search, f.set, &list, &f.result), NPR_OK);
    ck_assert_uint_eq(f.result.count, 1);
    finder_close(&large);
    finder_close(&small);
    finder_close(&f);
}
END_TEST

Suite *candidates_suite(void)
{
    Suite *suite = suite_create("candidates");
    TCase *small = add_small_group(suite);
    add_for_worlds(small, a_list_has_every_pair_and_is_kept_until_a_shape_leaves_its_skin,
                   ALL_VARIANTS);
    tcase_add_loop_test(small, contacts_are_mapped_when_entities_come_and_go_and_change_rows, 0, 2);
    tcase_add_test(small, a_new_id_in_the_same_place_rebuilds_the_list);
    tcase_add_test(small, another_request_or_a_failure_ends_a_kept_list);
    if (!on_a_device())
        tcase_add_test(small, a_list_is_not_taken_for_that_of_a_skin_that_came_after_it);
    if (!on_a_device()) tcase_add_test(small, an_edit_shows_in_the_next_list);
    tcase_add_loop_test(small, with_no_margin_or_one_too_wide_each_step_gives_the_pairs, 0, 2);
    return suite;
}

/* Every option at once, chosen by a seed, on scenes whose pairs are within ulps of touching.
 * NEARPAIRS_TEST_SCENES and NEARPAIRS_TEST_SEED work as for `properties`, with one scene here for
 * each five there. A failure names its seed. */
#include "on_device.h"

#include "rule.h"

enum { FRAMES = 3 };

typedef struct trial {
    rng random;
    uint64_t seed;
    scene whole; /* The rows of both sets. */
    uint32_t split;
    bool two_sets, has_groups, has_masks, has_ids;
    npr_set_options options;
    npr_method other_method;
    double other_margin;
    bool moves[2], changes_kind[2]; /* By set. */
    bool keeps_other; /* The second set is the same in every frame, and is updated once. */
    npr_request request;
    contacts previous;
} trial;

static npr_request choose_request(rng *random, const scene *s)
{
    npr_request request = {.output = random_below(random, on_a_device() ? 5 : 4)};
    request.sorted = one_in(random, 2);
    if (request.output == NPR_OUTPUT_COUNT && one_in(random, 2)) request.output = NPR_OUTPUT_GROW;
    if (request.output == NPR_OUTPUT_COUNT) return request;
    request.lists = random_below(random, 3);
    request.shifts = one_in(random, 2);
    request.distances = !s->boxes && one_in(random, 2);
    if (one_in(random, 2)) request.capacity = s->count + random_below(random, 100);
    const bool goes_by_row =
        request.output == NPR_OUTPUT_CHUNKS && (request.lists || request.sorted);
    request.oriented_by_id = request.lists != NPR_LISTS_FULL && !goes_by_row && one_in(random, 3);
    return request;
}

static trial choose_trial(int world, uint64_t seed)
{
    trial t = {.random = {~seed * 2 * PERIODIC + world}, .seed = seed};
    t.whole = choose_scene(&t.random, world, seed);
    t.two_sets = one_in(&t.random, 3);
    t.split = t.two_sets ? random_below(&t.random, t.whole.count + 1) : t.whole.count;
    t.has_groups = one_in(&t.random, 4);
    t.has_masks = one_in(&t.random, 4);
    t.has_ids = one_in(&t.random, 2);
    t.options = choose_options(&t.random, &t.whole);
    t.other_method = choose_method(&t.random, &t.whole);
    t.other_margin = t.options.margin;
    t.request = choose_request(&t.random, &t.whole);
    return t;
}

/* The sets may move, and differ in kind and in margin. */
static trial choose_swept_trial(int world, uint64_t seed)
{
    trial t = choose_trial(world, seed);
    const bool is_open = !rule_of(&t.whole).periodic;
    t.two_sets = !is_open || !one_in(&t.random, 3);
    t.split = t.two_sets ? random_below(&t.random, t.whole.count + 1) : t.whole.count;
    t.keeps_other = one_in(&t.random, 2);
    if (one_in(&t.random, 2))
        t.other_margin = t.options.margin ? 0 : choose_length(&t.random, &t.whole);
    for (int set = 0; set < 2; set++)
        t.moves[set] = is_open && (!t.two_sets || one_in(&t.random, 2));
    if (t.two_sets && t.whole.reach == NPR_REACH_SUM && one_in(&t.random, 2))
        t.changes_kind[random_below(&t.random, 2)] = true;
    t.request.distances &= !t.changes_kind[0] && !t.changes_kind[1];
    t.request.times = t.request.output != NPR_OUTPUT_COUNT && !one_in(&t.random, 4);
    return t;
}

/* The cubes around spheres, or small spheres at the min corners of boxes. Frees the scene. */
static scene of_other_kind(scene given)
{
    scene model = given;
    model.boxes = !given.boxes;
    model.width = model.boxes ? 2 * model.dims : model.dims + 1;
    scene s = scene_like(&model, given.count);
    const rule r = rule_of(&s);
    for (uint32_t i = 0; i < s.count; i++) {
        shape e = shape_of(&given, i);
        if (given.boxes) e.radius = fmin(fmin(e.max[0] - e.min[0], r.cell.least_width) / 8, 0x1p62);
        for (int axis = 0; axis < 3; axis++) e.min[axis] = isinf(e.min[axis]) ? 0 : e.min[axis];
        scene_place(&s, i, e.min, e.radius);
        const shape placed = shape_of(&s, i);
        if (!rule_accepts(&r, &placed)) scene_place(&s, i, e.min, 0);
    }
    scene_collapse_wide_boxes(&s);
    scene_free(&given);
    return s;
}

/* Most entities pass through where they were, at the start, the middle or the end of the step. Many
 * stand still, or move as the one before does. */
static void give_displacements(scene *s, uint64_t seed)
{
    rng random = {seed};
    double unit[3] = {0}, length = 0;
    const double share = random_below(&random, 3) / 2.0;
    for (uint32_t i = 0; i < s->count; i++) {
        if (one_in(&random, 2)) {
            random_direction(&random, s->dims, unit);
            const int exponent = random_int(&random, -4, one_in(&random, 4) ? 60 : 12);
            length = fmin(ldexp(choose_length(&random, s), exponent), 0x1p60);
        }
        const bool is_still = one_in(&random, 3);
        for (uint32_t axis = 0; axis < s->dims; axis++) {
            scene_displace(s, i, axis, is_still ? 0 : length * unit[axis]);
            scene_move(s, i, axis, -share * scene_displacement(s, i, axis));
        }
    }
}

/* The middle frame is the scene as it was made. In the others, every entity is up to a little over
 * half the margin away from there. */
static scene whole_at_frame(trial *t, int frame)
{
    static const double shares[] = {0.1, 0.49, 0.4999999, 0.5, 0.51};
    scene s = scene_slice(&t->whole, 0, t->whole.count);
    const double length = t->options.margin ? t->options.margin : choose_length(&t->random, &s);
    const double share = shares[random_below(&t->random, LENGTH(shares))];
    if (frame != 1) scene_drift(&s, share * length, t->seed + frame);
    scene_collapse_wide_boxes(&s);
    if (t->options.skip_invalid && one_in(&t->random, 2))
        scene_set(&s, random_below(&t->random, s.count), 0, NAN);
    return s;
}

static scene labelled_part(const trial *t, const scene *whole, int set)
{
    const uint32_t first = set ? t->split : 0, count = set ? whole->count - t->split : t->split;
    scene s = scene_slice(whole, first, count);
    if (t->changes_kind[set]) s = of_other_kind(s);
    if (t->moves[set]) give_displacements(&s, t->seed + first);
    if (t->has_groups) s.groups = scene_labels(&s, 2, t->seed + first);
    if (t->has_masks) s.masks = scene_labels(&s, 8, t->seed + first + 1);
    if (t->has_masks) s.categories = scene_labels(&s, 8, t->seed + first + 2);
    if (t->seed % 3 == 0) scene_give_keys(&s, 1 + (t->seed / 3 + first) % 3, t->seed + first);
    if (t->has_ids) s.ids = zeroed_array(count, sizeof *s.ids);
    for (uint32_t i = 0; s.ids && i < count; i++) s.ids[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return s;
}

static void expect_output(trial *t, finder *f, const scene *s)
{
    npr_request request = t->request;
    if (request.output == NPR_OUTPUT_DEVICE) {
        expect_frame_on_device(f, s, request, &t->previous);
        return;
    }
    if (request.output == NPR_OUTPUT_BUFFER) {
        request.capacity = oracle_count(s);
        request.buffer = zeroed_array(request.capacity, sizeof(npr_pair));
    }
    expect_frame(f, s, request);
    if (request.history) expect_changes(&t->previous, s, &f->result);
    free(request.buffer);
}

static void expect_trial_frame(trial *t, finder *f, int frame)
{
    scene whole = whole_at_frame(t, frame);
    scene s = labelled_part(t, &whole, 0);
    scene other = labelled_part(t, t->keeps_other ? &t->whole : &whole, 1);
    if (t->two_sets) {
        npr_set_options options = t->options;
        options.method = t->other_method;
        options.margin = t->other_margin;
        s.against = &other;
        if (!t->request.against)
            t->request.against = finder_add_set(f, &other, options);
        else if (!t->keeps_other)
            finder_update(f, t->request.against, &other);
    }
    expect_output(t, f, &s);
    scene_free(&whole);
    scene_free(&s);
    scene_free(&other);
}

/* Returns how many frames were within the margin. */
static uint64_t expect_trial(trial t)
{
    finder f = finder_open_on(shared_context(), t.options);
    const bool streams =
        t.request.output == NPR_OUTPUT_COUNT || t.request.output == NPR_OUTPUT_CHUNKS;
    if (!streams && one_in(&t.random, 3))
        expect_status(f.context, npr_history_create(f.context, &t.request.history), NPR_OK);
    uint64_t kept = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_trial_frame(&t, &f, frame);
        kept += f.result.within_margin;
    }
    free(t.previous.items);
    npr_history_destroy(t.request.history);
    npr_set_destroy(t.request.against);
    finder_close(&f);
    scene_free(&t.whole);
    return kept;
}

START_TEST(any_mix_of_options_gives_the_oracles_result)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 5;
    uint64_t kept = 0;
    for (uint64_t seed = first; seed - first < scenes; seed++)
        kept += expect_trial(choose_trial(_i, seed));
    if (scenes >= 50) ck_assert_uint_gt(kept, 0);
}
END_TEST

START_TEST(any_mix_with_sweeps_gives_the_oracles_result)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const uint64_t scenes = 1 + setting("NEARPAIRS_TEST_SCENES", 250) / 50;
    for (uint64_t seed = first; seed - first < scenes; seed++)
        expect_trial(choose_swept_trial(_i, seed));
}
END_TEST

Suite *combinations_suite(void)
{
    Suite *suite = suite_create("combinations");
    add_for_worlds(add_small_group(suite), any_mix_of_options_gives_the_oracles_result,
                   ALL_VARIANTS);
    add_for_tree_worlds(add_swept_group(suite), any_mix_with_sweeps_gives_the_oracles_result,
                        ALL_VARIANTS);
    return suite;
}

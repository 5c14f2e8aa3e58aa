/* Long boxes, on which a grid would test every pair, under NPR_METHOD_AUTO: whether the host sees
 * that coming, or the grid's scan finds it out and leaves the work to a tree. */
#include "neighbourhood_checks.h"
#include "on_device.h"

/* Brute force makes 2,000 tests an entity at this count. */
enum { COUNT = 4000, MOST_TESTS_EACH = 100 };

/* Thin boxes that run from `low` to `high` on each of the axes in `long_axes`, a bit for each. */
static scene long_boxes(variant kind, unsigned long_axes, double low, double high, uint64_t seed)
{
    const float side = long_axes & (long_axes - 1) || dims_of(kind) == 2 ? COUNT : sqrtf(COUNT);
    scene s = scene_block(kind, COUNT, (float[3]){side, side, side}, seed);
    for (uint32_t axis = 0; axis < s.dims; axis++) {
        for (uint32_t i = 0; long_axes >> axis & 1 && i < s.count; i++) {
            scene_set(&s, i, axis, low);
            scene_set(&s, i, s.dims + axis, high);
        }
    }
    return s;
}

static scene columns(uint64_t seed)
{
    return long_boxes(BOXES_3D, 1 << 2, -INFINITY, INFINITY, seed);
}

static void expect_few_tests(const finder *f, const scene *s)
{
    ck_assert_uint_gt(f->result.count, 0);
    ck_assert_msg(f->result.tests < MOST_TESTS_EACH * (uint64_t)COUNT, "%s: %ju tests by method %d",
                  s->name, (uintmax_t)f->result.tests, f->result.method);
}

/* Each is a set's first frame. Frees the scene. */
static void expect_few_tests_from_anywhere(scene s)
{
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    expect_few_tests(&f, &s);
    finder_close(&f);
    if (on_a_device()) {
        f = finder_open();
        expect_frame_on_device(&f, &s, (npr_request){.capacity = 10 * (uint64_t)COUNT}, NULL);
        expect_few_tests(&f, &s);
        finder_close(&f);
    }
    scene_free(&s);
}

START_TEST(columns_and_slabs_of_any_length_take_few_tests)
{
    const double ends[][2] = {{-INFINITY, INFINITY}, {-1e6, 1e6}, {0, INFINITY}, {-1e30, 5}};
    for (unsigned axes = 1; axes < (1U << dims_of(_i)) - 1; axes++) {
        for (size_t k = 0; k < LENGTH(ends); k++)
            expect_few_tests_from_anywhere(long_boxes(_i, axes, ends[k][0], ends[k][1], k));
    }
}
END_TEST

START_TEST(columns_among_cubes_take_few_tests)
{
    scene s = columns(1);
    for (uint32_t i = 0; i < s.count; i += 4) {
        scene_set(&s, i, 2, i % 50);
        scene_set(&s, i, 5, i % 50 + 1);
    }
    expect_few_tests_from_anywhere(s);
}
END_TEST

START_TEST(columns_in_a_periodic_plane_take_few_tests)
{
    scene s = long_boxes(_i, 1 << 1, -INFINITY, INFINITY, 1);
    s.lattice[0][0] = s.dims == 2 ? COUNT : sqrt(COUNT);
    s.lattice[2][2] = s.dims == 2 ? 0 : sqrt(COUNT);
    scene_unwrap(&s, 100, 1);
    expect_few_tests_from_anywhere(s);
}
END_TEST

/* Cubes against columns. The cubes suit a grid by themselves and the columns are given one, so only
 * the scan can find out that the two do not suit each other. */
typedef struct rig {
    finder f;
    scene cubes, columns;
    npr_request request;
} rig;

static void open_rig(rig *r, finder f, double margin)
{
    r->f = f;
    r->cubes = scene_block(BOXES_3D, COUNT, (float[3]){60, 60, 60}, 1);
    r->columns = columns(2);
    r->cubes.against = &r->columns;
    const npr_set_options options = {.method = NPR_METHOD_GRID, .margin = margin};
    r->request = (npr_request){.against = finder_add_set(&f, &r->columns, options)};
}

static void close_rig(rig *r)
{
    npr_set_destroy(r->request.against);
    finder_close(&r->f);
    scene_free(&r->cubes);
    scene_free(&r->columns);
}

START_TEST(every_output_follows_the_fallback)
{
    const npr_request requests[] = {
        {.sorted = true},
        {.sorted = true, .lists = NPR_LISTS_FULL, .shifts = true},
        {.output = NPR_OUTPUT_CHUNKS, .capacity = 500},
    };
    for (size_t k = 0; k < LENGTH(requests); k++) {
        rig r;
        open_rig(&r, finder_open(), 0);
        npr_request request = requests[k];
        request.against = r.request.against;
        expect_frame(&r.f, &r.cubes, request);
        ck_assert(r.f.result.method == NPR_METHOD_TREE && r.f.result.ran_again);
        expect_few_tests(&r.f, &r.cubes);
        const uint64_t set_bytes = r.f.result.set_bytes;
        expect_frame(&r.f, &r.cubes, request);
        ck_assert(r.f.result.method == NPR_METHOD_TREE && !r.f.result.ran_again);
        ck_assert_uint_eq(r.f.result.set_bytes, set_bytes);
        close_rig(&r);
    }
}
END_TEST

/* Each must come once, though the grid's scan begins and gives up. */
START_TEST(chunks_that_do_not_fit_together_follow_the_fallback)
{
    rig r;
    open_rig(&r, finder_with_tuning("window_pairs=500"), 0);
    r.request.output = NPR_OUTPUT_CHUNKS;
    r.request.capacity = 500;
    for (int frame = 0; frame < 2; frame++) expect_frame(&r.f, &r.cubes, r.request);
    ck_assert(r.f.result.method == NPR_METHOD_TREE && r.f.result.ran_again);
    close_rig(&r);
    npr_context_destroy(r.f.context);
}
END_TEST

START_TEST(neighbourhoods_follow_the_fallback)
{
    scene s = columns(2), cubes = scene_block(BOXES_3D, COUNT, (float[3]){60, 60, 60}, 1);
    s.against = &cubes;
    finder f = finder_with_method(NPR_METHOD_GRID);
    neighbour_lists right = oracle_lists(&s);
    npr_request request = _i ? COUNTS : (npr_request){.output = NPR_OUTPUT_NEIGHBOURS};
    request.against = finder_add_set(&f, &cubes, (npr_set_options){0});
    for (int frame = 0; frame < 2; frame++) {
        finder_update(&f, f.set, &s);
        expect_neighbourhoods(&f, &right, request);
        expect_few_tests(&f, &s);
    }
    npr_set_destroy(request.against);
    finder_close(&f);
    neighbour_lists_free(&right);
    scene_free(&s);
    scene_free(&cubes);
}
END_TEST

START_TEST(each_frame_of_a_history_gets_the_method_that_suits_it)
{
    rig r;
    open_rig(&r, finder_open(), 0);
    scene posts = scene_block(BOXES_3D, COUNT, (float[3]){60, 60, 60}, 3);
    expect_status(r.f.context, npr_history_create(r.f.context, &r.request.history), NPR_OK);
    contacts previous = {0};
    for (uint32_t frame = 0; frame < 6; frame++) {
        const bool is_long = frame % 3;
        r.cubes.against = is_long ? &r.columns : &posts;
        finder_update(&r.f, r.request.against, r.cubes.against);
        expect_status(r.f.context, finder_run(&r.f, &r.cubes, r.request), NPR_OK);
        expect_events(&previous, &r.cubes, &r.f.result);
        expect_few_tests(&r.f, &r.cubes);
        ck_assert_int_eq(r.f.result.method, is_long ? NPR_METHOD_TREE : NPR_METHOD_GRID);
    }
    free(previous.items);
    npr_history_destroy(r.request.history);
    scene_free(&posts);
    close_rig(&r);
}
END_TEST

START_TEST(a_set_with_a_margin_takes_the_tree_at_its_next_update)
{
    rig r;
    open_rig(&r, finder_with_margin(0.1), 0.1);
    for (int frame = 0; frame < 3; frame++) {
        expect_frame(&r.f, &r.cubes, r.request);
        if (frame) expect_few_tests(&r.f, &r.cubes);
    }
    close_rig(&r);
}
END_TEST

START_TEST(without_memory_for_a_tree_the_grid_goes_on)
{
    rig r;
    open_rig(&r, finder_with_method(NPR_METHOD_GRID), 0);
    r.request.output = NPR_OUTPUT_COUNT;
    expect_status(r.f.context, finder_run(&r.f, &r.cubes, r.request), NPR_OK);
    const npr_result by_grid = r.f.result;
    close_rig(&r);

    open_rig(&r, finder_with_limit(bytes_held(&by_grid) + 10000, (npr_set_options){0}), 0);
    r.request.output = NPR_OUTPUT_COUNT;
    expect_status(r.f.context, finder_run(&r.f, &r.cubes, r.request), NPR_OK);
    ck_assert(r.f.result.method == NPR_METHOD_GRID && r.f.result.count == by_grid.count);
    close_rig(&r);
    npr_context_destroy(r.f.context);
}
END_TEST

/* Rods along x, far apart in z, meet rods along z: a sweep on z parts none of those. */
START_TEST(a_second_set_does_not_search_a_sweep)
{
    scene rods = long_boxes(BOXES_3D, 1 << 0, -1e6, 1e6, 1), others = columns(2);
    for (uint32_t i = 0; i < COUNT; i++) scene_move(&rods, i, 2, i);
    for (uint32_t i = 0; i < COUNT; i++) scene_move(&others, i, 1, i % 100 ? 1000 : 0);
    finder f = finder_open();
    expect_frame(&f, &rods, ANY_ORDER);
    ck_assert_int_eq(f.result.method, NPR_METHOD_SWEEP);
    rods.against = &others;
    npr_set *against = finder_add_set(&f, &others, (npr_set_options){.method = NPR_METHOD_GRID});
    expect_frame(&f, &rods, (npr_request){.against = against});
    expect_few_tests(&f, &rods);
    npr_set_destroy(against);
    finder_close(&f);
    scene_free(&rods);
    scene_free(&others);
}
END_TEST

/* The queue is held up during each update and submit, so a wait in them would never end. */
START_TEST(room_reserved_on_the_device_is_filled_by_one_submit)
{
    finder f = finder_open();
    const npr_request request = {
        .size = sizeof request, .output = NPR_OUTPUT_DEVICE, .capacity = 10 * (uint64_t)COUNT};
    for (uint32_t frame = 0; frame < 16; frame++) {
        const bool is_long = frame < 2 || frame >= 14;
        scene s = is_long ? columns(frame) : scene_cloud(BOXES_3D, COUNT, 1);
        npr_shapes shapes;
        void *rows = upload(f.context, &s, &shapes);
        device()->hold(f.context);
        expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
        expect_status(f.context, npr_search_submit(f.search, f.set, &request), NPR_OK);
        device()->let_go();
        expect_output_on_device(&f, &s, request, NULL);
        f.result.size = sizeof f.result;
        expect_status(f.context, finder_wait(&f), NPR_OK);
        ck_assert(!f.result.ran_again);
        /* After many frames of cubes no tree is ready, so one frame of columns is slow. */
        ck_assert_int_eq(f.result.method,
                         is_long && frame != 14 ? NPR_METHOD_TREE : NPR_METHOD_GRID);
        device()->release(f.context, rows);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

/* In so large a cell the grid's keys repeat, and each hit near a face needs a second look. */
START_TEST(a_dense_cluster_on_the_corner_of_a_large_cell_goes_to_the_tree)
{
    scene s = scene_block(_i, 2 * COUNT, (float[3]){1000, 1000, 1000}, 1);
    scene cluster = scene_block(_i, COUNT * 3 / 2, (float[3]){0.2f, 0.2f, 0.2f}, 1);
    scene_translate(&cluster, (double[3]){500, 500, 500});
    for (uint32_t i = 0; i < cluster.count; i++) scene_copy_row(&s, i, &cluster, i);
    scene_set_period(&s, 1000);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_COUNT}), NPR_OK);
    ck_assert_int_eq(f.result.method, NPR_METHOD_TREE);
    ck_assert_uint_ge(f.result.count, all_pairs_among(cluster.count));
    finder_close(&f);
    scene_free(&s);
    scene_free(&cluster);
}
END_TEST

Suite *fallback_suite(void)
{
    Suite *suite = suite_create("fallback");
    TCase *medium = add_group(suite, "medium");
    add_for_variants(medium, columns_and_slabs_of_any_length_take_few_tests,
                     (tree_worlds() & BOX_VARIANTS) | ONLY(BOXES_3D));
    add_for_variants(medium, columns_in_a_periodic_plane_take_few_tests,
                     tree_worlds() >> PERIODIC & BOX_VARIANTS);
    add_for_variants(medium, a_dense_cluster_on_the_corner_of_a_large_cell_goes_to_the_tree,
                     tree_worlds() >> PERIODIC);
    tcase_add_test(medium, columns_among_cubes_take_few_tests);
    tcase_add_test(medium, every_output_follows_the_fallback);
    tcase_add_test(medium, chunks_that_do_not_fit_together_follow_the_fallback);
    tcase_add_test(medium, each_frame_of_a_history_gets_the_method_that_suits_it);
    tcase_add_test(medium, a_set_with_a_margin_takes_the_tree_at_its_next_update);
    tcase_add_test(medium, without_memory_for_a_tree_the_grid_goes_on);
    tcase_add_test(medium, on_a_device() ? room_reserved_on_the_device_is_filled_by_one_submit
                                         : a_second_set_does_not_search_a_sweep);
    tcase_add_loop_test(add_neighbourhood_group(suite), neighbourhoods_follow_the_fallback, 0, 2);
    return suite;
}

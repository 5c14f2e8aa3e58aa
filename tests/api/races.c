/* A few scenes that reach every kernel and span several work-groups, yet are small enough for
 * Oclgrind, which finds the races and stray accesses that give right answers elsewhere. */
#include "image_checks.h"
#include "neighbourhood_checks.h"

/* A context of its own: Oclgrind calls a buffer uninitialised if it replaces a smaller one. */
static void expect_with(npr_set_options options, scene s, npr_request request)
{
    npr_context *context = open_context(context_options());
    finder f = finder_open_on(context, options);
    expect_frame(&f, &s, request);
    finder_close(&f);
    npr_context_destroy(context);
    scene_free(&s);
}

START_TEST(a_cloud_is_sorted)
{
    expect_with((npr_set_options){0}, scene_cloud(SPHERES_3D, 270, 1), SORTED);
}
END_TEST

START_TEST(a_cell_is_crowded)
{
    scene s = scene_block(SPHERES_3D, 99, (float[3]){0.3f, 0.3f, 0.3f}, 1);
    expect_with((npr_set_options){0}, s, ANY_ORDER);
}
END_TEST

START_TEST(a_giant_and_an_invalid_box_are_among_small_ones)
{
    scene s = scene_cloud(BOXES_2D, 310, 1);
    scene_resize(&s, 100, 1000);
    scene_resize(&s, 200, 4);
    scene_row(&s, 300)[0] = NAN;
    expect_with((npr_set_options){.skip_invalid = true}, s, ANY_ORDER);
}
END_TEST

/* Its lists are long enough for the scan to write them. */
START_TEST(a_crowd_with_a_giant_has_full_lists)
{
    scene s = scene_block(SPHERES_3D, 70, (float[3]){1, 1, 1}, 1);
    scene_resize(&s, 30, 20);
    expect_with((npr_set_options){0}, s, (npr_request){.lists = NPR_LISTS_FULL, .capacity = 2500});
}
END_TEST

START_TEST(brute_force_spans_two_groups)
{
    npr_set_options options = {.method = NPR_METHOD_BRUTE};
    expect_with(options, scene_cloud(SPHERES_3D, 67, 1), ANY_ORDER);
}
END_TEST

START_TEST(two_filtered_sets_have_a_history)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    scene walls = scene_cloud(SPHERES_2D, 40, 2);
    scene_give_keys(&walls, 3, 1);
    npr_request request = {.against = finder_add_set(&f, &walls, (npr_set_options){0}),
                           .capacity = 400};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    for (uint32_t frame = 0; frame < 2; frame++) {
        scene s = scene_at_frame(SPHERES_2D, frame ? 60 : 80, frame, true);
        s.masks = scene_labels(&s, 8, 1);
        scene_give_keys(&s, 1, frame);
        s.against = &walls;
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        expect_events(&previous, &s, &f.result);
        scene_free(&s);
    }
    free(previous.items);
    npr_context_destroy(f.context);
    scene_free(&walls);
}
END_TEST

/* One frame starts the margin, and the next stays within it and makes lists. */
START_TEST(a_periodic_float64_cloud_has_a_margin_and_sorted_full_lists)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){.margin = 0.05});
    scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 70, 1);
    s.groups = scene_labels(&s, 1, 1); /* A margin also watches the filters, */
    scene_give_keys(&s, 1, 1);         /* and the keys. */
    npr_request request = everything_about(&s);
    request.capacity = 100;
    expect_frame(&f, &s, (npr_request){.capacity = request.capacity, .distances = true});
    scene_drift(&s, 0.02, 1);
    expect_frame(&f, &s, request);
    ck_assert(f.result.within_margin && !f.result.ran_again);
    ck_assert_uint_gt(f.result.count, 32); /* Its entries fill more than one group. */
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

/* The set's own tree finds its pairs, and answers a batch of each kind. */
START_TEST(a_tree_finds_pairs_and_answers_queries)
{
    npr_context *context = open_context(context_options());
    finder f = finder_open_on(context, (npr_set_options){.method = NPR_METHOD_TREE});
    scene s = scene_cloud(SPHERES_3D, 70, 1);
    expect_frame(&f, &s, (npr_request){.capacity = 400});
    for (int kind = LAST_KIND; kind >= FIRST_KIND; kind--) {
        batch b = plain_batch(&s, kind, 3, 1);
        npr_request request = all_about(&b);
        request.capacity = 400;
        ck_assert_uint_gt(expect_batch(&f, &s, &b, request), 0);
        batch_free(&b);
    }
    npr_context_destroy(context);
    scene_free(&s);
}
END_TEST

/* Some lists are longer than a work-item collects at once. */
START_TEST(a_crowd_has_a_histogram_and_its_nearest)
{
    finder f = finder_open_on(open_context(context_options()),
                              (npr_set_options){.method = NPR_METHOD_GRID});
    scene s = scene_cloud(SPHERES_3D, 66, 1);
    scene_resize(&s, 30, 20);
    neighbour_lists right = oracle_lists(&s);
    npr_request two_nearest = nearest(2);
    two_nearest.capacity = 200;
    finder_update(&f, f.set, &s);
    expect_neighbourhoods(&f, &right, two_nearest);
    expect_neighbourhoods(&f, &right, histogram_of((double[]){0, 0.5, 0.6, 3}, 3));
    npr_context_destroy(f.context);
    neighbour_lists_free(&right);
    scene_free(&s);
}
END_TEST

/* The second frame only checks the displacements, by row. */
START_TEST(a_verlet_list_is_oriented_and_kept)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){.margin = 0.05});
    scene s = scene_cloud(SPHERES_3D, 150, 1);
    s.ids = zeroed_array(s.count, sizeof *s.ids);
    for (uint32_t i = 0; i < s.count; i++) s.ids[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    for (int frame = 0; frame < 2; frame++) {
        const npr_request request = {.candidates = true, .oriented_by_id = true, .capacity = 2000};
        expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        ck_assert(f.result.count > 0 && f.result.rebuilt == (frame == 0));
    }
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

/* One frame starts the margin, and the next stays within it. */
START_TEST(a_batch_of_mixtures_has_a_graph_of_all_images)
{
    const npr_set_options options = {.method = NPR_METHOD_GRID, .margin = 0.05};
    finder f = finder_open_on(open_context(context_options()), options);
    scene s = scene_batch(SPHERES_3D, 22, 3);
    s.images = NPR_IMAGES_ALL;
    scene_give_types(&s, 2, (double[]){2.5, 3, 3, 0});
    npr_request request = graph_of(&s);
    request.capacity = 400;
    for (int frame = 0; frame < 2; frame++) {
        expect_images(&f, &s, request);
        ck_assert_int_eq(f.result.within_margin, frame);
        scene_drift(&s, 0.02, 1);
    }
    ck_assert_uint_gt(f.result.count, 32); /* Its entries fill more than one group. */
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

/* Both sets move, and then one stands still with a margin. */
START_TEST(boxes_sweep_through_boxes)
{
    scene s = scene_cloud(BOXES_2D, 30, 1), level = scene_cloud(BOXES_2D, 30, 2);
    s.against = &level;
    for (uint32_t i = 0; i < s.count; i += 3) scene_displace(&s, i, i % 2, 2);
    scene_displace(&level, 5, 0, -3);
    npr_context *context = open_context(context_options());
    for (int has_margin = 0; has_margin < 2; has_margin++) {
        finder f = finder_open_on(context, (npr_set_options){.method = NPR_METHOD_TREE});
        const npr_set_options options = {.method = NPR_METHOD_TREE, .margin = 0.1 * has_margin};
        npr_set *against = finder_add_set(&f, &level, options);
        expect_frame(&f, &s, (npr_request){.against = against, .capacity = 200, .times = true});
        free(level.displacements);
        level.displacements = NULL;
    }
    npr_context_destroy(context);
    scene_free(&s);
    scene_free(&level);
}
END_TEST

Suite *races_suite(void)
{
    Suite *suite = suite_create("races");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, a_cloud_is_sorted);
    tcase_add_test(small, a_cell_is_crowded);
    tcase_add_test(small, a_giant_and_an_invalid_box_are_among_small_ones);
    tcase_add_test(small, a_crowd_with_a_giant_has_full_lists);
    tcase_add_test(small, brute_force_spans_two_groups);
    TCase *simulation = add_group(suite, "simulation"), *tree = add_group(suite, "tree");
    if (on_gpu_profile()) {
        tcase_set_tags(simulation, "simulation medium");
        tcase_set_tags(tree, "tree medium");
    }
    tcase_add_test(tree, a_tree_finds_pairs_and_answers_queries);
    tcase_add_test(simulation, a_verlet_list_is_oriented_and_kept);
    tcase_add_test(simulation, a_periodic_float64_cloud_has_a_margin_and_sorted_full_lists);
    tcase_add_test(add_group(suite, "history"), two_filtered_sets_have_a_history);
    TCase *neighbourhoods = add_group(suite, "neighbourhoods");
    if (on_opencl()) tcase_set_tags(neighbourhoods, "neighbourhoods slow");
    tcase_add_test(neighbourhoods, a_crowd_has_a_histogram_and_its_nearest);
    TCase *images = add_group(suite, "images");
    if (on_opencl()) tcase_set_tags(images, "images slow");
    tcase_add_test(images, a_batch_of_mixtures_has_a_graph_of_all_images);
    TCase *sweeps = add_group(suite, "sweeps");
    if (on_a_device()) tcase_set_tags(sweeps, "sweeps slow");
    tcase_add_test(sweeps, boxes_sweep_through_boxes);
    return suite;
}

/* What is refused with all images, and what is refused without them. */
#include "image_checks.h"

START_TEST(the_refusal_of_half_a_cell_names_all_images)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    s.images = NPR_IMAGES_NEAREST;
    finder f = finder_open();
    expect_invalid(&f, &s, 0, NPR_INVALID_REACH);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "NPR_IMAGES_ALL"));
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* Under the memory limit, a library that made the images first would fail in another way. */
START_TEST(too_many_images_are_refused_before_any_is_made)
{
    finder f = finder_with_limit(4 << 20, (npr_set_options){.skip_invalid = true});
    const double radii[] = {200, 1e6, 0x1p62};
    for (size_t k = 0; k < LENGTH(radii); k++) {
        scene s = scene_copper(SPHERES_3D, 1, 5);
        scene_resize(&s, 2, radii[k]);
        expect_invalid(&f, &s, 2, NPR_INVALID_REACH);
        ck_assert_ptr_nonnull(strstr(npr_message(f.context), "images"));
        ck_assert_uint_eq(f.result.tests, 0);
        scene_free(&s);
    }
    npr_context_destroy(f.context);
}
END_TEST

START_TEST(an_invalid_entity_is_named_by_its_own_row)
{
    const struct {
        size_t column;
        double value;
        npr_invalid_reason reason;
    } faults[] = {{1, NAN, NPR_INVALID_NAN},
                  {0, INFINITY, NPR_INVALID_CENTRE},
                  {2, 1e7, NPR_INVALID_CENTRE},
                  {3, -1, NPR_INVALID_RADIUS},
                  {3, INFINITY, NPR_INVALID_RADIUS}};
    finder f = finder_open();
    finder skipping = finder_open_on(f.context, (npr_set_options){.skip_invalid = true});
    for (size_t k = 0; k < LENGTH(faults); k++) {
        scene s = scene_copper(SPHERES_3D, 1, 5), sound = scene_copper(SPHERES_3D, 1, 5);
        for (uint32_t i = 2; i < 4; i++) scene_set(&s, i, faults[k].column, faults[k].value);
        expect_invalid(&f, &s, 2, faults[k].reason);
        expect_images(&skipping, &s, graph_of(&s));
        ck_assert_uint_eq(skipping.result.skipped, 2);

        const npr_request two = {.against = finder_add_set(&f, &s, (npr_set_options){0})};
        expect_status(f.context, finder_run(&f, &sound, two), NPR_ERROR_ENTITY);
        ck_assert(f.result.invalid_is_against && f.result.invalid_index == 2);
        npr_set_destroy(two.against);
        scene_free(&s);
        scene_free(&sound);
    }
    finder_close(&f);
    finder_close(&skipping);
}
END_TEST

static void expect_refusal(finder *f, const scene *s, npr_request request, const char *words)
{
    expect_error(f->context, finder_run(f, s, request), NPR_ERROR_ARGUMENT, words);
}

static void expect_refusal_with_images(finder *f, const scene *s, npr_request request,
                                       const char *words)
{
    expect_refusal(f, s, request, words);
    ck_assert_msg(strstr(npr_message(f->context), "NPR_IMAGES_ALL"), "%s", npr_message(f->context));
}

START_TEST(a_history_candidates_and_other_queries_are_refused)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    finder f = finder_with_margin(0.1);
    npr_history *history = NULL;
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    expect_refusal_with_images(&f, &s, (npr_request){.history = history}, "history");
    expect_refusal_with_images(&f, &s, (npr_request){.candidates = true}, "candidates");
    for (int kind = NPR_QUERY_BOX; kind <= LAST_KIND; kind++) {
        batch b = plain_batch(&s, kind, 2, 1);
        packed_batch packed = batch_pack(&b, &s);
        expect_refusal_with_images(&f, &s, (npr_request){.queries = &packed.queries}, "quer");
        packed_batch_free(&packed);
        batch_free(&b);
    }
    expect_images(&f, &s, graph_of(&s));
    npr_history_destroy(history);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_query_that_is_invalid_or_reaches_too_far_is_named)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    finder f = finder_open_on(shared_context(), (npr_set_options){.skip_invalid = true});
    const float limits[] = {NAN, -1, 1000, INFINITY};
    for (size_t k = 0; k < LENGTH(limits); k++) {
        const npr_queries queries = {.size = sizeof queries,
                                     .kind = NPR_QUERY_SPHERE,
                                     .count = 2,
                                     .points = {{.data = (float[6]){0}}},
                                     .limits = {.data = (float[]){1, limits[k]}}};
        expect_refusal(&f, &s, (npr_request){.queries = &queries}, "query 1 ");
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(edits_single_queries_and_the_order_are_refused)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    const npr_entity entity = {.size = sizeof entity, .radius = 0.1};
    const npr_query point = {.size = sizeof point, .kind = NPR_QUERY_NEAREST, .k = 1};
    const char *words = "NPR_IMAGES_ALL";
    uint32_t row, order[4];
    uint64_t count;
    expect_error(f.context, npr_set_insert(f.set, &entity, &row), NPR_ERROR_ARGUMENT, words);
    expect_error(f.context, npr_set_move(f.set, 0, &entity), NPR_ERROR_ARGUMENT, words);
    expect_error(f.context, npr_set_remove(f.set, 0), NPR_ERROR_ARGUMENT, words);
    expect_error(f.context, npr_set_query(f.set, &point, NULL, 0, &count), NPR_ERROR_ARGUMENT,
                 words);
    expect_error(f.context, npr_set_order(f.set, order), NPR_ERROR_ARGUMENT, words);
    ck_assert_uint_eq(npr_set_rows(f.set), s.count);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(graphs_are_of_spheres_with_all_images_in_one_piece)
{
    scene s = scene_copper(SPHERES_3D, 1, 5), boxes = scene_copper(BOXES_3D, 1, 5);
    scene cloud = scene_cloud(SPHERES_3D, 5, 1);
    finder f = finder_open();
    npr_request request = {.vectors = _i, .edge_index = !_i};
    const char *name = _i ? "vectors" : "edge_index";
    expect_refusal_with_images(&f, &cloud, request, name);
    if (!on_a_device() && request.vectors) expect_refusal(&f, &boxes, request, name);
    request.output = NPR_OUTPUT_COUNT;
    expect_refusal(&f, &s, request, "NPR_OUTPUT_COUNT");
    request.output = NPR_OUTPUT_CHUNKS;
    request.on_chunk = ignore_chunk;
    expect_refusal(&f, &s, request, name);
    finder_close(&f);
    scene_free(&s);
    scene_free(&boxes);
    scene_free(&cloud);
}
END_TEST

START_TEST(two_sets_must_share_their_images_cells_and_cutoffs)
{
    const char *const words[] = {"images", "periods", "cutoffs"};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(words); k++) {
        scene s = scene_batch(SPHERES_3D, 2, 3);
        s.images = NPR_IMAGES_ALL;
        scene_give_types(&s, 1, (double[]){1});
        scene second = scene_split(&s, 2);
        if (k == 0) second.images = NPR_IMAGES_NEAREST;
        if (k == 1) second.lattices[1][2][2] += 1;
        if (k == 2) second.cutoffs[0] = 1.5;
        const npr_request two = {.against = finder_add_set(&f, &second, (npr_set_options){0})};
        expect_refusal(&f, &s, two, words[k]);
        npr_set_destroy(two.against);
        scene_free(&s);
        scene_free(&second);
    }
    finder_close(&f);
}
END_TEST

START_TEST(an_unknown_choice_of_images_is_refused)
{
    scene s = scene_copper(SPHERES_3D, 1, 5);
    s.images = NPR_IMAGES_ALL + 1;
    finder f = finder_open();
    expect_refusal(&f, &s, ANY_ORDER, "npr_images");
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *image_arguments_suite(void)
{
    Suite *suite = suite_create("image_arguments");
    TCase *group = add_image_group(suite);
    if (!on_a_device()) {
        tcase_add_test(group, the_refusal_of_half_a_cell_names_all_images);
        tcase_add_test(group, edits_single_queries_and_the_order_are_refused);
    }
    tcase_add_test(group, too_many_images_are_refused_before_any_is_made);
    tcase_add_test(group, an_invalid_entity_is_named_by_its_own_row);
    tcase_add_test(group, a_history_candidates_and_other_queries_are_refused);
    tcase_add_loop_test(group, graphs_are_of_spheres_with_all_images_in_one_piece, 0, 2);
    tcase_add_test(group, two_sets_must_share_their_images_cells_and_cutoffs);
    tcase_add_test(group, a_query_that_is_invalid_or_reaches_too_far_is_named);
    tcase_add_test(group, an_unknown_choice_of_images_is_refused);
    return suite;
}

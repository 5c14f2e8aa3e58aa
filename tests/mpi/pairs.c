/* However the entities are divided, the ranks report the oracle's pairs, each once. */
#include "ranks.h"

static void expect_every_way(scene *whole)
{
    for (division how = 0; how < DIVISIONS; how++) expect_division(whole, how, false);
    expect_division(whole, BY_TWO_RANKS, true);
    scene_free(whole);
}

START_TEST(clouds_in_every_world)
{
    scene whole = scene_in_world(_i, 600, 1);
    ck_assert_uint_gt(oracle_count(&whole), 100);
    expect_every_way(&whole);
}
END_TEST

START_TEST(every_shape_of_cell)
{
    for (variant kind = 0; kind < 2; kind++) {
        scene whole = scene_periodic(kind, cells[_i], 600, 2);
        expect_every_way(&whole);
    }
}
END_TEST

/* Most entities are within ulps of touching, so a halo that is too thin by a rounding loses one. */
START_TEST(extreme_scenes_in_every_world)
{
    const uint64_t first = setting("NEARPAIRS_TEST_SEED", 1000);
    const variant kind = variant_of(_i);
    for (uint64_t seed = first; seed - first < setting("NEARPAIRS_TEST_SCENES", 40); seed++) {
        const npr_reach reach = has_boxes(kind) || seed % 3 ? NPR_REACH_SUM : NPR_REACH_MAX;
        scene whole = _i < PERIODIC ? scene_extreme_with_reach(kind, reach, seed)
                                    : scene_extreme_periodic(kind, reach, seed);
        expect_division(&whole, seed % 2 ? BY_SLABS : BY_TURNS, seed % 4 == 0);
        scene_free(&whole);
    }
}
END_TEST

START_TEST(mixed_sizes_giants_and_outliers)
{
    scene whole = scene_cloud(_i, 2000, 3);
    rng random = {4};
    for (uint32_t row = 0; row < whole.count; row += 7)
        scene_resize(&whole, row, pow(10, random_real(&random, -3, 0.3)));
    for (uint32_t row = 1; row < 4; row++) scene_resize(&whole, row, pow(10, row));
    for (uint32_t row = 4; row < 7; row++) scene_move(&whole, row, 1, -1e19);
    if (whole.boxes) {
        scene_set(&whole, 8, 0, -INFINITY);
        scene_set(&whole, 8, whole.dims, INFINITY);
    }
    expect_every_way(&whole);
}
END_TEST

START_TEST(piles_and_scenes_smaller_than_the_ranks)
{
    scene whole = scene_pile(SPHERES_3D, (uint32_t[]){0, 1, 2, 5, 200}[_i]);
    expect_every_way(&whole);
}
END_TEST

START_TEST(filters)
{
    scene whole = scene_in_world(_i * 5, 600, 5);
    if (_i != 0) whole.categories = scene_labels(&whole, 8, 1);
    if (_i != 1) whole.masks = scene_labels(&whole, 8, 2);
    if (_i != 2) whole.groups = scene_labels(&whole, 2, 3);
    if (_i != 0) scene_give_keys(&whole, _i, 4);
    expect_every_way(&whole);
}
END_TEST

START_TEST(a_rank_without_filters_has_the_defaults)
{
    scene whole = scene_cloud(SPHERES_3D, 1000, 6);
    whole.groups = zeroed_array(whole.count, sizeof *whole.groups);
    scene own = share_of(&whole, BY_TURNS);
    for (uint32_t k = 0; rank > 0 && k < own.count; k++)
        whole.groups[~own.ids[k] >> 31] = own.groups[k] = k % 2;
    MPI_Allreduce(MPI_IN_PLACE, whole.groups, (int)whole.count, MPI_UINT32_T, MPI_MAX,
                  MPI_COMM_WORLD);
    npr_shapes shapes = scene_shapes(&own);
    if (rank == 0) shapes.groups = (npr_view){0};
    expect_search(context, &whole, &shapes);
    scene_free(&own);
    scene_free(&whole);
}
END_TEST

/* Entity k of a rank is at (2 * rank + k, 0), so each touches the next. */
START_TEST(without_ids_entities_are_numbered_in_the_order_of_the_ranks)
{
    const double x[] = {2 * rank, 2 * rank + 1}, y[] = {0, 0}, radius = 0.5;
    const npr_shapes shapes = {.size = sizeof shapes,
                               .count = 2,
                               .dims = 2,
                               .type = NPR_FLOAT64,
                               .centres = {{.data = x}, {.data = y}},
                               .radii = {.data = &radius},
                               .one_radius = true};
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &result));
    uint64_t seen = 0;
    for (uint64_t k = 0; k < result.count; k++) {
        ck_assert_uint_eq(result.pairs[k].b, result.pairs[k].a + 1);
        ck_assert(result.pairs[k].a / 2 == (uint64_t)rank ||
                  result.pairs[k].b / 2 == (uint64_t)rank);
        seen += UINT64_C(1) << result.pairs[k].a;
    }
    ck_assert_uint_eq(over_ranks(seen, MPI_SUM), (UINT64_C(1) << (2 * ranks - 1)) - 1);
}
END_TEST

typedef struct collection {
    npr_contact *pairs;
    uint64_t count;
} collection;

static bool collect(void *user, const npr_contact *pairs, uint64_t count)
{
    collection *all = user;
    all->pairs = resized_array(all->pairs, all->count + count, sizeof *pairs);
    memcpy(all->pairs + all->count, pairs, count * sizeof *pairs);
    all->count += count;
    return true;
}

START_TEST(counts_and_chunks)
{
    scene whole = scene_cloud(BOXES_3D, 8000, 7);
    scene own = share_of(&whole, BY_TURNS);
    const npr_shapes shapes = scene_shapes(&own);
    collection all = {0};
    const npr_mpi_request chunks = {sizeof chunks, NPR_OUTPUT_CHUNKS, collect, &all};
    const npr_mpi_request counting = {.size = sizeof counting, .output = NPR_OUTPUT_COUNT};
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, &chunks, &result));
    expect_oracles_pairs(&whole, all.pairs, all.count);
    ck_assert_uint_eq(result.count, all.count);
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, &counting, &result));
    ck_assert_uint_eq(result.count, all.count);
    ck_assert_ptr_null(result.pairs);
    free(all.pairs);
    scene_free(&own);
    scene_free(&whole);
}
END_TEST

static bool count_on_the_main_thread(void *user, const npr_contact *pairs, uint64_t count)
{
    (void)pairs;
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    *(uint64_t *)user += is_main ? count : 0;
    return true;
}

/* Large enough for the library to start its threads. */
START_TEST(threads_find_as_many_pairs_and_leave_callbacks_to_the_caller)
{
    const npr_context_options options = {
        .size = sizeof options, .backend = NPR_BACKEND_CPU, .threads = 3};
    npr_mpi_context *threaded = open_ranks(&options, NULL);
    npr_device_info one = {.size = sizeof one}, three = one;
    expect_ok(context, npr_mpi_context_describe(context, &one));
    expect_ok(threaded, npr_mpi_context_describe(threaded, &three));
    ck_assert(one.compute_units == 1 && three.compute_units == 3);

    scene own = scene_block(SPHERES_3D, 60000, (float[]){50, 50, 50}, (uint64_t)rank);
    scene_translate(&own, (double[]){50 * rank, 0, 0});
    const npr_shapes shapes = scene_shapes(&own);
    uint64_t count = 0;
    const npr_mpi_request chunks = {sizeof chunks, NPR_OUTPUT_CHUNKS, count_on_the_main_thread,
                                    &count};
    npr_mpi_result expected = {.size = sizeof expected}, result = expected;
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &expected));
    expect_ok(threaded, npr_mpi_find_pairs(threaded, &shapes, &chunks, &result));
    ck_assert_uint_gt(expected.count, 1000);
    ck_assert_uint_eq(count, expected.count);
    scene_free(&own);
    npr_mpi_context_destroy(threaded);
}
END_TEST

START_TEST(frames_with_a_margin_and_invalid_entities_skipped)
{
    const npr_set_options options = {.size = sizeof options, .skip_invalid = true, .margin = 0.2};
    npr_mpi_context *lenient = open_ranks(NULL, &options);
    scene whole = scene_in_world(_i * 3, 500, 8);
    for (uint32_t row = 0; row < whole.width; row++) scene_set(&whole, row, row, NAN);
    scene_set(&whole, 9, whole.dims, -1e30);
    for (int frame = 0; frame < 3; frame++) {
        scene own = share_of(&whole, BY_SLABS);
        const npr_shapes shapes = scene_shapes(&own);
        const npr_mpi_result result = expect_search(lenient, &whole, &shapes);
        ck_assert_uint_eq(over_ranks(result.skipped, MPI_SUM), whole.width + 1);
        scene_free(&own);
        scene_drift(&whole, 0.02, 9);
    }
    scene_free(&whole);
    npr_mpi_context_destroy(lenient);
}
END_TEST

START_TEST(separate_communicators_have_separate_scenes)
{
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    const npr_context_options c_path = {.size = sizeof c_path, .backend = NPR_BACKEND_CPU};
    npr_mpi_context *on_half = NULL;
    ck_assert_int_eq(npr_mpi_context_create(half, &c_path, NULL, &on_half), NPR_OK);
    MPI_Comm_free(&half);
    scene pile = scene_pile(SPHERES_3D, 10);
    const npr_shapes shapes = scene_shapes(&pile);
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(on_half, npr_mpi_find_pairs(on_half, &shapes, NULL, &result));
    ck_assert_uint_eq(result.total, all_pairs_among(10 * ((ranks + 1 - rank % 2) / 2)));
    scene_free(&pile);
    npr_mpi_context_destroy(on_half);
}
END_TEST

Suite *pairs_suite(void)
{
    Suite *suite = suite_create("pairs");
    TCase *group = add_ranks_group(suite, "small");
    tcase_add_loop_test(group, clouds_in_every_world, 0, 2 * PERIODIC);
    tcase_add_loop_test(group, every_shape_of_cell, 0, CELL_COUNT);
    tcase_add_loop_test(group, extreme_scenes_in_every_world, 0, 2 * PERIODIC);
    tcase_add_loop_test(group, mixed_sizes_giants_and_outliers, 0, PERIODIC);
    tcase_add_loop_test(group, piles_and_scenes_smaller_than_the_ranks, 0, 5);
    tcase_add_loop_test(group, filters, 0, 4);
    tcase_add_test(group, a_rank_without_filters_has_the_defaults);
    tcase_add_test(group, without_ids_entities_are_numbered_in_the_order_of_the_ranks);
    tcase_add_test(group, counts_and_chunks);
    tcase_add_test(group, threads_find_as_many_pairs_and_leave_callbacks_to_the_caller);
    tcase_add_loop_test(group, frames_with_a_margin_and_invalid_entities_skipped, 0, 6);
    tcase_add_test(group, separate_communicators_have_separate_scenes);
    return suite;
}

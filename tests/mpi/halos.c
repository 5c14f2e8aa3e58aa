/* How much travels, and to whom. */
#include "ranks.h"

enum { COUNT = 24000, LENGTH = 400 };

/* Along x. Its spheres are of one size, and reach 1. */
static scene long_bar(void)
{
    scene bar = scene_block(SPHERES_3D, COUNT, (float[]){LENGTH, 8, 8}, 1);
    for (uint32_t row = 0; row < COUNT; row++) scene_resize(&bar, row, 0.5);
    return bar;
}

/* A layer one reach thick crosses each face, and only one way. */
static void expect_thin_halo(const npr_mpi_result *result, int faces)
{
    const uint64_t sent = over_ranks(result->halo_sent, MPI_SUM);
    ck_assert_uint_eq(sent, over_ranks(result->halo_received, MPI_SUM));
    ck_assert_uint_ge(sent, (uint64_t)faces * COUNT / LENGTH / 2);
    ck_assert_uint_le(sent, (uint64_t)faces * COUNT / LENGTH * 3 / 2);
    ck_assert_uint_ge(result->bytes_sent, result->halo_sent * 24);
}

START_TEST(slabs_send_one_layer_to_their_neighbours)
{
    scene whole = long_bar();
    const npr_mpi_result result = expect_division(&whole, BY_SLABS, false);
    expect_thin_halo(&result, ranks - 1);
    ck_assert_uint_eq(result.partners, (rank > 0) + (rank < ranks - 1));
    scene_free(&whole);
}
END_TEST

START_TEST(a_period_adds_one_face)
{
    scene whole = long_bar();
    whole.lattice[0][0] = LENGTH;
    scene own = share_of(&whole, BY_SLABS);
    scene_unwrap(&own, 5, 2);
    const npr_shapes shapes = scene_shapes(&own);
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &result));
    expect_thin_halo(&result, ranks > 1 ? ranks : 0);
    ck_assert_uint_eq(result.partners, ranks > 2 ? 2 : ranks - 1);
    scene_free(&own);
    scene_free(&whole);
}
END_TEST

START_TEST(a_giant_travels_and_an_outlier_does_not)
{
    scene whole = long_bar();
    scene_resize(&whole, 0, 1000);
    scene_move(&whole, 1, 1, -1e19);
    const npr_mpi_result result = expect_division(&whole, BY_SLABS, false);
    expect_thin_halo(&result, ranks - 1);
    ck_assert_uint_eq(over_ranks(result.partners, MPI_MAX), ranks - 1);
    scene_free(&whole);
}
END_TEST

START_TEST(a_partition_makes_regions_despite_outliers_and_distant_clusters)
{
    scene whole = scene_cloud(SPHERES_2D_FLOAT64, COUNT, 3);
    for (uint32_t row = 0; row < COUNT; row++) scene_move(&whole, row, 0, row % 5 * 1e12);
    scene_move(&whole, 1, 1, -1e300);
    const npr_mpi_result result = expect_division(&whole, BY_TURNS, true);
    ck_assert_uint_le(over_ranks(result.halo_received, MPI_MAX), COUNT / ranks / 8);
    scene_free(&whole);
}
END_TEST

/* Four fifths of the spheres are in a cube that is fifty times narrower than the rest. */
static scene droplet_in_vapour(uint32_t count, uint64_t seed)
{
    scene cloud = scene_block(SPHERES_3D, count, (float[]){10000, 10000, 10000}, seed);
    for (uint32_t row = 0; row < count; row++) {
        double centre[3];
        scene_centre(&cloud, row, centre);
        for (int axis = 0; axis < 3 && row % 5; axis++) centre[axis] = 4900 + centre[axis] / 50;
        scene_place(&cloud, row, centre, 0.5);
    }
    return cloud;
}

START_TEST(the_cells_of_a_vapour_do_not_draw_in_a_droplet)
{
    scene whole = droplet_in_vapour(COUNT, 1);
    scene_translate(&whole, (double[]){_i * 700, _i * 1100, _i * -300});
    const npr_mpi_result result = expect_division(&whole, BY_TURNS, true);
    ck_assert_uint_le(over_ranks(result.halo_received, MPI_MAX), COUNT / ranks / 8);
    scene_free(&whole);
}
END_TEST

/* No cell of the vapour is crowded, and one covers the droplet. Each of the two is sent in turn. */
START_TEST(a_droplet_inside_another_ranks_vapour_stays_at_home)
{
    const float width = rank == _i ? 200 : 10000;
    scene own = scene_block(SPHERES_3D, rank < 2 ? COUNT : 0, (float[]){width, width, width}, 1);
    if (rank == _i) scene_translate(&own, (double[]){4400, 4400, 4400});
    const npr_shapes shapes = scene_shapes(&own);
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &result));
    ck_assert_uint_le(result.halo_sent, COUNT / 100);
    scene_free(&own);
}
END_TEST

/* Without regions, a rank sends all of its cells to every other. */
START_TEST(a_droplet_does_not_give_each_entity_of_its_vapour_a_cell)
{
    enum { EACH = 100000, RECORD_BYTES = 24 };
    scene own = droplet_in_vapour(EACH, (uint64_t)rank);
    const npr_shapes shapes = scene_shapes(&own);
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &result));
    ck_assert_uint_le(result.bytes_sent - result.halo_sent * RECORD_BYTES, (ranks - 1) * EACH * 6);
    scene_free(&own);
}
END_TEST

/* The ranks' rows of a square lattice interleave, so everything is halo: many pieces and batches.
 */
START_TEST(a_halo_larger_than_a_batch)
{
    enum { SIDE = 1000 };
    scene own = scene_pile(SPHERES_2D,
                           (SIDE - (uint32_t)rank + (uint32_t)ranks - 1) / (uint32_t)ranks * SIDE);
    for (uint32_t k = 0; k < own.count; k++) {
        const uint32_t line = k / SIDE * (uint32_t)ranks + (uint32_t)rank;
        scene_place(&own, k, (double[]){k % SIDE, line, 0}, 0.5);
    }
    const npr_shapes shapes = scene_shapes(&own);
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(context, npr_mpi_find_pairs(context, &shapes, NULL, &result));
    ck_assert_uint_eq(result.total, 2 * SIDE * (SIDE - 1));
    scene_free(&own);
}
END_TEST

Suite *halos_suite(void)
{
    Suite *suite = suite_create("halos");
    TCase *group = add_ranks_group(suite, "small");
    tcase_add_test(group, slabs_send_one_layer_to_their_neighbours);
    tcase_add_test(group, a_period_adds_one_face);
    tcase_add_test(group, a_giant_travels_and_an_outlier_does_not);
    tcase_add_test(group, a_partition_makes_regions_despite_outliers_and_distant_clusters);
    tcase_add_loop_test(group, the_cells_of_a_vapour_do_not_draw_in_a_droplet, 0, 3);
    tcase_add_loop_test(group, a_droplet_inside_another_ranks_vapour_stays_at_home, 0, 2);
    tcase_add_test(group, a_droplet_does_not_give_each_entity_of_its_vapour_a_cell);
    tcase_add_test(group, a_halo_larger_than_a_batch);
    return suite;
}

#include "ranks.h"

static const void *value_of(npr_view view, uint64_t row)
{
    return (const char *)view.data + view.offset + row * view.stride;
}

static uint64_t id_in(const npr_shapes *shapes, uint64_t row)
{
    return *(const uint64_t *)value_of(shapes->ids, row);
}

/* Every entity arrives once, with its own values, at the rank that its sender was told. */
static void expect_part(const scene *whole, const scene *own, const npr_mpi_part *part)
{
    const npr_shapes *shapes = part->shapes;
    ck_assert_uint_eq(shapes->count,
                      whole->count / ranks + ((uint32_t)rank < whole->count % ranks));
    int *promised = zeroed_array(whole->count, sizeof *promised);
    for (uint32_t k = 0; k < own->count; k++) promised[~own->ids[k] >> 31] = part->destinations[k];
    MPI_Allreduce(MPI_IN_PLACE, promised, (int)whole->count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    const size_t row_bytes = whole->width * scene_value_bytes(whole);
    uint64_t wrong = 0;
    for (uint64_t k = 0; k < shapes->count; k++) {
        const uint64_t row = ~id_in(shapes, k) >> 31;
        const void *values = value_of(whole->boxes ? shapes->min[0] : shapes->centres[0], k);
        wrong += promised[row] != rank ||
                 memcmp(values, (const char *)whole->rows + row * row_bytes, row_bytes) != 0;
        promised[row] = -1;
    }
    ck_assert_uint_eq(wrong, 0);
    free(promised);
}

static void expect_senders_order(const scene *whole, const scene *own, const npr_shapes *part)
{
    uint64_t *origins = zeroed_array(whole->count, sizeof *origins);
    for (uint32_t k = 0; k < own->count; k++)
        origins[~own->ids[k] >> 31] = (uint64_t)rank << 32 | k;
    MPI_Allreduce(MPI_IN_PLACE, origins, (int)whole->count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    uint64_t descents = 0;
    for (uint64_t k = 1; k < part->count; k++)
        descents += origins[~id_in(part, k) >> 31] < origins[~id_in(part, k - 1) >> 31];
    ck_assert_uint_eq(descents, 0);
    free(origins);
}

static void expect_even_parts(scene *whole)
{
    for (division how = 0; how < DIVISIONS; how++) {
        scene own = share_of(whole, how);
        const npr_shapes shapes = scene_shapes(&own);
        npr_mpi_part part = {.size = sizeof part};
        expect_ok(context, npr_mpi_partition(context, &shapes, &part));
        expect_part(whole, &own, &part);
        expect_senders_order(whole, &own, part.shapes);
        scene_free(&own);
    }
    scene_free(whole);
}

START_TEST(parts_are_even_in_every_world)
{
    scene whole = scene_in_world(_i, 5003, 1);
    scene_set(&whole, 5, 0, NAN);
    expect_even_parts(&whole);
}
END_TEST

START_TEST(parts_of_a_pile_are_even_too)
{
    scene whole = scene_pile(BOXES_2D, (uint32_t[]){0, 1, 7, 100001}[_i]);
    expect_even_parts(&whole);
}
END_TEST

START_TEST(a_part_can_be_partitioned_again_and_then_stays)
{
    scene whole = scene_cloud(SPHERES_3D, 3000, 2);
    scene own = share_of(&whole, BY_TURNS);
    const npr_shapes shapes = scene_shapes(&own);
    npr_mpi_part part = {.size = sizeof part, .shapes = &shapes};
    for (int round = 0; round < 3; round++) {
        expect_ok(context, npr_mpi_partition(context, part.shapes, &part));
        ck_assert_int_eq(part.bytes_sent > 0, round == 0 && ranks > 1);
        expect_search(context, &whole, part.shapes);
    }
    scene_free(&own);
    scene_free(&whole);
}
END_TEST

/* On two ranks, of which the first has everything. One array serves for every column. */
START_TEST(more_than_two_gibibytes_go_to_one_rank)
{
    enum { COUNT = 62000000 };
    const uint32_t count = rank == 0 ? COUNT : 0;
    double *values = zeroed_array(count, sizeof *values);
    for (uint32_t k = 0; k < count; k++) values[k] = k;
    const npr_view view = {.data = values, .stride = sizeof *values};
    const npr_shapes shapes = {.size = sizeof shapes,
                               .count = count,
                               .type = NPR_FLOAT64,
                               .min = {view, view, view},
                               .max = {view, view, view},
                               .categories = view,
                               .masks = view,
                               .groups = view};
    npr_mpi_part part = {.size = sizeof part};
    expect_ok(context, npr_mpi_partition(context, &shapes, &part));
    ck_assert_uint_gt(over_ranks(part.bytes_sent, MPI_MAX), UINT64_C(1) << 31);
    ck_assert_uint_eq(part.shapes->count, COUNT / 2);
    uint64_t wrong = 0;
    for (uint64_t k = 0; k < COUNT / 2; k++) {
        const uint64_t id = (uint64_t)rank * COUNT / 2 + k;
        const double *corner = value_of(part.shapes->max[0], k);
        wrong += id_in(part.shapes, k) != id || corner[2] != (double)id;
    }
    ck_assert_uint_eq(wrong, 0);
    free(values);
}
END_TEST

Suite *partitions_suite(void)
{
    Suite *suite = suite_create("partitions");
    TCase *group = add_ranks_group(suite, "small");
    tcase_add_loop_test(group, parts_are_even_in_every_world, 0, 2 * PERIODIC);
    tcase_add_loop_test(group, parts_of_a_pile_are_even_too, 0, 4);
    tcase_add_test(group, a_part_can_be_partitioned_again_and_then_stays);
    tcase_add_test(add_ranks_group(suite, "huge"), more_than_two_gibibytes_go_to_one_rank);
    return suite;
}

/* With two devices of one platform, as pocl has under POCL_DEVICES="basic pthread". */
#include "ranks.h"

static npr_mpi_context *open_backend(npr_backend backend, const char *device)
{
    const npr_context_options options = {
        .size = sizeof options, .backend = backend, .device = device};
    return open_ranks(&options, NULL);
}

static void expect_device(npr_mpi_context *on, uint32_t index)
{
    npr_device_info own = {.size = sizeof own}, expected = own;
    expect_ok(on, npr_mpi_context_describe(on, &own));
    ck_assert_int_eq(npr_device_describe(index, &expected), NPR_OK);
    ck_assert_str_eq(own.name, expected.name);
}

START_TEST(ranks_take_the_devices_in_turn_unless_they_name_one)
{
    npr_device_info first = {.size = sizeof first}, second = first;
    ck_assert(npr_device_describe(0, &first) == NPR_OK &&
              npr_device_describe(1, &second) == NPR_OK);
    ck_assert_str_ne(first.name, second.name);
    npr_mpi_context *in_turn = open_backend(NPR_BACKEND_OPENCL, NULL);
    npr_mpi_context *named = open_backend(NPR_BACKEND_OPENCL, "1");
    npr_mpi_context *mixed = open_backend(rank ? NPR_BACKEND_OPENCL : NPR_BACKEND_CPU, NULL);
    expect_device(in_turn, (uint32_t)rank % 2);
    expect_device(named, 1);
    if (rank) expect_device(mixed, (uint32_t)(rank - 1) % 2);
    npr_mpi_context_destroy(in_turn);
    npr_mpi_context_destroy(named);
    npr_mpi_context_destroy(mixed);
}
END_TEST

/* The loader layer adds an integrated, a weak and an unavailable GPU, which all come first. */
START_TEST(ranks_take_only_the_strong_gpus)
{
    npr_mpi_context *in_turn = open_backend(NPR_BACKEND_AUTO, NULL);
    npr_device_info own = {.size = sizeof own};
    expect_ok(in_turn, npr_mpi_context_describe(in_turn, &own));
    ck_assert_str_eq(own.name, rank % 2 ? "Titan" : "GeForce");
    npr_mpi_context_destroy(in_turn);
}
END_TEST

START_TEST(backends_can_differ_from_rank_to_rank)
{
    npr_mpi_context *mixed = rank == _i ? open_backend(NPR_BACKEND_CPU, NULL)
                                        : open_backend(NPR_BACKEND_OPENCL, "pthread");
    scene whole = scene_cloud(SPHERES_3D, 5000, 1);
    scene_resize(&whole, 0, 100);
    for (division how = 0; how < DIVISIONS; how++) {
        scene own = share_of(&whole, how);
        const npr_shapes shapes = scene_shapes(&own);
        expect_search(mixed, &whole, &shapes);
        if (rank == ranks - 1) scene_set(&own, 0, 0, NAN);
        npr_mpi_result result = {.size = sizeof result};
        ck_assert_int_eq(npr_mpi_find_pairs(mixed, &shapes, NULL, &result), NPR_ERROR_ENTITY);
        scene_free(&own);
    }
    scene_free(&whole);
    npr_mpi_context_destroy(mixed);
}
END_TEST

Suite *backends_suite(void)
{
    Suite *suite = suite_create("backends");
    TCase *group = add_ranks_group(suite, "opencl");
    tcase_add_test(group, ranks_take_the_devices_in_turn_unless_they_name_one);
    tcase_add_loop_test(group, backends_can_differ_from_rank_to_rank, 0, 2);
    tcase_add_test(add_ranks_group(suite, "posed"), ranks_take_only_the_strong_gpus);
    return suite;
}

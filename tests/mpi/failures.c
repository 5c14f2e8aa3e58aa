/* A failure on one rank returns on all, and the next call works. */
#include "ranks.h"

static scene whole, own;
static npr_shapes shapes;
static npr_mpi_result result;

static bool is_last(void)
{
    return rank == ranks - 1;
}

static void make_scene(void)
{
    whole = scene_cloud(SPHERES_3D, 600, 1);
    own = share_of(&whole, BY_SLABS);
    shapes = scene_shapes(&own);
    result = (npr_mpi_result){.size = sizeof result};
}

static void search_again(void)
{
    expect_division(&whole, BY_SLABS, false);
    scene_free(&own);
    scene_free(&whole);
}

static void expect_failure(const npr_mpi_context *on, npr_status status, npr_status expected,
                           const char *phrase)
{
    char start[32];
    snprintf(start, sizeof start, "rank %d: ", ranks - 1);
    const char *message = npr_mpi_message(on);
    ck_assert_msg(status == expected && strstr(message, start) == message &&
                      strstr(message, phrase),
                  "status %d: %s", status, message);
}

static void expect_failed_search(const npr_mpi_request *request, npr_status expected,
                                 const char *phrase)
{
    expect_failure(context, npr_mpi_find_pairs(context, &shapes, request, &result), expected,
                   phrase);
    ck_assert_int_eq(result.failed_rank, ranks - 1);
    ck_assert(result.pairs == NULL && result.count == 0);
}

START_TEST(a_nan_is_named_by_its_id)
{
    if (is_last()) scene_set(&own, 3, 1, NAN);
    expect_failed_search(NULL, NPR_ERROR_ENTITY, "entity 3 is invalid: a value is NaN");
    ck_assert_int_eq(result.invalid_reason, NPR_INVALID_NAN);
    ck_assert_uint_eq(result.invalid_id, over_ranks(is_last() ? own.ids[3] : 0, MPI_SUM));
}
END_TEST

START_TEST(a_reach_of_half_a_period_is_blamed_on_its_owner)
{
    shapes.periods[0] = 100;
    if (is_last()) scene_resize(&own, 0, 30);
    expect_failed_search(NULL, NPR_ERROR_ENTITY, "half the periodic cell");
}
END_TEST

START_TEST(wrong_shapes_on_one_rank)
{
    const char *phrases[] = {"size",
                             "has no data",
                             "at most",
                             "device's buffer",
                             "periods[0]",
                             "support shapes.images",
                             "support shapes.lattices",
                             "support shapes.types",
                             "support shapes.displacements",
                             "support shapes.asleep"};
    if (is_last() && _i == 0) shapes.size = 0;
    if (is_last() && _i == 1) shapes.radii = (npr_view){0};
    if (is_last() && _i == 2) shapes.count = UINT64_C(1) << 40;
    if (is_last() && _i == 3) shapes.centres[0] = (npr_view){.buffer = &own};
    if (is_last() && _i == 4) shapes.periods[0] = -1;
    if (is_last() && _i == 5) shapes.images = NPR_IMAGES_ALL;
    if (is_last() && _i == 6) shapes.lattices = shapes.lattice[0];
    if (is_last() && _i == 7) shapes.types = shapes.ids;
    if (is_last() && _i == 8) shapes.displacements[0] = shapes.centres[0];
    if (is_last() && _i == 9) shapes.asleep = shapes.ids;
    expect_failed_search(NULL, NPR_ERROR_ARGUMENT, phrases[_i]);
    npr_mpi_part part = {.size = sizeof part};
    expect_failure(context, npr_mpi_partition(context, &shapes, &part), NPR_ERROR_ARGUMENT,
                   phrases[_i]);
}
END_TEST

START_TEST(shapes_that_differ_between_ranks)
{
    const char *phrases[] = {"dimensions", "reach", "periods", "having ids", "kind"};
    if (is_last() && _i == 0) shapes.dims = 2;
    if (is_last() && _i == 1) shapes.reach = NPR_REACH_MAX;
    if (is_last() && _i == 2) shapes.periods[1] = 50;
    if (is_last() && _i == 3) shapes.ids = (npr_view){0};
    if (is_last() && _i == 4) {
        shapes.min[0] = shapes.max[0] = shapes.centres[0];
        shapes.centres[0] = shapes.radii = (npr_view){0};
    }
    expect_failed_search(NULL, NPR_ERROR_ARGUMENT, phrases[_i]);
}
END_TEST

START_TEST(shapes_of_a_later_release_serve_until_they_set_a_new_field)
{
    struct {
        npr_shapes known;
        uint64_t added;
    } later = {shapes, 0};
    later.known.size = sizeof later;
    expect_search(context, &whole, &later.known);
    later.added = is_last();
    expect_failure(context, npr_mpi_find_pairs(context, &later.known, NULL, &result),
                   NPR_ERROR_ARGUMENT, "npr_shapes uses a field");
}
END_TEST

static bool go_on_unless_last(void *user, const npr_contact *pairs, uint64_t count)
{
    (void)user, (void)pairs, (void)count;
    return !is_last();
}

START_TEST(wrong_requests_and_a_callback_that_stops)
{
    npr_mpi_request request = {sizeof request, NPR_OUTPUT_CHUNKS, go_on_unless_last, NULL};
    expect_failed_search(&request, NPR_STOPPED, "callback");
    if (is_last()) request.on_pairs = NULL;
    expect_failed_search(&request, NPR_ERROR_ARGUMENT, "on_pairs");
    if (is_last()) request.output = NPR_OUTPUT_DEVICE;
    expect_failed_search(&request, NPR_ERROR_ARGUMENT, "request.output");
    expect_failure(context, npr_mpi_find_pairs(context, &shapes, NULL, is_last() ? NULL : &result),
                   NPR_ERROR_ARGUMENT, "npr_mpi_result is NULL");
}
END_TEST

START_TEST(a_context_that_one_rank_cannot_make)
{
    const npr_context_options options = {
        .size = sizeof options, .backend = NPR_BACKEND_CPU, .device = is_last() ? "0" : NULL};
    npr_mpi_context *made = NULL;
    const npr_status status = npr_mpi_context_create(MPI_COMM_WORLD, &options, NULL, &made);
    expect_failure(made, status, NPR_ERROR_ARGUMENT, "no OpenCL device");
    ck_assert_int_eq(npr_mpi_find_pairs(made, &shapes, NULL, &result), NPR_ERROR_ARGUMENT);
    npr_mpi_context_destroy(made);
    ck_assert_int_eq(npr_mpi_context_create(MPI_COMM_NULL, NULL, NULL, &made), NPR_ERROR_ARGUMENT);
    npr_mpi_context_destroy(made);
}
END_TEST

static npr_status partition_and_search(npr_mpi_context *on)
{
    npr_mpi_part part = {.size = sizeof part};
    const npr_status status = npr_mpi_partition(on, &shapes, &part);
    return status == NPR_OK ? npr_mpi_find_pairs(on, part.shapes, NULL, &result) : status;
}

/* The first rank and the last differ in whether they send a halo or get one. */
START_TEST(each_allocation_fails_in_turn)
{
    const bool is_unlucky = _i ? is_last() : rank == 0;
    uint64_t call = 1;
    for (bool has_failed = true; has_failed; call++) {
        const npr_context_options options = counted_options();
        allocations.failing_call = is_unlucky ? call : 0;
        npr_mpi_context *made = NULL;
        const npr_status created = npr_mpi_context_create(MPI_COMM_WORLD, &options, NULL, &made);
        const npr_status status = created == NPR_OK ? partition_and_search(made) : created;
        has_failed = over_ranks(is_unlucky && allocations.calls >= call, MPI_MAX);
        ck_assert_int_eq(status, has_failed ? NPR_ERROR_MEMORY : NPR_OK);
        const char *message = npr_mpi_message(made);
        ck_assert_msg(!has_failed || strstr(message, "allocate") || strstr(message, "memory"), "%s",
                      message);
        allocations.failing_call = 0;
        if (created == NPR_OK) {
            expect_ok(made, partition_and_search(made));
            expect_oracles_pairs(&whole, result.pairs, result.count);
        }
        npr_mpi_context_destroy(made);
        ck_assert(allocations.live_blocks == 0 && allocations.live_bytes == 0);
    }
    ck_assert_uint_gt(call, 20);
}
END_TEST

Suite *failures_suite(void)
{
    Suite *suite = suite_create("failures");
    TCase *group = add_ranks_group(suite, "small");
    tcase_add_checked_fixture(group, make_scene, search_again);
    tcase_add_test(group, a_nan_is_named_by_its_id);
    tcase_add_test(group, a_reach_of_half_a_period_is_blamed_on_its_owner);
    tcase_add_loop_test(group, wrong_shapes_on_one_rank, 0, 10);
    if (ranks > 1) tcase_add_loop_test(group, shapes_that_differ_between_ranks, 0, 5);
    tcase_add_test(group, shapes_of_a_later_release_serve_until_they_set_a_new_field);
    tcase_add_test(group, wrong_requests_and_a_callback_that_stops);
    tcase_add_test(group, a_context_that_one_rank_cannot_make);
    tcase_add_loop_test(group, each_allocation_fails_in_turn, 0, 2);
    return suite;
}

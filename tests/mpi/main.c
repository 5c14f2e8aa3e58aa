/* Usage: mpirun -n RANKS nearpairs_mpi_tests
 * Check's CK_ variables pick tests. */
#include "ranks.h"

static SRunner *runner;

static void abort_after_failure(void)
{
    fflush(stdout);
    if (srunner_ntests_failed(runner) > 0) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

TCase *add_ranks_group(Suite *suite, const char *tag)
{
    TCase *group = add_group(suite, tag);
    tcase_add_checked_fixture(group, abort_after_failure, NULL);
    return group;
}

int main(int argc, char **argv)
{
    int thread_level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const npr_context_options c_path = {.size = sizeof c_path, .backend = NPR_BACKEND_CPU};
    if (npr_mpi_context_create(MPI_COMM_WORLD, &c_path, NULL, &context) != NPR_OK)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);

    configuration_begin(&(configuration){.name = "cpu", .backend = NPR_BACKEND_CPU});
    runner = srunner_create(pairs_suite());
    srunner_add_suite(runner, halos_suite());
    srunner_add_suite(runner, partitions_suite());
    srunner_add_suite(runner, failures_suite());
    srunner_add_suite(runner, mpi_errors_suite());
    srunner_add_suite(runner, backends_suite());
    srunner_set_log(runner, "-"); /* Each result as it comes, since a failure ends the job. */
    if (!all_pass(runner)) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    npr_mpi_context_destroy(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}

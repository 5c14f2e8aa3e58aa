/* MPI's own calls fail while a context is created, under MPI_ERRORS_RETURN. The functions here
 * replace MPI's through its profiling interface. */
#include "ranks.h"

static const char *const CALLS[] = {"MPI_Comm_dup", "MPI_Comm_split_type", "MPI_Scan",
                                    "MPI_Comm_set_errhandler"};
enum { CALL_COUNT = sizeof CALLS / sizeof *CALLS };

static const char *failing_call = "";
static int live_communicators;

static int outcome(const char *call, MPI_Comm comm, int code)
{
    if (strcmp(call, failing_call) != 0) return code;
    PMPI_Comm_call_errhandler(comm, MPI_ERR_INTERN);
    return MPI_ERR_INTERN;
}

static int count_or_drop(MPI_Comm *made, int code)
{
    if (code == MPI_SUCCESS)
        live_communicators++;
    else
        PMPI_Comm_free(made);
    return code;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    return count_or_drop(newcomm, outcome(__func__, comm, PMPI_Comm_dup(comm, newcomm)));
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    const int code = PMPI_Comm_split_type(comm, split_type, key, info, newcomm);
    return count_or_drop(newcomm, outcome(__func__, comm, code));
}

int MPI_Comm_free(MPI_Comm *comm)
{
    live_communicators--;
    return PMPI_Comm_free(comm);
}

int MPI_Scan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm)
{
    return outcome(__func__, comm, PMPI_Scan(sendbuf, recvbuf, count, datatype, op, comm));
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler)
{
    const int code = outcome(__func__, comm, MPI_SUCCESS);
    return code == MPI_SUCCESS ? PMPI_Comm_set_errhandler(comm, errhandler) : code;
}

/* Each call fails on the last rank, and then on all. */
START_TEST(a_failed_call_is_an_error_on_every_rank)
{
    const char *call = CALLS[_i % CALL_COUNT];
    const int first_failing = _i < CALL_COUNT ? ranks - 1 : 0;
    const npr_context_options c_path = {.size = sizeof c_path, .backend = NPR_BACKEND_CPU};
    const int live_before = live_communicators;
    npr_mpi_context *made = NULL;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (rank >= first_failing) failing_call = call;
    const npr_status status = npr_mpi_context_create(MPI_COMM_WORLD, &c_path, NULL, &made);
    failing_call = "";
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);

    char cause[MPI_MAX_ERROR_STRING];
    char expected[2 * MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(MPI_ERR_INTERN, cause, &length);
    snprintf(expected, sizeof expected, "rank %d: %s failed: %s", first_failing, call, cause);
    ck_assert_int_eq(status, NPR_ERROR_UNAVAILABLE);
    ck_assert_str_eq(npr_mpi_message(made), expected);
    npr_mpi_context_destroy(made);
    ck_assert_int_eq(live_communicators, live_before);
}
END_TEST

Suite *mpi_errors_suite(void)
{
    Suite *suite = suite_create("mpi_errors");
    tcase_add_loop_test(add_ranks_group(suite, "small"), a_failed_call_is_an_error_on_every_rank, 0,
                        2 * CALL_COUNT);
    return suite;
}

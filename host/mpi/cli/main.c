#include "decomposition.h"
#include "dispatch.h"
#include "mpi_commands.h"

enum {
    SHARED_GROUPS =
        GROUP_INPUT | GROUP_WORLD | GROUP_REACH | GROUP_ENGINE | GROUP_COUNT | GROUP_JSON
};

static const char THREADS[] =
    "Each rank uses one thread by default. --threads all gives it the cores that it may use,\n"
    "divided by the ranks of its node that share them, sleeping ones included.\n";

static const char FIELDS[] =
    "JSON has type, periodic, backend, device, kernels, simd and threads, of rank 0, and:\n"
    "  ranks, entities, skipped, pairs, checksum, tests\n"
    "                            over all ranks. The checksum is of the low 32 bits of each row\n"
    "  halo_entities, bytes_sent\n"
    "                            sent in one frame by all ranks. The bytes include box covers\n"
    "  largest_halo, most_partners\n"
    "                            the most entities that one rank received, and ranks that it\n"
    "                            met\n"
    "  partition_ms, partition_bytes\n"
    "                            of the one partition, with cold buffers\n";

static const char PAIRS[] =
    "pairs adds frame and ms. With -o, rank 0 writes all pairs of rows in no fixed order, as\n"
    "CSV or uint64 .npy. Of several invalid rows, an error may name any.\n";

static const char BENCH[] =
    "bench adds scene, scaling, min_ms, median_ms, frame_ms, and speedup: entities a second,\n"
    "over one rank's. Strong scaling has --n entities in all, which one rank must hold, and\n"
    "weak scaling --n on each rank. A frame goes from partitioned shapes to pairs of ids.\n";

static const char *const PAIRS_NOTES[] = {THREADS, FIELDS, PAIRS, NULL};
static const char *const BENCH_NOTES[] = {THREADS, FIELDS, BENCH, NULL};

static const command COMMANDS[] = {
    {"pairs", "FILE", "Find the overlapping pairs, with a slice of the file on each rank",
     "particles.npy --radius 0.5 -o pairs.npy", SHARED_GROUPS | GROUP_OUTPUT, command_mpi_pairs,
     PAIRS_NOTES},
    {"bench", "[FILE]", "Time frames on 1, 2, 4 and so on of the ranks: strong and weak scaling",
     "--scene gas3d --n 4M", SHARED_GROUPS | GROUP_SCENE | GROUP_SIZE | GROUP_FRAMES,
     command_mpi_bench, BENCH_NOTES},
};

static const program NEARPAIRS_MPI = {
    "nearpairs-mpi", "finds every overlapping pair among spheres or boxes, across MPI ranks",
    "Start it with mpirun. A FILE is .npy, and every rank must be able to open it.\n", COMMANDS,
    COUNT_OF(COMMANDS)};

/* Only rank 0 prints. */
static int run(int argc, char **argv)
{
    const bool is_first = rank_in(MPI_COMM_WORLD) == 0;
    if (argc < 2) {
        if (is_first) program_print_overview(&NEARPAIRS_MPI, stderr);
        return STATUS_INPUT;
    }
    if (!is_first && !(freopen("/dev/null", "w", stdout)))
        MPI_Abort(MPI_COMM_WORLD, STATUS_RESOURCE);
    failure why;
    const bool ok = program_run(&NEARPAIRS_MPI, argc - 1, argv + 1, &why);
    int status =
        all_succeed(MPI_COMM_WORLD, ok, &why) || !is_first ? STATUS_OK : program_fail(&why);
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return status;
}

int main(int argc, char **argv)
{
    int thread_level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    const int status = run(argc, argv);
    MPI_Finalize();
    return status;
}

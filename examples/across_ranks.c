/* mpirun -n 4 across_ranks
 * Every rank scatters beads over the same periodic box. They are partitioned once, and then drift.
 */
#include <nearpairs_mpi.h>

#include <inttypes.h>
#include <stdio.h>

enum { BEADS = 20000, STEPS = 5, SIDE = 50 };

static float uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) / (1 << 24);
}

static void drift(const npr_shapes *beads, uint64_t *random)
{
    const npr_view view = beads->centres[0];
    for (uint64_t i = 0; i < beads->count; i++) {
        float *centre = (float *)((char *)view.data + view.offset + i * view.stride);
        for (int axis = 0; axis < 3; axis++) centre[axis] += 0.1F * (uniform(random) - 0.5F);
    }
}

static npr_status simulate(npr_mpi_context *context, int rank)
{
    static float centres[BEADS][3];
    const float radius = 0.5F;
    uint64_t random = (uint64_t)rank;
    for (int i = 0; i < BEADS; i++)
        for (int axis = 0; axis < 3; axis++) centres[i][axis] = SIDE * uniform(&random);
    const npr_shapes scattered = {.size = sizeof scattered,
                                  .count = BEADS,
                                  .centres = {{.data = centres}},
                                  .radii = {.data = &radius},
                                  .one_radius = true,
                                  .periods = {SIDE, SIDE, SIDE}};

    npr_mpi_part part = {.size = sizeof part};
    npr_status status = npr_mpi_partition(context, &scattered, &part);
    for (int step = 0; step < STEPS && status == NPR_OK; step++) {
        drift(part.shapes, &random);
        npr_mpi_result result = {.size = sizeof result};
        status = npr_mpi_find_pairs(context, part.shapes, NULL, &result);
        if (status == NPR_OK && rank == 0) {
            printf("step %d: %" PRIu64 " pairs; rank 0 has %" PRIu64 " and sent %" PRIu64
                   " beads\n",
                   step, result.total, result.count, result.halo_sent);
        }
    }
    return status;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int thread_level = 0;
    /* The library's threads, and those of an OpenCL driver, need this level. */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    npr_mpi_context *context = NULL;
    npr_status status = npr_mpi_context_create(MPI_COMM_WORLD, NULL, NULL, &context);
    if (status == NPR_OK) status = simulate(context, rank);
    if (status != NPR_OK && rank == 0) fprintf(stderr, "%s\n", npr_mpi_message(context));
    npr_mpi_context_destroy(context);
    MPI_Finalize();
    return status != NPR_OK;
}

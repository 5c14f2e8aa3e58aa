#include "write.h"

#include <inttypes.h>

enum { BLOCK = 4096 };

static bool write_block(output *file, const npr_contact *pairs, uint64_t count, failure *why)
{
    if (file->is_npy) return output_write(file, pairs, count * sizeof *pairs, why);
    for (uint64_t k = 0; k < count; k++) {
        char line[48];
        int length =
            snprintf(line, sizeof line, "%" PRIu64 ",%" PRIu64 "\n", pairs[k].a, pairs[k].b);
        if (!output_write(file, line, (size_t)length, why)) return false;
    }
    return true;
}

/* The last block is short, or empty. Each waits to be received, so none piles up at rank 0. */
static void send_pairs(MPI_Comm comm, const npr_mpi_result *result)
{
    for (uint64_t first = 0; first <= result->count; first += BLOCK) {
        const uint64_t count = result->count - first < BLOCK ? result->count - first : BLOCK;
        MPI_Ssend(count ? result->pairs + first : NULL, 2 * (int)count, MPI_UINT64_T, 0, 0, comm);
    }
}

/* After a failure, it still receives everything. */
static bool receive_pairs(MPI_Comm comm, output *file, const npr_mpi_result *own, failure *why)
{
    static const char NAMES[] = "i,j\n";
    bool ok = file->is_npy ? output_npy_header(file, "u8", own->total, 2, why)
                           : output_write(file, NAMES, strlen(NAMES), why);
    ok = ok && write_block(file, own->pairs, own->count, why);
    npr_contact block[BLOCK];
    for (int rank = 1, ids = 0; rank < size_of(comm); rank += ids < 2 * BLOCK) {
        MPI_Status received;
        MPI_Recv(block, 2 * BLOCK, MPI_UINT64_T, rank, 0, comm, &received);
        MPI_Get_count(&received, MPI_UINT64_T, &ids);
        ok = ok && write_block(file, block, (uint64_t)ids / 2, why);
    }
    return ok && output_commit(file, why);
}

bool write_all_pairs(MPI_Comm comm, output *file, const npr_mpi_result *result, failure *why)
{
    if (rank_in(comm) > 0) send_pairs(comm, result);
    return all_succeed(comm, rank_in(comm) > 0 || receive_pairs(comm, file, result, why), why);
}

#include "exchange.h"

#include <string.h>

#define PIECE_BYTES ((size_t)1 << 20)

typedef struct {
    uint32_t row;
    int rank;
} Route;

npr_status npr_mpi_open_exchange(Communicator *comm, Exchange *exchange)
{
    const size_t ranks = (size_t)comm->size;
    uint64_t *counts = refill(comm, &exchange->counts, 4 * ranks, sizeof *counts);
    char *pieces = counts ? refill(comm, &exchange->pieces, 2, PIECE_BYTES) : NULL;
    if (!pieces) return NPR_ERROR_MEMORY;
    exchange->outgoing = counts;
    exchange->incoming = counts + ranks;
    exchange->ends = counts + 2 * ranks;
    exchange->arrival_ends = counts + 3 * ranks;
    exchange->outbox = pieces;
    exchange->inbox = pieces + PIECE_BYTES;
    return NPR_OK;
}

npr_status npr_mpi_route(Communicator *comm, Exchange *exchange, uint32_t row, int rank)
{
    Route *route = npr_mpi_append(comm, &exchange->routes, 1, sizeof *route);
    if (!route) return NPR_ERROR_MEMORY;
    *route = (Route){row, rank};
    return NPR_OK;
}

static npr_status sort_routes(Communicator *comm, Exchange *exchange)
{
    const Route *routes = exchange->routes.items;
    const size_t count = exchange->routes.count;
    uint32_t *rows = refill(comm, &exchange->rows, count, sizeof *rows);
    if (!rows) return NPR_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++) exchange->outgoing[routes[k].rank]++;
    uint64_t start = 0;
    for (int rank = 0; rank < comm->size; start += exchange->outgoing[rank++])
        exchange->ends[rank] = start;
    for (size_t k = 0; k < count; k++) rows[exchange->ends[routes[k].rank]++] = routes[k].row;
    return NPR_OK;
}

static npr_status send_and_receive(Communicator *comm, Exchange *exchange, Payload payload, int to,
                                   int from, npr_status status)
{
    const size_t most = PIECE_BYTES / payload.item_bytes;
    const uint32_t *rows = exchange->rows.items;
    uint64_t unsent = exchange->outgoing[to];
    uint64_t awaited = exchange->incoming[from];
    while (unsent || awaited) {
        const size_t out = smaller(unsent, most);
        const size_t in = smaller(awaited, most);
        if (out)
            payload.pack(payload.user, rows + exchange->ends[to] - unsent, out, exchange->outbox);
        MPI_Sendrecv(exchange->outbox, (int)(out * payload.item_bytes), MPI_BYTE,
                     out ? to : MPI_PROC_NULL, 0, exchange->inbox, (int)(in * payload.item_bytes),
                     MPI_BYTE, in ? from : MPI_PROC_NULL, 0, comm->handle, MPI_STATUS_IGNORE);
        const Piece piece = {from, exchange->arrival_ends[from] - awaited, in, exchange->inbox};
        if (in && status == NPR_OK) status = payload.unpack(payload.user, piece);
        unsent -= out;
        awaited -= in;
    }
    return status;
}

static Traffic traffic_of(const Communicator *comm, const Exchange *exchange)
{
    Traffic traffic = {0};
    for (int rank = 0; rank < comm->size; rank++) {
        if (rank == comm->rank) continue;
        traffic.sent += exchange->outgoing[rank];
        traffic.received += exchange->incoming[rank];
        traffic.partners += exchange->outgoing[rank] || exchange->incoming[rank];
    }
    return traffic;
}

npr_status npr_mpi_exchange(Communicator *comm, Exchange *exchange, Payload payload,
                            npr_status status)
{
    const int ranks = comm->size;
    memset(exchange->outgoing, 0, (size_t)ranks * sizeof *exchange->outgoing);
    if (status == NPR_OK) status = sort_routes(comm, exchange);
    exchange->routes.count = 0;
    MPI_Alltoall(exchange->outgoing, 1, MPI_UINT64_T, exchange->incoming, 1, MPI_UINT64_T,
                 comm->handle);
    uint64_t arrivals = 0;
    for (int rank = 0; rank < ranks; rank++)
        exchange->arrival_ends[rank] = arrivals += exchange->incoming[rank];
    for (int step = 0; step < ranks; step++) {
        status = send_and_receive(comm, exchange, payload, (comm->rank + step) % ranks,
                                  (comm->rank + ranks - step) % ranks, status);
    }
    exchange->traffic = traffic_of(comm, exchange);
    exchange->bytes_sent += exchange->traffic.sent * payload.item_bytes;
    return status;
}

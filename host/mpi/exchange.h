/* Sending rows to other ranks. Everything that is not a collective goes this way, in pieces of a
 * fixed size: so no message nears 2 GiB, and no buffer has to hold all that is sent. */
#ifndef NPR_MPI_EXCHANGE_H
#define NPR_MPI_EXCHANGE_H

#include "communicator.h"

/* The items of one received message. */
typedef struct {
    int from;
    uint64_t first; /* Its index among all items that arrive, ordered by sender, then by route. */
    size_t count;
    const char *items;
} Piece;

/* What travels for each row. */
typedef struct {
    size_t item_bytes;
    void (*pack)(void *user, const uint32_t *rows, size_t count, char *items);
    npr_status (*unpack)(void *user, Piece piece);
    void *user;
} Payload;

/* Items exchanged with other ranks, and how many ranks those are. */
typedef struct {
    uint64_t sent, received;
    uint32_t partners;
} Traffic;

typedef struct {
    Array routes;
    Array rows;                                          /* Of the routes, by rank. */
    uint64_t *outgoing, *incoming, *ends, *arrival_ends; /* For each rank. */
    char *outbox, *inbox;
    Array counts, pieces; /* The memory of the pointers above. */
    Traffic traffic;      /* Of the last exchange. */
    uint64_t bytes_sent;  /* To other ranks, in this call of the API. */
} Exchange;

npr_status npr_mpi_open_exchange(Communicator *comm, Exchange *exchange);

/* Has the next exchange send `row` to `rank`. */
npr_status npr_mpi_route(Communicator *comm, Exchange *exchange, uint32_t row, int rank);

/* Collective. Sends the routed rows and clears the routes. Once `unpack` has failed, it is not
 * called again. */
npr_status npr_mpi_exchange(Communicator *comm, Exchange *exchange, Payload payload,
                            npr_status status);

#endif

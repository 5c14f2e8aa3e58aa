/* Sending rows to other ranks. Everything that is not a collective goes this way, in pieces of a
 * fixed size: so no message nears 2 GiB, and no buffer has to hold all that is sent. */
#ifndef NPR_MPI_EXCHANGE_H
#define NPR_MPI_EXCHANGE_H

#include "team.h"

typedef struct {
    int from;
    uint64_t first; /* Among all that this rank gets, in the order of senders and then of routes. */
    size_t count;
    const char *items;
} Piece;

/* What travels for each row. */
typedef struct {
    size_t item_bytes;
    void (*pack)(void *user, const uint32_t *rows, size_t count, char *items);
    npr_status (*take)(void *user, Piece piece);
    void *user;
} Cargo;

/* With other ranks. */
typedef struct {
    uint64_t sent, received;
    uint32_t partners;
} Traffic;

typedef struct {
    Array routes;
    Array rows;                                          /* Of the routes, by rank. */
    uint64_t *outgoing, *incoming, *ends, *arrival_ends; /* For each rank. */
    char *outbox, *inbox;
    Array counts, pieces; /* Hold those. */
    Traffic traffic;      /* Of the last exchange. */
    uint64_t bytes_sent;  /* To other ranks, in this call of the API. */
} Exchange;

npr_status npr_mpi_open_exchange(Team *team, Exchange *exchange);

/* Adds to what the next exchange sends. */
npr_status npr_mpi_route(Team *team, Exchange *exchange, uint32_t row, int rank);

/* Collective. Sends and forgets the routes. Once `take` has failed, it is not called again. */
npr_status npr_mpi_exchange(Team *team, Exchange *exchange, Cargo cargo, npr_status status);

#endif

/* A file of queries: how it is read, and what its rows ask of the library. */
#ifndef NEARPAIRS_QUERIES_H
#define NEARPAIRS_QUERIES_H

#include "input.h"

/* It points into itself, so it must not be copied. */
typedef struct query_batch {
    npr_queries queries;
    float single_within;
} query_batch;

read_options queries_read_options(const options *chosen);

/* The queries of `item`, which has some. Fails if they do not suit its entities. */
bool queries_describe(const input_frame *item, const options *chosen, query_batch *out,
                      failure *why);

#endif

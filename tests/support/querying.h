/* Querying a finder's set, which already holds the scene, and comparing the answers with the
 * oracle's, to the last bit. A failure prints the query and the entity. */
#ifndef TESTS_QUERYING_H
#define TESTS_QUERYING_H

#include "finder.h"
#include "query_oracle.h"

/* Unsorted, with distances if the kind has them. */
npr_request all_about(const batch *b);

/* The queries' memory is gone on return. */
npr_status finder_submit_batch(finder *f, const scene *s, const batch *b, npr_request request);

/* The same, and a wait. */
npr_status finder_run_batch(finder *f, const scene *s, const batch *b, npr_request request);

/* Fails unless a result that did not come in chunks has what the request asks for, and no more. */
void expect_answers(const scene *s, const batch *b, npr_request request, const npr_result *result);

/* Queries and compares. It supplies the callback for chunks, and a buffer that is just large
 * enough. Returns the count. */
uint64_t expect_batch(finder *f, const scene *s, const batch *b, npr_request request);

/* The same through npr_set_query, one at a time, each with just enough room. */
uint64_t expect_single_queries(finder *f, const scene *s, const batch *b);

/* Queries a new set of NPR_METHOD_TREE, as a batch and, on the C path, one at a time. */
void expect_queries(const scene *s, const batch *b);

#endif

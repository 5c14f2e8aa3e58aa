/* A set's pairs as a graph, in which the pairs of one row are found and removed in constant time
 * each. A pair is two half-edges, 2e and 2e + 1, each in the doubly linked list of its own row. */
#ifndef NPR_CONTACT_GRAPH_H
#define NPR_CONTACT_GRAPH_H

#include "pair_list.h"

/* A zeroed graph is empty. */
typedef struct {
    Buffer heads, half_edges;
    uint32_t rows, pair_count;
    uint32_t edges_used; /* Those past this have never had a pair. */
    uint32_t first_free; /* An edge that has lost its pair, if there is one. */
} ContactGraph;

/* Keeps its memory. */
static inline void npr_clear_graph(ContactGraph *graph)
{
    graph->rows = graph->pair_count = graph->edges_used = 0;
}

/* Adds pairs of rows below `rows`, none of which the graph has yet. */
npr_status npr_link_pairs(Engine *engine, ContactGraph *graph, uint32_t rows, PairSpan pairs);

/* Moves the pairs of a row to the end of `removed`, each with i < j. */
npr_status npr_unlink_row(Engine *engine, ContactGraph *graph, uint32_t row, PairList *removed);

#endif

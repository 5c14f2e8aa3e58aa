#include "contact_graph.h"

#include "runtime/memory.h"
#include "storage.h"

#define NO_EDGE UINT32_MAX

typedef struct {
    uint32_t row, next, previous;
} HalfEdge;

static npr_status reserve(Engine *engine, Buffer *buffer, uint64_t count, size_t size)
{
    if (count * size <= buffer->bytes) return NPR_OK;
    return npr_buffer_grow(engine, buffer, with_headroom(count) * size, "kept pairs");
}

static void link_half_edge(ContactGraph *graph, uint32_t edge, uint32_t row)
{
    HalfEdge *edges = graph->half_edges.host;
    uint32_t *head = (uint32_t *)graph->heads.host + row;
    edges[edge] = (HalfEdge){row, *head, NO_EDGE};
    if (*head != NO_EDGE) edges[*head].previous = edge;
    *head = edge;
}

static void unlink_half_edge(ContactGraph *graph, uint32_t edge)
{
    HalfEdge *edges = graph->half_edges.host;
    uint32_t *heads = graph->heads.host;
    const HalfEdge own = edges[edge];
    *(own.previous == NO_EDGE ? &heads[own.row] : &edges[own.previous].next) = own.next;
    if (own.next != NO_EDGE) edges[own.next].previous = own.previous;
}

npr_status npr_link_pairs(Engine *engine, ContactGraph *graph, uint32_t rows, PairSpan pairs)
{
    TRY(reserve(engine, &graph->heads, rows, sizeof(uint32_t)));
    TRY(reserve(engine, &graph->half_edges, (uint64_t)graph->pair_count + pairs.count,
                sizeof(HalfEdge[2])));
    while (graph->rows < rows) ((uint32_t *)graph->heads.host)[graph->rows++] = NO_EDGE;
    const HalfEdge *edges = graph->half_edges.host;
    for (uint32_t k = 0; k < pairs.count; k++) {
        const bool has_free = graph->pair_count++ < graph->edges_used;
        const uint32_t edge = has_free ? graph->first_free : 2 * graph->edges_used++;
        if (has_free) graph->first_free = edges[edge].next;
        link_half_edge(graph, edge, pairs.pairs[k].i);
        link_half_edge(graph, edge + 1, pairs.pairs[k].j);
    }
    return NPR_OK;
}

npr_status npr_unlink_row(Engine *engine, ContactGraph *graph, uint32_t row, PairList *removed)
{
    HalfEdge *edges = graph->half_edges.host;
    const uint32_t *heads = graph->heads.host;
    while (row < graph->rows && heads[row] != NO_EDGE) {
        const uint32_t edge = heads[row] & ~1U;
        TRY(npr_reserve_pairs(engine, removed, removed->count + 1));
        pairs_in(removed)[removed->count++] = (Pair){edges[edge].row, edges[edge + 1].row};
        unlink_half_edge(graph, edge);
        unlink_half_edge(graph, edge + 1);
        edges[edge].next = graph->first_free;
        graph->first_free = edge;
        graph->pair_count--;
    }
    return NPR_OK;
}

/* From the caller's queries to the records that a traversal reads: see bvh/bvh_records.h. */
#ifndef NPR_QUERY_CHECKS_H
#define NPR_QUERY_CHECKS_H

#include "pipeline/index.h"
#include "runtime/runtime.h"

#define MAX_QUERY_NUMBERS (NPR_MAX_PLANES * 5)

enum { QUERY_MASK, QUERY_GROUP, QUERY_EXCLUDED, QUERY_LABELS };

/* Checked queries, as columns. */
typedef struct {
    QuerySpec spec;
    KernelVariant variant;       /* Of the records. */
    KernelVariant given_variant; /* Its type is that of the columns. */
    const PackedSpace *space;    /* If it is periodic and a box is involved, and otherwise NULL. */
    Column first[3]; /* Points or min corners. For frusta, the first has all the numbers. */
    Column second[3];
    Column limit;
    Column sizes[3]; /* A cast's half extents, or its radius on each axis. */
    Column labels[QUERY_LABELS];
    bool on_device, exclude_self, is_matrix, column_major;
    npr_depth depth;
} Batch;

/* `set` is the layout of the queried set, and `space` its space for queries. The batch points to
 * that, and into the caller's memory. */
npr_status npr_resolve_queries(Engine *engine, const npr_queries *queries, const Layout *set,
                               const PackedSpace *space, Batch *batch);
npr_status npr_resolve_query(Engine *engine, const npr_query *query, const Layout *set,
                             const PackedSpace *space, Batch *batch);

/* `records` has room for all, at the batch's stride. Refuses the first that is invalid. */
npr_status npr_pack_queries(Engine *engine, const Batch *batch, void *records);

/* For a batch on a device, into the arrays of `order`. The search then reports an invalid query. */
npr_status npr_pack_on_device(Engine *engine, const Batch *batch, Index *order);

#endif

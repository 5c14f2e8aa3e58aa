/* Packing queries that are in the caller's buffers on a device, with no wait for it. */
#include "query_checks.h"

#include "pipeline/launch.h"
#include "runtime/kernel_table.h"

/* Checks that the column has `count` values of `size` bytes, and notes where they are as column `k`
 * of `layout`. An absent column is fine. */
static npr_status place_column(Engine *engine, const Column *column, uint64_t count, size_t size,
                               ColumnLayout *layout, int k)
{
    layout->offsets[k] = column->offset;
    layout->strides[k] = column->stride;
    if (!column->buffer) return NPR_OK;
    const Extent extent = {column->offset, column->offset + (count - 1) * column->stride + size,
                           size};
    return engine->runtime->check_buffer(engine, column->buffer, extent);
}

static npr_status place_columns(Engine *engine, const Batch *batch, PackingArguments *packing)
{
    const uint32_t count = batch->spec.count;
    const size_t real = real_bytes(batch->variant);
    for (int k = 0; k < 3; k++) {
        TRY(place_column(engine, &batch->first[k], count, real, &packing->columns, k));
        TRY(place_column(engine, &batch->second[k], count, real, &packing->columns, 3 + k));
        TRY(place_column(engine, &batch->sizes[k], count, real, &packing->sizes, k));
    }
    for (int k = 0; k < QUERY_LABELS; k++)
        TRY(place_column(engine, &batch->labels[k], count, WORD, &packing->options, k));
    return place_column(engine, &batch->limit, count, real, &packing->options, QUERY_LABELS);
}

npr_status npr_pack_on_device(Engine *engine, const Batch *batch, Index *order)
{
    PackingArguments packing = {.in0 = batch->first[0].buffer,
                                .in1 = batch->first[1].buffer,
                                .in2 = batch->first[2].buffer,
                                .in3 = batch->second[0].buffer,
                                .in4 = batch->second[1].buffer,
                                .in5 = batch->second[2].buffer,
                                .masks = batch->labels[QUERY_MASK].buffer,
                                .groups = batch->labels[QUERY_GROUP].buffer,
                                .excluded = batch->labels[QUERY_EXCLUDED].buffer,
                                .limits = batch->limit.buffer,
                                .excludes_self = batch->exclude_self,
                                .size0 = batch->sizes[0].buffer,
                                .size1 = batch->sizes[1].buffer,
                                .size2 = batch->sizes[2].buffer,
                                .spec = batch->spec,
                                .records = array_at(order, ARRAY_QUERIES),
                                .faults = array_at(order, ARRAY_QUERY_FAULTS)};
    TRY(place_columns(engine, batch, &packing));
    const Chain chain = chain_for(engine, order, NPR_STAGE_UPLOAD);
    TRY(prepare(&chain, PROGRAM_BVH));
    engine->runtime->launch(&chain, (KernelId)KERNEL_clear_query_faults, 1, &packing);
    engine->runtime->launch(&chain, (KernelId)KERNEL_pack_queries,
                            npr_groups_sharing(engine, batch->spec.count), &packing);
    return engine->runtime->record(engine, &order->event);
}

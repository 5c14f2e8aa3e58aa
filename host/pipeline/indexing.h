/* What is done with an index of either kind: laying it out, building it and traversing it. */
#ifndef NPR_INDEXING_H
#define NPR_INDEXING_H

#include "task.h"

Layout npr_lay_out(const Source *source, const Tuning *tuning, const npr_set_options *options,
                   Method method);

/* A BVH for queries. */
Layout npr_lay_out_for_queries(const Source *source, const Tuning *tuning);

/* For sorting a batch's queries into Morton order, or not at all. It leaves out their records. */
Layout npr_lay_out_batch(KernelVariant variant, PackedSpace space, uint32_t count, bool is_ordered,
                         const Tuning *tuning);

/* Builds an index whose arrays are reserved, from the upload on. */
npr_status npr_build_index(Engine *engine, Index *index, const Source *source);

/* The steps of that, for a Verlet list to take one by one. The first comes before the others. */
npr_status npr_begin_update(Chain *chain, Index *index, const Source *source, KernelInput *shapes,
                            KernelInput *labels);
void npr_copy_labels(Chain *chain, const Index *index, const KernelInput *labels);
void npr_open_plan(Chain *chain, const Index *index);
void npr_sort_into_index(Chain *chain, const Index *index, const KernelInput *shapes);
npr_status npr_end_update(const Chain *chain, Index *index, const Source *source);

/* Gives the sink the hits of the task's traversal, or of the BVH that it falls back on. */
npr_status npr_traverse(Chain *chain, const Task *task, const SinkBuffers *sink);

/* Copies ARRAY_SHAPES or ARRAY_CURRENT into the order of the rows. `times` may be NULL. */
npr_status npr_unsort(Engine *engine, StageTimes *times, const Index *index, Array from,
                      const Buffer *to);

/* Sets `rows` to the buffer that will hold the rows in sorted order. */
npr_status npr_list_rows(Engine *engine, const Index *index, const Buffer **rows);

#endif

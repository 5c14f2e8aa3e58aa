/* The C path's trees: the steps and walks of kernels/tree and kernels/queries, with one worker. The
 * build compiles this file for each form and instruction set, and names the result STAGES. */
#include "pipeline.h"

#include "base/system.h"
#include "pipeline/bvh.h"
#include "indexes.h"
#include "order.h"
#include "queries/answers.h"
#include "bvh/nodes.h"

_Static_assert(sizeof(Node) == NODE_BYTES(DIMS, sizeof(Real)), "the host knows a node's size");

static void build(Index *index, const Column *columns, const Tuning *tuning)
{
    const Input input = input_of(columns, COMPONENTS);
    const Index index = index_of(index);
    const Buffer *arrays = index->arrays;
    const Build bvh = {index->layout.bvh,        index.plan,
                        arrays[ARRAY_HEAD].host,  arrays[ARRAY_SPARE].host,
                        arrays[ARRAY_KEYS].host,  index.tags,
                        arrays[ARRAY_CELLS].host, index.sorted,
                        arrays[ARRAY_ITEMS].host, arrays[ARRAY_NODES].host};
    const bool is_timed = !bvh.frame.has_rows; /* A tier can take less time than the clock. */
    double since = is_timed ? npr_now_ms() : 0;
    Step step;
    for (uint32_t k = 0; npr_bvh_step(&bvh.frame, k, &step); k++) {
        if (step.kind == STEP_OPEN)
            open_build(&bvh, index->layout.space);
        else if (step.kind != STEP_SORT)
            take_step(&bvh, &input, step);
        else if (bvh.head->sorting.written)
            npr_order_on_cpu(npr_bvh_sort(index, tuning, step.number), NULL);
        if (!is_timed) continue;
        const double now = npr_now_ms();
        index->stage_ms[stage_of(step)] += now - since;
        since = now;
    }
}

static Bvh bvh_of(const Index *index)
{
    return (Bvh){index_of(index), index->arrays[ARRAY_NODES].host, NULL, 0};
}

static Queries queries_of(const Task *task)
{
    const Index *asked = task->sets[0];
    return (Queries){task->spec, asked->arrays[ARRAY_BY_ROW].host,
                     array_in_use(asked, ARRAY_ITEMS)->host};
}

static void walk(Task *task)
{
    const Opening opening = opening_of(task);
    const Index *other = task->sets[1 - task->looker];
    const Bvh bvh = bvh_of(other);
    const Output output = output_of(task, looking_pass(task));
    open_walk(index_of(opening.first), index_of(task->sets[1]), opening.pass, output.counters);
    if (output.counters->has_failed) return;
    if (has_queries(task))
        answer_queries(queries_of(task), &bvh, output);
    else
        find_pairs(index_of(task->sets[task->looker]), &bvh, task->spec,
                   other->arrays[ARRAY_KEYS].host, output);
}

static void measure(Task *task, const Details *details)
{
    const Answers answers = {details->lists, details->offsets->host, details->neighbours->host,
                             details->shapes[1]->host, details->distances->host};
    measure_answers(queries_of(task), space_of(index_of(task->sets[1]).plan), &answers);
}

typedef struct {
    uint32_t kind;
    npr_hit *hits;
    uint64_t capacity, count;
} Listener;

static void note_hit(void *user, uint32_t row, Real measure)
{
    Listener *listener = user;
    if (listener->count < listener->capacity)
        listener->hits[listener->count] = (npr_hit){row, distance_from(listener->kind, measure)};
    listener->count++;
}

static uint64_t ask(const ForestView *view, QuerySpec spec, const void *record, npr_hit *hits,
                    uint64_t capacity)
{
    Bvh bvhs[1 + MAX_FOREST_LEVELS];
    uint32_t count = 0;
    for (uint32_t location = 0; location <= view->tier_count; location++) {
        const Index *index = location ? &view->forest[location - 1] : view->base;
        if (count_of(index))
            bvhs[count++] = (Bvh){index_of(index), bvh_of(index).nodes, view->locations, location};
    }
    if (count == 0) return 0;
    const InSpace space = space_of(bvhs[0].index.plan);
    Probe probe = {0};
    open_query(&probe, spec.kind, space, spec, record, 0);
    probe.positions = (Range){0, UINT32_MAX};
    Listener listener = {spec.kind, hits, capacity, 0};
    Walker walker;
    open_walker(&walker, (Output){0}, (Filter){0});
    walker.listen = note_hit;
    walker.listener = &listener;
    answer_packet(&walker, spec, space, bvhs, count, &probe, 1);
    return listener.count;
}

static void admit(Plan *plan, const void *shape, uint32_t row)
{
    Shapes shapes;
    FOR_COMPONENTS (c) shapes.at[c] = splat(((const Real *)shape)[c]);
    admit_shapes(plan, &shapes, row);
}

const BvhStages STAGES = {build, walk, measure, ask, admit};

/* The C path's trees: the steps and walks of kernels/tree and kernels/queries, with one worker. The
 * build compiles this file for each form and instruction set, and names the result STAGES. */
#include "pipeline.h"

#include "core/system.h"
#include "core/tree.h"
#include "indexes.h"
#include "order.h"
#include "queries/answers.h"
#include "tree/nodes.h"

_Static_assert(sizeof(Node) == NODE_BYTES(DIMS, sizeof(Real)), "the host knows a node's size");

static void build(Workspace *work, const Column *columns, const Tuning *tuning)
{
    const Input input = input_of(columns, COMPONENTS);
    const Index index = index_of(work);
    const Buffer *arrays = work->arrays;
    const Build tree = {work->layout.tree,        index.plan,
                        arrays[ARRAY_HEAD].host,  arrays[ARRAY_SPARE].host,
                        arrays[ARRAY_KEYS].host,  index.tags,
                        arrays[ARRAY_CELLS].host, index.sorted,
                        arrays[ARRAY_ITEMS].host, arrays[ARRAY_NODES].host};
    const bool is_timed = !tree.frame.has_rows; /* A tier can take less time than the clock. */
    double since = is_timed ? npr_now_ms() : 0;
    Step step;
    for (uint32_t k = 0; npr_tree_step(&tree.frame, k, &step); k++) {
        if (step.kind == STEP_OPEN)
            open_build(&tree, work->layout.space);
        else if (step.kind != STEP_SORT)
            take_step(&tree, &input, step);
        else if (tree.head->sorting.written)
            npr_order_on_cpu(npr_tree_sort(work, tuning, step.number), NULL);
        if (!is_timed) continue;
        const double now = npr_now_ms();
        work->stage_ms[stage_of(step)] += now - since;
        since = now;
    }
}

static Tree tree_of(const Workspace *work)
{
    return (Tree){index_of(work), work->arrays[ARRAY_NODES].host, NULL, 0};
}

static Queries queries_of(const Task *task)
{
    const Workspace *asked = task->sets[0];
    return (Queries){task->asking, asked->arrays[ARRAY_BY_ROW].host,
                     array_in_use(asked, ARRAY_ITEMS)->host};
}

static void walk(Task *task)
{
    const Opening opening = opening_of(task);
    const Workspace *other = task->sets[1 - task->looker];
    const Tree tree = tree_of(other);
    const Output output = output_of(task, looking_pass(task));
    open_walk(index_of(opening.first), index_of(task->sets[1]), opening.pass, output.tally);
    if (output.tally->has_failed) return;
    if (has_queries(task))
        answer_queries(queries_of(task), &tree, output);
    else
        find_pairs(index_of(task->sets[task->looker]), &tree, task->asking,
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

static uint64_t ask(const Forest *forest, Asking asking, const void *record, npr_hit *hits,
                    uint64_t capacity)
{
    Tree trees[1 + MAX_TIERS];
    uint32_t count = 0;
    for (uint32_t home = 0; home <= forest->tier_count; home++) {
        const Workspace *work = home ? &forest->tiers[home - 1] : forest->base;
        if (count_of(work))
            trees[count++] = (Tree){index_of(work), tree_of(work).nodes, forest->homes, home};
    }
    if (count == 0) return 0;
    const InSpace space = space_of(trees[0].index.plan);
    Probe probe = {0};
    open_query(&probe, asking.kind, space, asking, record, 0);
    probe.positions = (Range){0, UINT32_MAX};
    Listener listener = {asking.kind, hits, capacity, 0};
    Walker walker;
    open_walker(&walker, (Output){0}, (Filter){0});
    walker.listen = note_hit;
    walker.listener = &listener;
    answer_probes(&walker, asking, space, trees, count, &probe, 1);
    return listener.count;
}

static void admit(Plan *plan, const void *shape, uint32_t row)
{
    Shapes shapes;
    FOR_COMPONENTS (c) shapes.at[c] = splat(((const Real *)shape)[c]);
    admit_shapes(plan, &shapes, row);
}

const TreeStages STAGES = {build, walk, measure, ask, admit};

/* What the host decides about building a tree and looking into it. */
#ifndef NPR_BVH_H
#define NPR_BVH_H

#include "runtime/runtime.h"

/* The steps of a build, in order. False past the last. */
bool npr_bvh_step(const BvhFrame *frame, uint32_t number, Step *step);

/* What the sort step of a round sorts. */
PairSort npr_bvh_sort(const Index *index, const Tuning *tuning, uint32_t round);

/* Decides whether a task for pairs walks a tree, and if so whose entities look. */
void npr_plan_walk(Task *task, const Tuning *tuning);

static inline npr_stage stage_of(Step step)
{
    if (step.kind == STEP_SORT) return NPR_STAGE_SORT;
    if (step.kind == STEP_GATHER) return NPR_STAGE_GATHER;
    return step.kind > STEP_GATHER ? NPR_STAGE_CELLS : NPR_STAGE_KEYS;
}

static inline Pass looking_pass(const Task *task)
{
    Pass pass = task->pass;
    pass.side += task->looker;
    return pass;
}

/* What a walk's tally is opened with, beside the task's second set. Queries have no faults to
 * report, so their set stands in for them. */
typedef struct {
    const Index *first;
    Pass pass;
} Opening;

static inline Opening opening_of(const Task *task)
{
    Opening opening = {task->sets[has_queries(task)], task->pass};
    if (has_queries(task)) opening.pass.side = SIDE_WITHIN;
    return opening;
}

/* The scan of the task's method. */
npr_status npr_scan(Engine *engine, Task *task);

#endif

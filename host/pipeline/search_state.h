/* From built sets to the output that a request asks for, in steps that never wait for a device. */
#ifndef NPR_SEARCH_STATE_H
#define NPR_SEARCH_STATE_H

#include "history.h"
#include "verlet.h"

typedef enum {
    PHASE_IDLE, /* Nothing was submitted, or the submit failed. */
    PHASE_SCANNING,
    PHASE_FETCHING,
    PHASE_DONE,
    PHASE_DETACHED /* Its commands are queued or in a graph, and the host takes no more steps. */
} Phase;

/* For chunks that do not fit together, which are found a range of rows at a time. */
typedef struct {
    uint64_t pairs_left;
    double rows; /* In the next range. */
} RowRanges;

typedef npr_status (*SearchStage)(Engine *engine, struct SearchState *state);
#define MAX_STAGES 8

typedef struct SearchState {
    Task task;
    npr_request request;            /* Checked, and never changed after the submit. */
    SearchStage stages[MAX_STAGES]; /* They end with NULL. */
    SinkBuffers sink;               /* Of the latest attempt. */
    Needs needs;
    Storage storage;
    Candidates candidates;
    HistoryFrame frame; /* In the request's history. */

    StageTimes times;
    uint32_t
        launches; /* That its last traversal suggests for the next: see kernels/sinks/stop.h. */

    Phase phase;
    uint64_t attempts;
    Event event; /* After the phase's commands. */
    RowRanges ranges;
    uint64_t fetched[OUTPUT_COUNT];  /* Bytes of each output on their way to the host, */
    uint64_t expected[OUTPUT_COUNT]; /* and how many the last frame had. */

    npr_status status;
    npr_result result;
    char message[256];
} SearchState;

static inline bool is_unfinished(const SearchState *state)
{
    return state->phase == PHASE_SCANNING || state->phase == PHASE_FETCHING;
}

static inline bool has_details(const npr_request *request)
{
    return request->lists || request->shifts || request->distances;
}

/* The task's sets and pass, and the request, are filled in and checked. */
npr_status npr_begin_search(Engine *engine, SearchState *state);

/* Takes every step that the device is ready for or, with `wait`, all. Once the phase is PHASE_DONE,
 * the status, result and message are set. */
void npr_advance(Engine *engine, SearchState *state, bool wait);

/* Ends an unfinished search, with no more calls of a chunk callback. */
void npr_settle(Engine *engine, SearchState *state);

#endif

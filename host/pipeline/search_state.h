/* From built sets to the output that a request asks for, in steps that never wait for a device. */
#ifndef NPR_SEARCH_STATE_H
#define NPR_SEARCH_STATE_H

#include "bin_edges.h"
#include "callbacks.h"
#include "history.h"
#include "verlet.h"

typedef enum {
    PHASE_IDLE, /* Nothing was submitted, or the submit failed. */
    PHASE_SCANNING,
    PHASE_FETCHING,
    PHASE_DONE,
    PHASE_DETACHED /* Its commands are queued or in a graph, and the host takes no more steps. */
} Phase;

/* See chunk_ranges.h. */
typedef struct {
    uint64_t pairs_left;
    double length; /* Of the next range. */
} Ranges;

/* See kept_list.h. */
typedef struct {
    bool is_valid;
    npr_request request;
    npr_result result;
    uint64_t generations[2]; /* Of the indexes that it came from, */
    uint64_t history_frame;  /* and of the frame that it was in its history. */
} KeptList;

typedef struct SearchState {
    Task task;
    npr_request request; /* Checked, and never changed after the submit. */
    SinkBuffers sink;    /* Of the latest attempt. */
    Needs needs;
    Storage storage;
    Candidates candidates;
    HistoryFrame frame; /* In the request's history. */

    KeptList kept;
    BinEdges bin_edges;
    Callbacks callbacks;

    uint64_t last_count; /* Of the pairs in the last whole attempt, which the next may be like. */
    StageTimes times;
    uint32_t launches; /* For the next traversal: see kernels/sinks/stop.h. */

    Phase phase;
    uint64_t attempts;
    Event event; /* After the phase's commands. */
    Ranges ranges;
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
    return request->lists || request->shifts || request->distances || request->vectors ||
           request->edge_index || request->times;
}

static inline bool stores_pairs(const npr_request *request)
{
    return request->output != NPR_OUTPUT_COUNT && request->output != NPR_OUTPUT_NEIGHBOURS &&
           !request->reduction;
}

/* A history compares sorted pairs. */
static inline bool sorts_pairs(const npr_request *request)
{
    return request->sorted || request->history;
}

/* What the result's `rebuilt` is, or will be. */
static inline bool is_rebuilding(const SearchState *state)
{
    return state->request.candidates && state->attempts > 0;
}

/* The task's sets and pass, and the request, are filled in and checked. */
npr_status npr_begin_search(Engine *engine, SearchState *state);

/* Takes every step that the device is ready for or, with `wait`, all. Once the phase is PHASE_DONE,
 * the status, result and message are set. */
void npr_advance(Engine *engine, SearchState *state, bool wait);

/* Ends an unfinished search, with no more calls of a chunk callback. */
void npr_settle(Engine *engine, SearchState *state);

/* Waits for the device. */
void npr_release_search_state(Engine *engine, SearchState *state);

#endif

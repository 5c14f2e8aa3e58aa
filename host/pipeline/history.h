/* A history: the pair caches of its last frame and of those in flight. */
#ifndef NPR_HISTORY_H
#define NPR_HISTORY_H

#include "task.h"

#define MAX_PENDING 2
#define CACHES (MAX_PENDING + 1)

/* A pair cache, as the host knows it. */
typedef struct {
    Buffer buffer;
    CacheLayout layout;
    uint64_t generation; /* Differs for every attempt that writes a cache of this history. */
} CachedFrame;

/* An unfinished search's place in a history. */
typedef struct {
    npr_history *history;
    struct SearchState *state;
    CachedFrame *cached;
    uint64_t compared_generation;
    uint64_t kept_generation; /* As in KnownPairs. */
    bool is_patch;            /* It writes no cache, but only adds */
    uint32_t toggle_count;    /* this many toggles. */
} HistoryFrame;

struct npr_history {
    npr_context *context;
    npr_history *next;
    CachedFrame cached[CACHES];
    CachedFrame *latest;                /* Of the last frame that succeeded, or NULL. */
    HistoryFrame *pending[MAX_PENDING]; /* The oldest first, then NULL. */
    uint64_t generations;
    uint64_t most_bytes; /* That a cache has had. */

    /* Frames whose events were known only patch the latest cache: see history_patches.c. */
    uint64_t kept_generation; /* Of the last frame that succeeded. */
    PairList toggles, spare;
    uint32_t patched_rows;
};

/* Refuses a third unfinished frame, and a task that the previous one cannot be compared with. */
npr_status npr_check_frame(Engine *engine, const npr_history *history, bool has_two_sets);

void npr_begin_frame(npr_history *history, HistoryFrame *frame, struct SearchState *state);

/* The unfinished search that comes before this frame's, or NULL. */
struct SearchState *npr_earlier_search(const HistoryFrame *frame);

/* The most pairs that the previous frame can have. */
uint64_t npr_former_pairs(const HistoryFrame *frame);

/* Compares the sink's pairs with those of the frame before, and keeps them for the next. `contacts`
 * has the three outputs, and nothing else. */
npr_status npr_compare_frames(Engine *engine, HistoryFrame *frame, Task *task,
                              const SinkBuffers *sink, bool is_by_id, ContactArguments contacts);

/* Lays out a cache for these counts, ids and capacity, and gives it a buffer. */
npr_status npr_reserve_cache(Engine *engine, npr_history *history, CachedFrame *cached,
                             CacheLayout layout);

/* In place of npr_compare_frames, for pairs that follow the history. `rows` is the set's count. */
npr_status npr_patch_frame(Engine *engine, HistoryFrame *frame, const KnownPairs *known,
                           uint32_t rows);

/* Ends an unfinished search that patches the history, since no frame can be compared with it. */
void npr_settle_patch(Engine *engine, npr_history *history);

/* Brings the latest cache up to date, as a frame that is no patch needs. Before one that is, it
 * does so only if the toggles have piled up. */
npr_status npr_apply_patches(Engine *engine, npr_history *history, bool is_patch);

/* False if the last attempt compared with a frame that has since failed or been scanned again. */
bool npr_frame_is_current(const HistoryFrame *frame);

void npr_end_frame(HistoryFrame *frame, bool succeeded, uint64_t pairs);

#endif

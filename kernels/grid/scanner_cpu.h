/* What one worker keeps while it scans. A run is one entity and a range of candidates. */
#ifndef NPR_SCANNER_CPU_H
#define NPR_SCANNER_CPU_H

#include "../sinks/hit_buffer.h"
#include "sorted_keys.h"

#define RUN_ROOM 256
#define RUN_SLOTS (RUN_ROOM + 2 * LANES)

typedef struct {
    uint32_t owner[RUN_SLOTS]; /* A position. */
    uint32_t begin[RUN_SLOTS];
    uint32_t end[RUN_SLOTS];
} Runs;

typedef struct {
    IndexView own, other;
    SortedKeys keys;
    uint64_t tests;
    uint32_t queued;
    uint32_t faces; /* Unless ANY_FACES, the queued runs hit only what is nearest across these. */
    uint32_t distant_steps; /* See vectors_cpu.h, for this and the next. */
    bool runs_are_short;
    Runs runs; /* Queued as ranges of keys, and tested as ranges of positions. */
    Mask overlaps[RUN_SLOTS];
    Mask near[RUN_SLOTS];
    Runs hitting; /* In place of its end, each has the mask of its hits. */
    PendingHits hits;
} Scanner;

FUNCTION void open_scanner(Scanner *scanner, IndexView own, IndexView other, Sink sink)
{
    scanner->own = own;
    scanner->other = other;
    scanner->tests = scanner->queued = scanner->distant_steps = 0;
    scanner->faces = ANY_FACES;
    scanner->runs_are_short = false;
    open_hits(&scanner->hits, sink, FILTER_BETWEEN(sink.pass, own, other));
    scanner->keys = take_over_keys(&scanner->hits.filter, own, other);
}

#endif

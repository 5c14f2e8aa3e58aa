/* Room in a sink for one worker's hits.
 *
 * A reservation is an atomic on a counter that all workers share, and many cores would queue for
 * it. So a host thread first stages thousands of hits in its scratch memory. */
#ifndef NPR_SLOTS_H
#define NPR_SLOTS_H

#include "../platform/group.h"
#include "sink.h"

/* A pair is two words side by side. A CPU's candidate is a word in each of RUN_WORDS planes. */
typedef struct {
    GLOBAL uint32_t *words;
    size_t plane_length;
    uint32_t count; /* Fewer than were asked for, if the sink is full. */
} HitSlots;

FUNCTION size_t words_side_by_side(const Sink *sink)
{
    return sink->kind == SINK_CANDIDATES ? 1 : 2;
}

FUNCTION HitSlots reserve_slots(const Sink *sink, uint32_t count)
{
    const uint32_t slot = reserve_pairs(*sink, count);
    return (HitSlots){sink->pairs + slot * words_side_by_side(sink), sink->capacity,
                      min_uint(count, sink->capacity - slot)};
}

typedef struct {
    GLOBAL uint32_t *words; /* NULL if hits go straight to the sink. */
    uint32_t count;
} Staging;

#if !ON_HOST

#define open_staging() ((Staging){0, 0})
#define flush_staging(staging, sink)
#define take_slots(staging, sink, count) reserve_slots(sink, count)

#else

#define STAGED_HITS (HOST_SCRATCH_WORDS / RUN_WORDS)

#define open_staging() ((Staging){npr_group.scratch, 0})

OUTLINED void flush_staging(Staging *staging, const Sink *sink)
{
    if (!staging->count) return;
    const HitSlots slots = reserve_slots(sink, staging->count);
    const size_t planes = sink->kind == SINK_CANDIDATES ? RUN_WORDS : 1;
    for (size_t k = 0; slots.count && k < planes; k++) {
        memcpy(slots.words + k * slots.plane_length, staging->words + k * STAGED_HITS,
               slots.count * words_side_by_side(sink) * sizeof(uint32_t));
    }
    staging->count = 0;
}

FUNCTION HitSlots take_slots(Staging *staging, const Sink *sink, uint32_t count)
{
    if (!staging->words) return reserve_slots(sink, count);
    if (staging->count + count > STAGED_HITS) flush_staging(staging, sink);
    const size_t first = staging->count;
    staging->count += count;
    return (HitSlots){staging->words + first * words_side_by_side(sink), STAGED_HITS, count};
}

#endif

#endif

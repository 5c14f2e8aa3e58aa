#include "chunks.h"

#include "base/numbers.h"
#include "outputs.h"

#define DEFAULT_CHUNK (UINT64_C(1) << 24)

uint64_t npr_chunk_capacity(const npr_request *request)
{
    return request->capacity ? request->capacity : DEFAULT_CHUNK;
}

static const void *output_from(const SearchState *state, Store output, uint64_t first, size_t each)
{
    const char *values = npr_output_of(state, output);
    return values ? values + first * each : NULL;
}

/* A program gets the size that its own header has, which the size of its request tells. */
static size_t chunk_size(const npr_request *request)
{
    return request->size > offsetof(npr_request, times) ? sizeof(npr_chunk)
                                                        : offsetof(npr_chunk, times);
}

/* Of `count` pairs or entries, from `first` on. */
static npr_chunk chunk_from(const SearchState *state, uint64_t first, uint64_t count)
{
    const size_t real = real_bytes(state->task.sets[0]->layout.variant);
    return (npr_chunk){.size = chunk_size(&state->request),
                       .count = count,
                       .pairs = output_from(state, STORE_PAIRS, first, sizeof(npr_pair)),
                       .shifts = output_from(state, STORE_SHIFTS, first, sizeof(npr_shift)),
                       .distances = {output_from(state, STORE_DISTANCES, first, real)},
                       .neighbours = output_from(state, STORE_NEIGHBOURS, first, sizeof(uint32_t)),
                       .times = {output_from(state, STORE_TIMES, first, real)}};
}

static bool deliver_pairs(const SearchState *state)
{
    const npr_request *request = &state->request;
    const uint64_t count = npr_counters_of(state)->written;
    for (uint64_t done = 0; done < count; done += npr_chunk_capacity(request)) {
        if (is_cancelled(&state->task)) break;
        const npr_chunk chunk =
            chunk_from(state, done, smaller(npr_chunk_capacity(request), count - done));
        if (!request->on_chunk(request->user, &chunk)) return false;
    }
    return true;
}

/* Offsets are counted again from each chunk's first, in place. */
static bool deliver_lists(const SearchState *state)
{
    const npr_request *request = &state->request;
    const Range rows = npr_listed_rows(&state->task);
    uint64_t *offsets = npr_output_of(state, STORE_OFFSETS);
    uint64_t done = 0;
    for (uint32_t row = rows.begin; row < rows.end && !is_cancelled(&state->task);) {
        uint32_t lists = 0;
        offsets[0] = 0;
        do offsets[++lists] -= done;
        while (row + lists < rows.end && offsets[lists + 1] - done <= npr_chunk_capacity(request));
        npr_chunk chunk = chunk_from(state, done, offsets[lists]);
        chunk.first_row = row;
        chunk.row_count = lists;
        chunk.offsets = offsets;
        if (!request->on_chunk(request->user, &chunk)) return false;
        done += offsets[lists];
        offsets += lists;
        row += lists;
    }
    return true;
}

/* A device's lists come to a callback for neighbours this way. */
static bool deliver_neighbourhoods(const SearchState *state)
{
    const Range rows = npr_listed_rows(&state->task);
    const uint64_t *offsets = npr_output_of(state, STORE_OFFSETS);
    for (uint32_t row = rows.begin; row < rows.end && !is_cancelled(&state->task);
         row++, offsets++) {
        const npr_chunk list = chunk_from(state, offsets[0], offsets[1] - offsets[0]);
        const npr_neighbourhood found = {.size = sizeof found,
                                         .row = row,
                                         .count = (uint32_t)list.count,
                                         .neighbours = list.neighbours,
                                         .shifts = list.shifts,
                                         .distances = list.distances};
        if (!state->request.on_neighbours(state->request.user, &found)) return false;
    }
    return true;
}

npr_status npr_deliver_chunks(Engine *engine, const SearchState *state)
{
    if (state->request.on_neighbours)
        return deliver_neighbourhoods(state)
                   ? NPR_OK
                   : FAIL(engine, NPR_STOPPED, "the callback stopped the search");
    if (state->request.lists ? deliver_lists(state) : deliver_pairs(state)) return NPR_OK;
    return FAIL(engine, NPR_STOPPED, "the chunk callback stopped the search");
}

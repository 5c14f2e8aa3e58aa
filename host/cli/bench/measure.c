#include "measure.h"

#include "opencl/resident.h"
#include "report.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct run {
    measurement *out;
    engine finder;
    cl_command_queue queue; /* NULL unless the data is resident. */
    cl_mem resident_rows;
    float *moved_rows;
    input_frame current; /* The next frame's shapes, wherever they are. */
    npr_result result;
} run;

static bool place_shapes(run *self, uint64_t frame_number, failure *why)
{
    const input_frame *home = self->out->item;
    npr_shapes *shapes = &self->current.data.shapes;
    double step = self->out->chosen->move;
    self->current = *home;
    if (step > 0) {
        span rows = input_rows(shapes);
        if (!self->moved_rows) self->moved_rows = malloc(rows.length + 1);
        if (!self->moved_rows) return FAIL_NO_MEMORY(why);
        *shapes = scene_move(shapes, step, frame_number, self->moved_rows);
    }
    return !self->queue || resident_upload(self->queue, shapes, &self->resident_rows, why);
}

static bool run_frame(run *self, failure *why)
{
    const options *chosen = self->out->chosen;
    npr_request request = {.size = sizeof request, .sorted = chosen->sorted};
    if (self->queue) request.output = NPR_OUTPUT_DEVICE;
    if (chosen->count_only) request.output = NPR_OUTPUT_COUNT;
    return engine_run(&self->finder, &self->current, &request, &self->result, why) &&
           (!self->queue || opencl_check(opencl.Finish(self->queue), "finish the frame", why));
}

static bool take_answer(const run *self, answer *out, failure *why)
{
    out->pairs = self->result.count;
    if (self->out->chosen->count_only) return true;
    if (self->queue)
        return resident_checksum(self->queue, self->finder.search, out->pairs, &out->checksum, why);
    out->checksum = npr_checksum(self->result.pairs, out->pairs);
    return true;
}

static bool warm_up(run *self, answer *found, failure *why)
{
    measurement *out = self->out;
    double began = now_ms();
    if (!engine_open(&self->finder, &out->which->choice, out->chosen, why)) return false;
    out->info = self->finder.info;
    if (out->which->resident) self->queue = npr_cl_queue(self->finder.context);
    if (!place_shapes(self, 0, why) || !run_frame(self, why)) return false;
    out->cold_ms = now_ms() - began;
    return take_answer(self, found, why);
}

/* Unless the scene moves, frames run back to back: only the last one's pairs are read. */
static bool time_frames(run *self, failure *why)
{
    measurement *out = self->out;
    for (uint64_t k = 0, fastest = 0; k < out->chosen->timed_frames; k++) {
        progress_show("frame %" PRIu64 " on %.50s", k + 1, self->finder.title);
        if (out->chosen->move > 0 && !place_shapes(self, k + 1, why)) return false;
        double began = now_ms();
        if (!run_frame(self, why)) return false;
        out->frame_ms[k] = now_ms() - began;

        out->found.total_pairs += self->result.count;
        if (out->frame_ms[k] > out->frame_ms[fastest]) continue;
        fastest = k;
        out->fastest = self->result;
    }
    return take_answer(self, &out->found, why);
}

static bool check_repeatable(const measurement *self, const answer *first, failure *why)
{
    bool same = self->found.checksum == first->checksum &&
                self->found.total_pairs == first->pairs * self->chosen->timed_frames;
    return same || self->chosen->move > 0 ||
           FAIL_WITH(why, STATUS_DIFFERENT,
                     "the same shapes gave different pairs on a later frame");
}

bool measure(measurement *self, failure *why)
{
    run state = {.out = self};
    answer first = {0};
    bool ok = warm_up(&state, &first, why) && time_frames(&state, why) &&
              check_repeatable(self, &first, why);
    if (state.resident_rows) opencl.ReleaseMemObject(state.resident_rows);
    engine_close(&state.finder);
    free(state.moved_rows);
    return ok;
}

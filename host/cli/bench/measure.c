#include "measure.h"

#include "async.h"
#include "opencl/resident.h"
#include "report.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct run {
    measurement *out;
    engine finder;
    cl_command_queue queue; /* NULL unless the data is resident. */
    cl_mem resident_rows, resident_against;
    float *moved_rows;
    uint64_t *scene_ids;
    input_frame current; /* The next frame's shapes, wherever they are. */
    input_frame against;
    npr_result result;
    caller_time spent;
} run;

/* As an engine's handles might, these fill 64 bits and do not follow the rows. An odd factor keeps
 * them distinct. */
static bool make_scene_ids(run *self, failure *why)
{
    uint64_t count = self->out->item->data.shapes.count;
    self->scene_ids = calloc(count + 1, sizeof *self->scene_ids);
    if (!self->scene_ids) return FAIL_NO_MEMORY(why);
    for (uint64_t row = 0; row < count; row++)
        self->scene_ids[row] = row * UINT64_C(0x9e3779b97f4a7c15);
    return true;
}

static bool place_shapes(run *self, uint64_t frame_number, failure *why)
{
    const input_frame *home = self->out->item;
    npr_shapes *shapes = &self->current.data.shapes;
    double step = self->out->chosen->move;
    self->current = *home;
    if (self->scene_ids) shapes->ids.data = self->scene_ids;
    if (step > 0) {
        span rows = input_rows(shapes);
        if (!self->moved_rows) self->moved_rows = malloc(rows.length + 1);
        if (!self->moved_rows) return FAIL_NO_MEMORY(why);
        *shapes = scene_move(shapes, step, frame_number, self->moved_rows);
    }
    if (self->queue && home->against) {
        self->against = *home->against;
        self->current.against = &self->against;
        if (!resident_upload(self->queue, &self->against.data.shapes, &self->resident_against, why))
            return false;
    }
    return !self->queue || resident_upload(self->queue, shapes, &self->resident_rows, why);
}

static bool run_frame(run *self, failure *why)
{
    const options *chosen = self->out->chosen;
    engine *finder = &self->finder;
    npr_request request =
        engine_request(finder, chosen->count_only ? NPR_OUTPUT_COUNT : NPR_OUTPUT_GROW);
    if (self->queue && request.output == NPR_OUTPUT_GROW) request.output = NPR_OUTPUT_DEVICE;
    request.sorted = chosen->sorted;
    bool ok = chosen->async
                  ? async_run(finder, &self->current, &request, &self->result, &self->spent, why)
                  : engine_run(finder, &self->current, &request, &self->result, why);
    return ok &&
           (!self->queue || opencl_check(opencl.Finish(self->queue), "finish the frame", why));
}

static bool take_answer(const run *self, answer *out, failure *why)
{
    out->pairs = self->result.count;
    out->began = self->result.began_count;
    out->ended = self->result.ended_count;
    if (self->out->chosen->count_only) return true;
    if (self->queue)
        return resident_checksum(self->queue, self->finder.search, out->pairs, &out->checksum, why);
    out->checksum = npr_checksum(self->result.pairs, out->pairs);
    return true;
}

static bool warm_up(run *self, answer *found, failure *why)
{
    measurement *out = self->out;
    if (out->chosen->events && !out->chosen->operand && !make_scene_ids(self, why)) return false;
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
        out->caller_wall_ms[k] = self->spent.wall_ms;
        out->caller_cpu_ms[k] = self->spent.cpu_ms;

        out->found.total_pairs += self->result.count;
        out->found.total_events += self->result.began_count + self->result.ended_count;
        if (out->frame_ms[k] > out->frame_ms[fastest]) continue;
        fastest = k;
        out->fastest = self->result;
    }
    return take_answer(self, &out->found, why);
}

static bool check_repeatable(const measurement *self, const answer *first, failure *why)
{
    bool same = self->found.checksum == first->checksum && self->found.total_events == 0 &&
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
    if (state.resident_against) opencl.ReleaseMemObject(state.resident_against);
    engine_close(&state.finder);
    free(state.moved_rows);
    free(state.scene_ids);
    return ok;
}

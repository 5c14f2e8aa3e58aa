#include "measure.h"

#include "async.h"
#include "list_checksum.h"
#include "progress.h"
#include "report.h"
#include "resident.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct run {
    measurement *out;
    engine finder;
    device_memory device; /* Open only if the data is resident. */
    void *resident_rows, *resident_against;
    void *moved_rows;
    uint64_t *scene_ids;
    input_frame current; /* The next frame's shapes, wherever they are. */
    input_frame against;
    npr_result result;
    caller_time spent;
} run;

static bool is_resident(const run *self)
{
    return self->device.api;
}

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

static bool moves(const options *chosen)
{
    return chosen->move > 0 || chosen->drift > 0;
}

/* With --move, entities go out and come back, so that the scene keeps its density. */
static double distance_from_home(const options *chosen, uint64_t frame_number)
{
    enum { FRAMES_OUT = 8 };
    uint64_t phase = frame_number % (2 * FRAMES_OUT);
    return chosen->drift * (double)frame_number +
           chosen->move * (double)(phase < FRAMES_OUT ? phase : 2 * FRAMES_OUT - phase);
}

static bool place_shapes(run *self, uint64_t frame_number, failure *why)
{
    const input_frame *home = self->out->item;
    npr_shapes *shapes = &self->current.data.shapes;
    const options *chosen = self->out->chosen;
    self->current = *home;
    if (self->scene_ids) shapes->ids.data = self->scene_ids;
    if (moves(chosen)) {
        span rows = shapes_rows(shapes);
        if (!self->moved_rows) self->moved_rows = malloc(rows.length + 1);
        if (!self->moved_rows) return FAIL_NO_MEMORY(why);
        *shapes = scene_move(shapes, distance_from_home(chosen, frame_number), self->moved_rows);
    }
    if (is_resident(self) && home->against) {
        self->against = *home->against;
        self->current.against = &self->against;
        if (!resident_upload(&self->device, &self->against.data.shapes, &self->resident_against,
                             why))
            return false;
    }
    return !is_resident(self) || resident_upload(&self->device, shapes, &self->resident_rows, why);
}

static bool run_frame(run *self, failure *why)
{
    const options *chosen = self->out->chosen;
    engine *finder = &self->finder;
    npr_request request =
        engine_request(finder, chosen->count_only ? NPR_OUTPUT_COUNT : NPR_OUTPUT_GROW);
    if (is_resident(self) && request.output == NPR_OUTPUT_GROW) request.output = NPR_OUTPUT_DEVICE;
    request.sorted = chosen->sorted;
    request.lists = chosen->lists;
    request.distances = chosen->distances;
    bool ok = chosen->async
                  ? async_run(finder, &self->current, &request, &self->result, &self->spent, why)
                  : engine_run(finder, &self->current, &request, &self->result, why);
    return ok && (!is_resident(self) || self->device.api->finish(self->device.queue, why));
}

static bool checksum_lists(const run *self, uint64_t *checksum, failure *why)
{
    uint64_t rows = self->current.data.shapes.count;
    bool are_mirrored = self->out->chosen->lists == NPR_LISTS_FULL && !self->current.against;
    if (!is_resident(self)) return lists_checksum(&self->result, rows, are_mirrored, checksum, why);
    uint64_t *offsets = NULL;
    uint32_t *neighbours = NULL;
    bool ok = resident_lists(&self->device, self->finder.search, rows, &offsets, &neighbours, why);
    npr_result copy = {.count = self->result.count, .offsets = offsets, .neighbours = neighbours};
    ok = ok && lists_checksum(&copy, rows, are_mirrored, checksum, why);
    free(offsets);
    free(neighbours);
    return ok;
}

static bool take_answer(const run *self, answer *out, failure *why)
{
    out->pairs = self->result.count;
    out->began = self->result.began_count;
    out->ended = self->result.ended_count;
    if (self->out->chosen->count_only) return true;
    if (self->out->chosen->lists) return checksum_lists(self, &out->checksum, why);
    if (is_resident(self))
        return resident_checksum(&self->device, self->finder.search, out->pairs, &out->checksum,
                                 why);
    out->checksum = npr_checksum(self->result.pairs, out->pairs);
    return true;
}

static bool warm_up(run *self, answer *found, failure *why)
{
    measurement *out = self->out;
    if (out->chosen->events && !out->chosen->operand && !make_scene_ids(self, why)) return false;
    progress_show("warming up");
    double began = now_ms();
    if (!engine_open(&self->finder, &out->which->choice, out->chosen, why)) return false;
    if (out->which->resident && !device_memory_open(&self->device, self->finder.context, why))
        return false;
    if (!place_shapes(self, 0, why) || !run_frame(self, why)) return false;
    out->cold_ms = now_ms() - began;
    out->info = self->finder.info;
    return take_answer(self, found, why);
}

/* Unless the scene moves, frames run back to back: only the last one's pairs are read. */
static bool time_frames(run *self, failure *why)
{
    measurement *out = self->out;
    for (uint64_t k = 0, fastest = 0; k < out->chosen->timed_frames; k++) {
        progress_show("frame %" PRIu64 " on %.50s", k + 1, self->finder.title);
        if (moves(out->chosen) && !place_shapes(self, k + 1, why)) return false;
        double began = now_ms();
        if (!run_frame(self, why)) return false;
        out->frame_ms[k] = now_ms() - began;
        out->caller_wall_ms[k] = self->spent.wall_ms;
        out->caller_cpu_ms[k] = self->spent.cpu_ms;
        out->within_margin[k] = self->result.within_margin;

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
    return same || moves(self->chosen) ||
           FAIL_WITH(why, STATUS_DIFFERENT,
                     "the same shapes gave different pairs on a later frame");
}

static void close_run(run *self)
{
    device_memory_release(&self->device, self->resident_rows);
    device_memory_release(&self->device, self->resident_against);
    device_memory_close(&self->device);
    engine_close(&self->finder);
    free(self->moved_rows);
    free(self->scene_ids);
}

/* Finds the last frame's pairs again, on the C path and with no margin. */
static bool check_margin(const measurement *self, failure *why)
{
    if (self->chosen->set.margin == 0) return true;
    options plain = *self->chosen;
    plain.set.margin = 0;
    plain.events = false;
    run state = {.out = &(measurement){.item = self->item, .chosen = &plain}};
    answer expected = {0};
    bool ok =
        engine_open(&state.finder, &(engine_choice){.backend = NPR_BACKEND_CPU}, &plain, why) &&
        place_shapes(&state, plain.timed_frames, why) && run_frame(&state, why) &&
        take_answer(&state, &expected, why);
    close_run(&state);
    return ok &&
           ((expected.pairs == self->found.pairs && expected.checksum == self->found.checksum) ||
            FAIL_WITH(why, STATUS_DIFFERENT, "the pairs differ from those found with no margin"));
}

bool measure(measurement *self, failure *why)
{
    run state = {.out = self};
    answer first = {0};
    bool ok = warm_up(&state, &first, why) && time_frames(&state, why) &&
              check_repeatable(self, &first, why);
    close_run(&state);
    return ok && check_margin(self, why);
}

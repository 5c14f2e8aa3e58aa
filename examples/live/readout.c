#include "readout.h"

#include "scene.h"

#include <inttypes.h>
#include <stdio.h>

const char *const readout_labels[READOUT_LINES] = {"entities", "pairs",  "tests",   "n(n-1)/2",
                                                   "tested",   "method", "backend", "broad phase"};
const char *const backend_names[BACKEND_COUNT] = {"C, one thread", "C, all cores", "OpenCL"};

static void describe_method(const Frame *frame, char *text, size_t room)
{
    Vec2 cell = frame->cell_size;
    if (frame->method == NPR_METHOD_BRUTE)
        snprintf(text, room, "brute force");
    else if (frame->method == NPR_METHOD_TREE)
        snprintf(text, room, "tree");
    else if (frame->method == NPR_METHOD_SWEEP)
        snprintf(text, room, "sweep and prune");
    else if (fminf(cell.x, cell.y) > 2 * frame->world.corner.x)
        snprintf(text, room, "grid of one cell");
    else
        snprintf(text, room, "grid %.1f x %.1f%s", cell.x, cell.y,
                 frame->settings.cell_size > 0 ? "" : " auto");
}

Readout read_frame(const Frame *frame)
{
    Readout readout = {0};
    const size_t room = sizeof readout.values[0];
    Settings settings = frame->settings;
    snprintf(readout.values[ENTITIES], room, "%" PRIu32, frame->world.count);
    snprintf(readout.values[PAIRS], room, "%" PRIu64, frame->pair_count);
    snprintf(readout.values[TESTS], room, "%" PRIu64, frame->tests);
    snprintf(readout.values[POSSIBLE], room, "%" PRIu64, frame->possible_pairs);
    snprintf(readout.values[TESTED], room, "%.3g%%",
             100 * (double)frame->tests / (double)frame->possible_pairs);
    describe_method(frame, readout.values[METHOD], room);
    snprintf(readout.values[BACKEND], room, "%s%s", backend_names[settings.backend],
             settings.backend != OPENCL ? ""
             : frame->device.is_gpu     ? " on a GPU"
                                        : ", no GPU");
    snprintf(readout.values[TIME], room, "%.2f ms", frame->broad_phase_ms);
    if (settings.scene->report)
        settings.scene->report(frame, readout.status, sizeof readout.status);
    return readout;
}

void print_readout(const Frame *frame, const Meters *meters)
{
    Readout readout = read_frame(frame);
    for (int line = 0; line < READOUT_LINES; line++)
        printf("%s: %s\n", readout_labels[line], readout.values[line]);
    if (frame->note[0]) printf("note: %s\n", frame->note);
    printf("scene: %s\n", frame->settings.scene->name);
    if (readout.status[0]) printf("status: %s\n", readout.status);
    for (int kind = 0; kind < BACKEND_COUNT; kind++) {
        Meter meter = meters->of[kind];
        if (meter.frames == 0) continue;
        printf("%s: %.1f frames/s, %.2f ms or %.1f%% in the broad phase\n", backend_names[kind],
               1000 / meter.frame_ms, meter.broad_phase_ms,
               100 * meter.broad_phase_ms / meter.frame_ms);
    }
}

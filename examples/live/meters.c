#include "meters.h"

static bool same_work(Settings a, Settings b)
{
    return a.scene == b.scene && a.count == b.count && a.cell_size == b.cell_size &&
           a.brute == b.brute;
}

void measure_frame(Meters *meters, const Frame *frame, double frame_ms)
{
    Settings now = frame->settings, before = meters->settings;
    if (!same_work(now, before)) *meters = (Meters){0};
    meters->settings = now;
    /* The first frame after a change allocates and builds kernels, and a paused one has no step. */
    if (!same_work(now, before) || now.backend != before.backend || now.paused) return;

    Meter *meter = &meters->of[now.backend];
    meter->frames++;
    double weight = fmax(1.0 / meter->frames, fmin(meter->frame_ms / 1000, 1));
    meter->frame_ms += weight * (frame_ms - meter->frame_ms);
    meter->broad_phase_ms += weight * (frame->broad_phase_ms - meter->broad_phase_ms);
}

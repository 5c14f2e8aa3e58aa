/* A render loop that draws one frame while nearpairs searches the next (docs/live.md). */
#include "arguments.h"
#include "broad_phase.h"
#include "controls.h"
#include "dashboard.h"
#include "readout.h"
#include "scene.h"

#include <stdlib.h>

static const double min_picture_ms = 8;
static const Colour outside = 0x07090e, inside = 0x0d111a;

typedef struct Demo {
    Options options;
    Window window;
    Pointer pointer;
    Finder finder;
    Meters meters;
    Frame *shown;     /* Searched. It has no scene until the first search ends. */
    Frame *in_flight; /* Being searched. */
    uint32_t frames_done;
    double shown_at_ms;
} Demo;

static double now_ms(void)
{
    return 1000 * (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static bool same_world(Settings a, Settings b)
{
    return a.scene == b.scene && a.count == b.count;
}

static void draw(Demo *demo, const char *note)
{
    const Canvas *view = &demo->window.view;
    const Frame *frame = demo->shown;
    if (demo->frames_done == 0) return;
    clear_canvas(view, outside);
    draw_box(view, scale(-1, frame->world.corner), frame->world.corner, inside);
    frame->settings.scene->draw(view, frame);
    draw_dashboard(&demo->window, frame, &demo->meters, note);
}

/* Makes the next world from the one that is shown, this many seconds later, and submits it. */
static bool start_next_frame(Demo *demo, float seconds)
{
    Settings settings = demo->options.settings;
    const Scene *scene = settings.scene;
    const Frame *last = same_world(settings, demo->shown->settings) ? demo->shown : NULL;
    World *world = &demo->in_flight->world;
    if (last) {
        copy_world(world, &last->world);
    } else {
        reset_world(world, settings.count);
        scene->start(world);
    }
    world->pointer = demo->pointer;
    if (last && !settings.paused) {
        world->time += seconds;
        scene->step(world, last, seconds);
    }
    if (scene->aim) scene->aim(world, last);

    bool was_on_opencl = last && last->settings.backend == OPENCL;
    if (settings.backend == OPENCL && !was_on_opencl && !demo->finder.opencl_failure[0]) {
        /* Building the kernels holds this thread, for seconds if the driver has no cached copy. */
        draw(demo, "Building the OpenCL kernels");
        show_picture(&demo->window);
    }
    return start_search(&demo->finder, demo->in_flight, settings);
}

/* Makes it the one that is shown, and returns the seconds since the last. */
static float take_searched_frame(Demo *demo)
{
    Frame *searched = demo->in_flight;
    Camera *camera = &demo->window.view.camera;
    Settings now = searched->settings, before = demo->shown->settings;
    float zoom = demo->frames_done == 0 ? demo->options.zoom : now.scene->default_zoom;
    if (!same_world(now, before)) show_whole_box(camera, searched->world.corner);
    if (now.scene != before.scene) zoom_at(camera, middle_pixel(camera), zoom);
    demo->in_flight = demo->shown;
    demo->shown = searched;
    demo->frames_done++;

    double frame_ms = now_ms() - demo->shown_at_ms;
    demo->shown_at_ms += frame_ms;
    measure_frame(&demo->meters, searched, frame_ms);
    return (float)frame_ms / 1000;
}

static bool run(Demo *demo)
{
    /* A run of set length takes equal steps, as fast as it can, and draws each frame once. */
    const bool set_length = demo->options.frames > 0;
    if (!start_next_frame(demo, 0)) return false;
    for (;;) {
        double began_ms = now_ms();
        npr_status status = finish_search(&demo->finder, demo->in_flight, set_length);
        if (status == NPR_OK) {
            float seconds = fminf(take_searched_frame(demo), LONGEST_STEP);
            if (demo->frames_done == demo->options.frames) return true;
            if (!start_next_frame(demo, set_length ? LONGEST_STEP : seconds)) return false;
        } else if (status != NPR_PENDING) {
            return false;
        }
        if (!fit_picture_to_window(&demo->window)) return false;
        draw(demo, demo->shown->note);
        show_picture(&demo->window);

        /* Not every renderer waits for the display. */
        double spare_ms = min_picture_ms - (now_ms() - began_ms);
        if (!set_length && spare_ms > 0) SDL_Delay((Uint32)spare_ms);
        if (!handle_events(&demo->options.settings, &demo->window.view.camera, &demo->pointer,
                           &demo->shown->world))
            return true;
    }
}

int main(int argc, char **argv)
{
    static Frame frames[2];
    Demo demo = {
        .options = parse_options(argc, argv), .shown = &frames[0], .in_flight = &frames[1]};
    demo.finder.device_name = demo.options.device;

    bool ok = open_window(&demo.window) && run(&demo);
    if (ok && demo.frames_done > 0) print_readout(demo.shown, &demo.meters);
    if (ok && demo.options.screenshot) {
        draw(&demo, demo.shown->note);
        ok = save_picture(&demo.window, demo.options.screenshot);
    }
    close_finder(&demo.finder);
    close_window(&demo.window);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

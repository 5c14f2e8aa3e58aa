/* A render loop that draws one frame while nearpairs searches the next (docs/live.md). */
#include "arguments.h"
#include "broad_phase.h"
#include "cells.h"
#include "circles.h"
#include "controls.h"
#include "readout.h"

#include <SDL2_gfxPrimitives.h>
#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>

enum { WINDOW_WIDTH = 1280, WINDOW_HEIGHT = 800, MIN_PICTURE_MS = 8 };
static const float fixed_step = 1.0f / 60, longest_step = 0.1f;

typedef struct Demo {
    Options options;
    Finder finder;
    Frame *shown;     /* Searched. Its world is empty until the first search ends. */
    Frame *in_flight; /* Being searched. */
    uint32_t frames_done;
    uint64_t advanced_at_ms;

    SDL_Window *window;
    SDL_Renderer *renderer;
    CircleTextures textures;
    Camera camera;
} Demo;

static void draw(Demo *demo, const char *note)
{
    SDL_Renderer *renderer = demo->renderer;
    const Camera *camera = &demo->camera;
    SDL_GetRendererOutputSize(renderer, &demo->camera.width, &demo->camera.height);
    SDL_SetRenderDrawColor(renderer, 13, 17, 26, 255);
    SDL_RenderClear(renderer);
    if (demo->frames_done == 0) return;

    SDL_FPoint corner = world_corner(demo->shown->world.count);
    SDL_FPoint from = to_screen(camera, (SDL_FPoint){-corner.x, -corner.y});
    SDL_FPoint to = to_screen(camera, corner);
    draw_cells(renderer, camera, demo->shown);
    SDL_SetRenderDrawColor(renderer, 70, 84, 112, 255);
    SDL_RenderDrawRectF(renderer, &(SDL_FRect){from.x, from.y, to.x - from.x, to.y - from.y});
    draw_circles(renderer, camera, demo->shown, &demo->textures);
    draw_readout(renderer, camera, demo->shown, note);
}

static float seconds_to_advance(Demo *demo)
{
    uint64_t now = SDL_GetTicks64();
    float elapsed = (float)(now - demo->advanced_at_ms) / 1000;
    demo->advanced_at_ms = now;
    if (demo->options.settings.paused) return 0;
    return demo->options.frames ? fixed_step : fminf(elapsed, longest_step);
}

static bool start_next_frame(Demo *demo)
{
    Settings settings = demo->options.settings;
    float seconds = seconds_to_advance(demo);
    if (settings.count == demo->shown->world.count)
        advance_world(&demo->in_flight->world, &demo->shown->world, seconds);
    else
        scatter_world(&demo->in_flight->world, settings.count);

    if (settings.opencl && !demo->finder.opencl.context) {
        /* Building the kernels holds this thread, for seconds if the driver has no cached copy. */
        draw(demo, "Building the OpenCL kernels");
        SDL_RenderPresent(demo->renderer);
    }
    return start_search(&demo->finder, demo->in_flight, settings);
}

static void show_searched_frame(Demo *demo)
{
    Frame *searched = demo->in_flight;
    if (demo->frames_done > 0 && searched->world.count != demo->shown->world.count)
        show_whole_world(&demo->camera, searched->world.count);
    demo->in_flight = demo->shown;
    demo->shown = searched;
    demo->frames_done++;
}

static bool run(Demo *demo)
{
    if (!start_next_frame(demo)) return false;
    while (handle_events(&demo->options.settings, &demo->camera)) {
        uint64_t began_ms = SDL_GetTicks64();
        /* A run of set length has no use for a second picture of the same frame. */
        npr_status status = finish_search(&demo->finder, demo->in_flight, demo->options.frames > 0);
        if (status == NPR_OK) {
            show_searched_frame(demo);
            if (demo->frames_done == demo->options.frames) break;
            if (!start_next_frame(demo)) return false;
        } else if (status != NPR_PENDING) {
            return false;
        }
        draw(demo, demo->shown->note);
        SDL_RenderPresent(demo->renderer);

        /* Not every renderer waits for the display. */
        uint64_t spent_ms = SDL_GetTicks64() - began_ms;
        if (spent_ms < MIN_PICTURE_MS) SDL_Delay((Uint32)(MIN_PICTURE_MS - spent_ms));
    }
    return true;
}

static bool open_window(Demo *demo)
{
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WINDOW_WIDTH, WINDOW_HEIGHT, SDL_WINDOW_RESIZABLE,
                                    &demo->window, &demo->renderer) != 0) {
        fprintf(stderr, "live: cannot open a window: %s\n", SDL_GetError());
        return false;
    }
    SDL_SetWindowTitle(demo->window, "nearpairs");
    SDL_SetRenderDrawBlendMode(demo->renderer, SDL_BLENDMODE_BLEND);
    SDL_GetRendererOutputSize(demo->renderer, &demo->camera.width, &demo->camera.height);
    show_whole_world(&demo->camera, demo->options.settings.count);
    zoom_at_centre(&demo->camera, demo->options.zoom);
    return true;
}

static void close_window(Demo *demo)
{
    gfxPrimitivesSetFont(NULL, 0, 0); /* Frees the glyphs' textures. */
    if (demo->renderer) SDL_DestroyRenderer(demo->renderer);
    if (demo->window) SDL_DestroyWindow(demo->window);
    SDL_Quit();
}

static bool save_screenshot(Demo *demo, const char *path)
{
    draw(demo, demo->shown->note);
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, demo->camera.width, demo->camera.height,
                                                        24, SDL_PIXELFORMAT_RGB24);
    bool saved = image &&
                 SDL_RenderReadPixels(demo->renderer, NULL, SDL_PIXELFORMAT_RGB24, image->pixels,
                                      image->pitch) == 0 &&
                 IMG_SavePNG(image, path) == 0;
    if (!saved) fprintf(stderr, "live: cannot save %s: %s\n", path, SDL_GetError());
    SDL_FreeSurface(image);
    return saved;
}

int main(int argc, char **argv)
{
    static Frame frames[2];
    Demo demo = {
        .options = parse_options(argc, argv), .shown = &frames[0], .in_flight = &frames[1]};
    demo.finder.device_name = demo.options.device;

    bool ok = open_window(&demo) && run(&demo);
    if (ok && demo.frames_done > 0) print_readout(demo.shown);
    if (ok && demo.options.screenshot) ok = save_screenshot(&demo, demo.options.screenshot);
    close_finder(&demo.finder);
    close_window(&demo);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

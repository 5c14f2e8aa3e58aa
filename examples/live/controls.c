#include "controls.h"

const char controls_summary[] = "[ ] count    , . cell size    B backend    G grid or brute force"
                                "    Space pause    drag, arrows pan    wheel, - = zoom"
                                "    F fit    Q quit";

static const float counts[] = {MIN_CIRCLES, 200,  500,  1e3f, 2e3f, 5e3f,       1e4f,
                               2e4f,        5e4f, 1e5f, 2e5f, 5e5f, MAX_CIRCLES};
static const float cell_sizes[] = {0, 1, 1.5f, 2, 3, 4, 6, MAX_CELL_SIZE};
static const float zoom_step = 1.25f;
enum { PAN_PIXELS = 64 };

/* The nearest of the rising steps that is above or below the value; the value if there is none. */
static float step_from(float value, bool up, const float *steps, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        float step = steps[up ? k : count - 1 - k];
        if (up ? step > value : step < value) return step;
    }
    return value;
}

static void press(SDL_Keycode key, Settings *settings, Camera *camera)
{
    switch (key) {
    case SDLK_LEFTBRACKET:
    case SDLK_RIGHTBRACKET:
        settings->count = (uint32_t)step_from((float)settings->count, key == SDLK_RIGHTBRACKET,
                                              counts, SDL_arraysize(counts));
        break;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        settings->cell_size = step_from(settings->cell_size, key == SDLK_PERIOD, cell_sizes,
                                        SDL_arraysize(cell_sizes));
        break;
    case SDLK_b:
        settings->opencl = !settings->opencl;
        break;
    case SDLK_g:
        settings->brute = !settings->brute;
        break;
    case SDLK_SPACE:
        settings->paused = !settings->paused;
        break;
    case SDLK_f:
        show_whole_world(camera, settings->count);
        break;
    case SDLK_PLUS:
    case SDLK_EQUALS:
        zoom_at_centre(camera, zoom_step);
        break;
    case SDLK_MINUS:
        zoom_at_centre(camera, 1 / zoom_step);
        break;
    case SDLK_LEFT:
        pan_by_pixels(camera, -PAN_PIXELS, 0);
        break;
    case SDLK_RIGHT:
        pan_by_pixels(camera, PAN_PIXELS, 0);
        break;
    case SDLK_UP:
        pan_by_pixels(camera, 0, -PAN_PIXELS);
        break;
    case SDLK_DOWN:
        pan_by_pixels(camera, 0, PAN_PIXELS);
        break;
    default:
        break;
    }
}

bool handle_events(Settings *settings, Camera *camera)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) return false;
        if (event.type == SDL_KEYDOWN) {
            SDL_Keycode key = event.key.keysym.sym;
            if (key == SDLK_q || key == SDLK_ESCAPE) return false;
            press(key, settings, camera);
        } else if (event.type == SDL_MOUSEMOTION && event.motion.state) {
            pan_by_pixels(camera, -event.motion.xrel, -event.motion.yrel);
        } else if (event.type == SDL_MOUSEWHEEL) {
            SDL_Point pointer;
            SDL_GetMouseState(&pointer.x, &pointer.y);
            zoom_at(camera, pointer, powf(zoom_step, event.wheel.preciseY));
        }
    }
    return true;
}

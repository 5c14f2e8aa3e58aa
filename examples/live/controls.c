#include "controls.h"

#include "scene.h"
#include "window.h"

static const float counts[] = {MIN_BODIES, 200,  500,  1e3f, 2e3f, 5e3f,      1e4f,
                               2e4f,       5e4f, 1e5f, 2e5f, 5e5f, MAX_BODIES};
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

static void press(SDL_Keycode key, Settings *settings, Camera *camera, const World *world)
{
    if (key >= SDLK_1 && key < SDLK_1 + SCENE_COUNT) {
        settings->scene = scenes[key - SDLK_1];
        settings->count = settings->scene->default_count;
    }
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
        settings->backend = (settings->backend + 1) % BACKEND_COUNT;
        break;
    case SDLK_g:
        settings->brute = !settings->brute;
        break;
    case SDLK_SPACE:
        settings->paused = !settings->paused;
        break;
    case SDLK_f:
        show_whole_box(camera, world->corner);
        break;
    case SDLK_PLUS:
    case SDLK_EQUALS:
        zoom_at(camera, middle_pixel(camera), zoom_step);
        break;
    case SDLK_MINUS:
        zoom_at(camera, middle_pixel(camera), 1 / zoom_step);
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

static Vec2 pixel_under_mouse(void)
{
    int x, y;
    SDL_GetMouseState(&x, &y);
    return (Vec2){(float)x, (float)(y - HEADER_HEIGHT)};
}

static void follow_mouse(Pointer *pointer, const Camera *camera)
{
    Vec2 pixel = pixel_under_mouse();
    pointer->pressed = SDL_GetMouseState(NULL, NULL) != 0;
    pointer->in_view = SDL_GetMouseFocus() && pixel.y >= 0 && pixel.y < (float)camera->height;
    if (pointer->in_view) pointer->at = to_world(camera, pixel);
}

bool handle_events(Settings *settings, Camera *camera, Pointer *pointer, const World *world)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) return false;
        if (event.type == SDL_KEYDOWN) {
            SDL_Keycode key = event.key.keysym.sym;
            if (key == SDLK_q || key == SDLK_ESCAPE) return false;
            press(key, settings, camera, world);
        } else if (event.type == SDL_MOUSEMOTION && event.motion.state) {
            if (world->picked == NO_BODY)
                pan_by_pixels(camera, -event.motion.xrel, -event.motion.yrel);
        } else if (event.type == SDL_MOUSEWHEEL) {
            zoom_at(camera, pixel_under_mouse(), powf(zoom_step, event.wheel.preciseY));
        }
    }
    follow_mouse(pointer, camera);
    return true;
}

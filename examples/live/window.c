#include "window.h"

#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 800, MIN_SIDE = 320 };

static bool fail(const char *action, const char *reason)
{
    fprintf(stderr, "live: cannot %s: %s\n", action, reason);
    return false;
}

bool open_window(Window *window)
{
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE, &window->handle,
                                    &window->renderer) != 0)
        return fail("open a window", SDL_GetError());
    SDL_SetWindowTitle(window->handle, "nearpairs");
    SDL_SetWindowMinimumSize(window->handle, MIN_SIDE, MIN_SIDE);
    window->view.camera.scale = 1;
    return fit_picture_to_window(window);
}

bool fit_picture_to_window(Window *window)
{
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    width = SDL_max(width, MIN_SIDE); /* A window manager may ignore the minimum. */
    height = SDL_max(height, MIN_SIDE);
    int view_height = height - HEADER_HEIGHT - FOOTER_HEIGHT;
    Camera *camera = &window->view.camera;
    if (width == camera->width && view_height == camera->height) return true;

    if (window->texture) SDL_DestroyTexture(window->texture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_STREAMING, width, height);
    if (!window->texture) return fail("make a texture", SDL_GetError());
    cairo_surface_destroy(window->picture);
    window->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_status_t status = cairo_surface_status(window->picture);
    if (status) return fail("make a picture", cairo_status_to_string(status));

    Colour *pixels = (Colour *)cairo_image_surface_get_data(window->picture);
    window->view.pixels = &pixels[HEADER_HEIGHT * width];
    camera->width = width;
    camera->height = view_height;
    return true;
}

bool save_picture(const Window *window, const char *path)
{
    cairo_status_t status = cairo_surface_write_to_png(window->picture, path);
    if (status) fprintf(stderr, "live: cannot save %s: %s\n", path, cairo_status_to_string(status));
    return !status;
}

void show_picture(const Window *window)
{
    cairo_surface_flush(window->picture);
    SDL_UpdateTexture(window->texture, NULL, cairo_image_surface_get_data(window->picture),
                      cairo_image_surface_get_stride(window->picture));
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

void close_window(Window *window)
{
    cairo_surface_destroy(window->picture);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

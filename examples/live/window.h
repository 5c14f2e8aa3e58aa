/* The window, and the picture in memory that it shows: a header, the view, and a footer. */
#ifndef LIVE_WINDOW_H
#define LIVE_WINDOW_H

#include "canvas.h"

#include <SDL.h>
#include <cairo.h>
#include <stdbool.h>

enum { HEADER_HEIGHT = 40, FOOTER_HEIGHT = 120 };

/* Starts as zeros. */
typedef struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    cairo_surface_t *picture;
    Canvas view; /* The rows of the picture between the header and the footer. */
} Window;

/* These three give false, after a message, if they fail. */
bool open_window(Window *window);
bool fit_picture_to_window(Window *window);
bool save_picture(const Window *window, const char *path);

void show_picture(const Window *window);

void close_window(Window *window);

#endif

#include "readout.h"

#include "controls.h"

#include <SDL2_gfxPrimitives.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* In the pixels of SDL2_gfx's font. */
enum { GLYPH = 8, LINE_HEIGHT = 12, MARGIN = 6 };
enum { LABEL_COLUMNS = 13, VALUE_COLUMNS = 20, PANEL_SCALE = 2 };

enum { ENTITIES, PAIRS, TESTS, POSSIBLE, SHARE, METHOD, BACKEND, TIME, LINES };
static const char *const labels[LINES] = {"entities", "pairs",  "tests",   "n(n-1)/2",
                                          "tested",   "method", "backend", "broad phase"};
typedef char Value[VALUE_COLUMNS + 1];

static void describe(const Frame *frame, Value values[LINES])
{
    const size_t room = sizeof(Value);
    SDL_snprintf(values[ENTITIES], room, "%" PRIu32, frame->world.count);
    SDL_snprintf(values[PAIRS], room, "%" PRIu64, frame->pairs);
    SDL_snprintf(values[TESTS], room, "%" PRIu64, frame->tests);
    SDL_snprintf(values[POSSIBLE], room, "%" PRIu64, frame->possible_pairs);
    snprintf(values[SHARE], room, "%.3g%%",
             100 * (double)frame->tests / (double)frame->possible_pairs);
    if (frame->settings.brute)
        SDL_snprintf(values[METHOD], room, "brute force");
    else if (fminf(frame->cell_size.x, frame->cell_size.y) > 2 * world_corner(frame->world.count).x)
        SDL_snprintf(values[METHOD], room, "grid of one cell");
    else
        SDL_snprintf(values[METHOD], room, "grid %.1f x %.1f%s", frame->cell_size.x,
                     frame->cell_size.y, frame->settings.cell_size > 0 ? "" : " auto");
    SDL_snprintf(values[BACKEND], room, "%s",
                 !frame->settings.opencl ? "C, one thread"
                 : frame->device.is_gpu  ? "OpenCL on a GPU"
                                         : "OpenCL, no GPU");
    SDL_snprintf(values[TIME], room, "%.2f ms", frame->broad_phase_ms);
}

static void shade(SDL_Renderer *renderer, SDL_Rect area)
{
    SDL_SetRenderDrawColor(renderer, 6, 8, 14, 235);
    SDL_RenderFillRect(renderer, &area);
}

static void write_text(SDL_Renderer *renderer, int x, int y, const char *text, SDL_Color ink)
{
    stringRGBA(renderer, (Sint16)x, (Sint16)y, text, ink.r, ink.g, ink.b, ink.a);
}

void draw_readout(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                  const char *note)
{
    const SDL_Color dim = {140, 156, 186, 255}, bright = {236, 241, 250, 255},
                    amber = {255, 196, 84, 255};
    const int bar_height = GLYPH + 2 * MARGIN,
              panel_width = (LABEL_COLUMNS + VALUE_COLUMNS) * GLYPH + 2 * MARGIN,
              panel_height = (LINES - 1) * LINE_HEIGHT + bar_height;
    Value values[LINES];
    describe(frame, values);

    SDL_RenderSetScale(renderer, PANEL_SCALE, PANEL_SCALE);
    shade(renderer, (SDL_Rect){0, 0, panel_width, panel_height});
    for (int line = 0; line < LINES; line++) {
        int y = MARGIN + line * LINE_HEIGHT;
        write_text(renderer, MARGIN, y, labels[line], dim);
        write_text(renderer, MARGIN + LABEL_COLUMNS * GLYPH, y, values[line], bright);
    }
    if (note[0]) {
        int width = SDL_max((int)strlen(note) * GLYPH + 2 * MARGIN, panel_width);
        shade(renderer, (SDL_Rect){0, panel_height, width, bar_height});
        write_text(renderer, MARGIN, panel_height + MARGIN, note, amber);
    }
    SDL_RenderSetScale(renderer, 1, 1);

    shade(renderer, (SDL_Rect){0, camera->height - bar_height, camera->width, bar_height});
    write_text(renderer, 2 * MARGIN, camera->height - GLYPH - MARGIN, controls_summary, dim);
}

void print_readout(const Frame *frame)
{
    Value values[LINES];
    describe(frame, values);
    for (int line = 0; line < LINES; line++) printf("%s: %s\n", labels[line], values[line]);
    if (frame->note[0]) printf("note: %s\n", frame->note);
}

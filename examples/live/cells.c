#include "cells.h"

#include <SDL_rect.h>
#include <stdlib.h>

static const float min_cell_pixels = 4, min_scale_for_lines = 16;
static const Colour glows[] = {0x18243a, 0x1c2c48, 0x203456, 0x243c64};
static const Colour line_colour = 0xbed2ff, stencil_colour = 0x4d4128, amber = 0xffc454;
enum { MAX_LINES = 20000, MAX_CLEAR_LINES = 3000 };

/* Its circles are a list, which starts at `first` and goes on through `next_in_cell`. */
typedef struct Cell {
    uint32_t population, first;
} Cell;

/* The cells in view, with a border for the lines that leave the window. */
typedef struct Patch {
    SDL_Rect range;
    Cell *cells;
    uint32_t *next_in_cell;
} Patch;

/* The rule of npr_grid_info. */
static SDL_Point cell_of(const Frame *frame, Vec2 point)
{
    return (SDL_Point){(int)rintf(point.x / frame->cell_size.x),
                       (int)rintf(point.y / frame->cell_size.y)};
}

static Cell cell_at(const Patch *patch, int column, int row)
{
    if (column < 0 || column >= patch->range.w || row >= patch->range.h) return (Cell){0};
    return patch->cells[row * patch->range.w + column];
}

static void fill_patch(Patch *patch, const Frame *frame)
{
    for (uint32_t i = 0; i < frame->world.count; i++) {
        SDL_Point at = cell_of(frame, frame->world.bodies[i].centre);
        if (!SDL_PointInRect(&at, &patch->range)) continue;
        Cell *cell =
            &patch->cells[(at.y - patch->range.y) * patch->range.w + at.x - patch->range.x];
        patch->next_in_cell[i] = cell->first;
        *cell = (Cell){cell->population + 1, i};
    }
}

/* A cell may be far larger than the box, so only its part inside is lit. */
static Vec2 cell_corner(const Frame *frame, int x, int y)
{
    Vec2 box = frame->world.corner;
    return (Vec2){clamp(((float)x - 0.5f) * frame->cell_size.x, -box.x, box.x),
                  clamp(((float)y - 0.5f) * frame->cell_size.y, -box.y, box.y)};
}

static void fill_cell(const Canvas *canvas, const Frame *frame, int x, int y, Colour colour)
{
    Vec2 gap = scale(1 / canvas->camera.scale, (Vec2){1, 1});
    draw_box(canvas, cell_corner(frame, x, y), subtract(cell_corner(frame, x + 1, y + 1), gap),
             colour);
}

static void light_cells(const Canvas *canvas, const Frame *frame, const Patch *patch)
{
    for (int row = 0; row < patch->range.h; row++) {
        for (int column = 0; column < patch->range.w; column++) {
            uint32_t population = cell_at(patch, column, row).population;
            if (population == 0) continue;
            fill_cell(canvas, frame, patch->range.x + column, patch->range.y + row,
                      glows[SDL_min(population, SDL_arraysize(glows)) - 1]);
        }
    }
}

static uint32_t link_to_cell(const Canvas *canvas, const Frame *frame, const Patch *patch,
                             float opacity, uint32_t i, Cell cell)
{
    const Body *bodies = frame->world.bodies;
    for (uint32_t k = 0, j = cell.first; opacity > 0 && k < cell.population; k++) {
        draw_line(canvas, bodies[i].centre, bodies[j].centre, line_colour, opacity);
        j = patch->next_in_cell[j];
    }
    return cell.population;
}

/* Joins the circles of the same or neighbouring cells, each two once, and returns how many lines
 * that takes. With no opacity it only counts. */
static uint32_t link_candidates(const Canvas *canvas, const Frame *frame, const Patch *patch,
                                float opacity)
{
    uint32_t lines = 0;
    for (int row = 0; row < patch->range.h; row++) {
        for (int column = 0; column < patch->range.w; column++) {
            for (Cell rest = cell_at(patch, column, row); rest.population > 0;) {
                uint32_t i = rest.first;
                rest = (Cell){rest.population - 1, patch->next_in_cell[i]};
                lines += link_to_cell(canvas, frame, patch, opacity, i, rest);
                for (int down = 0; down <= 1; down++)
                    for (int right = down ? -1 : 1; right <= 1; right++)
                        lines += link_to_cell(canvas, frame, patch, opacity, i,
                                              cell_at(patch, column + right, row + down));
            }
        }
    }
    return lines;
}

/* Only for square cells: those that the library chooses are long and thin, and lines between all
 * their circles would hide everything else. */
static void draw_all_candidates(const Canvas *canvas, const Frame *frame, const Patch *patch)
{
    if (frame->settings.cell_size == 0 || canvas->camera.scale < min_scale_for_lines) return;
    uint32_t lines = link_candidates(canvas, frame, patch, 0);
    if (lines > MAX_LINES) return;
    link_candidates(canvas, frame, patch, lines > MAX_CLEAR_LINES ? 0.12f : 0.4f);
}

static Vec2 centre_nearest_pointer(const World *world)
{
    Vec2 nearest = world->bodies[0].centre;
    for (const Body *body = world->bodies; body < world->bodies + world->count; body++)
        if (length(subtract(body->centre, world->pointer.at)) <
            length(subtract(nearest, world->pointer.at)))
            nearest = body->centre;
    return nearest;
}

/* The cells that could hold a circle which touches the one at this centre. */
static SDL_Rect stencil_of(const Frame *frame, Vec2 centre)
{
    const Vec2 reach = {2 * MIN_RADIUS, 2 * MIN_RADIUS};
    SDL_Point first = cell_of(frame, subtract(centre, reach));
    SDL_Point last = cell_of(frame, add(centre, reach));
    return (SDL_Rect){first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
}

/* Marks the stencil of the circle at this centre, and joins it to each circle there. */
static void draw_stencil(const Canvas *canvas, const Frame *frame, Vec2 centre)
{
    const World *world = &frame->world;
    SDL_Rect stencil = stencil_of(frame, centre);
    for (int y = stencil.y; y < stencil.y + stencil.h; y++)
        for (int x = stencil.x; x < stencil.x + stencil.w; x++)
            fill_cell(canvas, frame, x, y, stencil_colour);
    for (const Body *body = world->bodies; body < world->bodies + world->count; body++) {
        SDL_Point cell = cell_of(frame, body->centre);
        if (SDL_PointInRect(&cell, &stencil)) draw_line(canvas, centre, body->centre, amber, 1);
    }
    draw_circle(canvas, centre, 1.5f * MIN_RADIUS, amber, 0);
}

void draw_cells(const Canvas *canvas, const Frame *frame)
{
    const Camera *camera = &canvas->camera;
    if (fminf(frame->cell_size.x, frame->cell_size.y) * camera->scale < min_cell_pixels) return;
    SDL_Point first = cell_of(frame, to_world(camera, (Vec2){0, 0}));
    SDL_Point last = cell_of(frame, to_world(camera, scale(2, middle_pixel(camera))));
    Patch patch = {.range = {first.x - 1, first.y - 1, last.x - first.x + 3, last.y - first.y + 3}};
    patch.cells = calloc((size_t)patch.range.w * patch.range.h, sizeof *patch.cells);
    patch.next_in_cell = calloc(frame->world.count, sizeof *patch.next_in_cell);
    if (patch.cells && patch.next_in_cell) {
        fill_patch(&patch, frame);
        light_cells(canvas, frame, &patch);
        draw_stencil(canvas, frame, centre_nearest_pointer(&frame->world));
        draw_all_candidates(canvas, frame, &patch);
    }
    free(patch.cells);
    free(patch.next_in_cell);
}

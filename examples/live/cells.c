#include "cells.h"

#include <stdlib.h>

static const float min_cell_pixels = 5, min_scale_for_lines = 16;
enum { MAX_LINES = 20000, MAX_CLEAR_LINES = 3000 };

/* Its circles are a list, which starts at `first` and goes on through `next_in_cell`. */
typedef struct Cell {
    uint32_t population, first;
} Cell;

/* The cells in view, with a border for the lines that leave the window. */
typedef struct Patch {
    SDL_Rect range;
    SDL_Point reach; /* How far neighbours go: one cell, unless it is narrower than a circle. */
    Cell *cells;
    uint32_t *next_in_cell;
} Patch;

/* The rule of npr_grid_info. */
static SDL_Point cell_of(const Frame *frame, SDL_FPoint point)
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
        SDL_Point at = cell_of(frame, frame->world.circles[i].centre);
        if (!SDL_PointInRect(&at, &patch->range)) continue;
        Cell *cell =
            &patch->cells[(at.y - patch->range.y) * patch->range.w + at.x - patch->range.x];
        patch->next_in_cell[i] = cell->first;
        *cell = (Cell){cell->population + 1, i};
    }
}

/* Kept near the window, since a cell may be wider than an int can count. */
static SDL_Point cell_corner(const Camera *camera, const Frame *frame, int x, int y)
{
    SDL_FPoint corner = to_screen(camera, (SDL_FPoint){((float)x - 0.5f) * frame->cell_size.x,
                                                       ((float)y - 0.5f) * frame->cell_size.y});
    return (SDL_Point){(int)rintf(SDL_clamp(corner.x, -1, (float)camera->width + 1)),
                       (int)rintf(SDL_clamp(corner.y, -1, (float)camera->height + 1))};
}

static void light_cells(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                        const Patch *patch)
{
    for (int row = 0; row < patch->range.h; row++) {
        for (int column = 0; column < patch->range.w; column++) {
            uint32_t population = cell_at(patch, column, row).population;
            if (population == 0) continue;
            int x = patch->range.x + column, y = patch->range.y + row;
            SDL_Point from = cell_corner(camera, frame, x, y);
            SDL_Point to = cell_corner(camera, frame, x + 1, y + 1);
            uint32_t glow = SDL_min(population, 4);
            SDL_SetRenderDrawColor(renderer, 20 + 4 * glow, 28 + 8 * glow, 44 + 14 * glow, 255);
            SDL_RenderFillRect(renderer,
                               &(SDL_Rect){from.x, from.y, to.x - from.x - 1, to.y - from.y - 1});
        }
    }
}

static uint32_t link_to_cell(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                             const Patch *patch, uint32_t i, Cell cell)
{
    SDL_FPoint from = to_screen(camera, frame->world.circles[i].centre);
    for (uint32_t k = 0, j = cell.first; renderer && k < cell.population; k++) {
        SDL_FPoint to = to_screen(camera, frame->world.circles[j].centre);
        SDL_RenderDrawLineF(renderer, from.x, from.y, to.x, to.y);
        j = patch->next_in_cell[j];
    }
    return cell.population;
}

/* Joins the circles of the same or neighbouring cells, each two once, and returns how many lines
 * that takes. With no renderer it only counts. */
static uint32_t link_candidates(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                                const Patch *patch)
{
    uint32_t lines = 0;
    for (int row = 0; row < patch->range.h; row++) {
        for (int column = 0; column < patch->range.w; column++) {
            for (Cell rest = cell_at(patch, column, row); rest.population > 0;) {
                uint32_t i = rest.first;
                rest = (Cell){rest.population - 1, patch->next_in_cell[i]};
                lines += link_to_cell(renderer, camera, frame, patch, i, rest);
                for (int down = 0; down <= patch->reach.y; down++)
                    for (int right = down ? -patch->reach.x : 1; right <= patch->reach.x; right++)
                        lines += link_to_cell(renderer, camera, frame, patch, i,
                                              cell_at(patch, column + right, row + down));
            }
        }
    }
    return lines;
}

static void draw_candidates(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                            const Patch *patch)
{
    if (camera->scale < min_scale_for_lines) return;
    uint32_t lines = link_candidates(NULL, camera, frame, patch);
    if (lines > MAX_LINES) return;
    SDL_SetRenderDrawColor(renderer, 190, 210, 255, lines > MAX_CLEAR_LINES ? 32 : 90);
    link_candidates(renderer, camera, frame, patch);
}

void draw_cells(SDL_Renderer *renderer, const Camera *camera, const Frame *frame)
{
    if (fminf(frame->cell_size.x, frame->cell_size.y) * camera->scale < min_cell_pixels) return;
    SDL_Point first = cell_of(frame, to_world(camera, (SDL_Point){0, 0}));
    SDL_Point last = cell_of(frame, to_world(camera, (SDL_Point){camera->width, camera->height}));
    SDL_Point reach = {(int)ceilf(2 * RADIUS / frame->cell_size.x),
                       (int)ceilf(2 * RADIUS / frame->cell_size.y)};
    Patch patch = {.range = {first.x - reach.x, first.y - reach.y,
                             last.x - first.x + 1 + 2 * reach.x,
                             last.y - first.y + 1 + 2 * reach.y},
                   .reach = reach};
    patch.cells = calloc((size_t)patch.range.w * patch.range.h, sizeof *patch.cells);
    patch.next_in_cell = calloc(frame->world.count, sizeof *patch.next_in_cell);
    if (patch.cells && patch.next_in_cell) {
        fill_patch(&patch, frame);
        light_cells(renderer, camera, frame, &patch);
        draw_candidates(renderer, camera, frame, &patch);
    }
    free(patch.cells);
    free(patch.next_in_cell);
}

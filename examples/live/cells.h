/* Draws the library's grid: the occupied cells, and the candidates that they give. */
#ifndef LIVE_CELLS_H
#define LIVE_CELLS_H

#include "frame.h"
#include "viewport.h"

/* Leaves out what would be too small or too dense to make out. */
void draw_cells(SDL_Renderer *renderer, const Camera *camera, const Frame *frame);

#endif

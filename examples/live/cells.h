/* Draws the library's grid: the occupied cells, the candidates that they give, and the stencil of
 * the circle nearest the pointer. */
#ifndef LIVE_CELLS_H
#define LIVE_CELLS_H

#include "canvas.h"
#include "frame.h"

/* Leaves out what would be too small or too dense to make out. */
void draw_cells(const Canvas *canvas, const Frame *frame);

#endif

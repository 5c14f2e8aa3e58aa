/* A frame's figures, as text. */
#ifndef LIVE_READOUT_H
#define LIVE_READOUT_H

#include "frame.h"
#include "viewport.h"

/* Also draws the note, which may be empty, and the keys. */
void draw_readout(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                  const char *note);

void print_readout(const Frame *frame);

#endif

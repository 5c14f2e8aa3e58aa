/* The keyboard and the mouse. */
#ifndef LIVE_CONTROLS_H
#define LIVE_CONTROLS_H

#include "viewport.h"

extern const char controls_summary[];

/* Applies the events that are waiting. False if one asks to quit. */
bool handle_events(Settings *settings, Camera *camera);

#endif

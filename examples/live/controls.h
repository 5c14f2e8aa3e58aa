/* The keyboard and the mouse. */
#ifndef LIVE_CONTROLS_H
#define LIVE_CONTROLS_H

#include "camera.h"
#include "settings.h"
#include "world.h"

/* Applies the events that are waiting, while this world is shown. False if one asks to quit. */
bool handle_events(Settings *settings, Camera *camera, Pointer *pointer, const World *world);

#endif

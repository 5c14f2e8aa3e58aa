/* The text around the view: the scenes above it, and the figures and keys below. */
#ifndef LIVE_DASHBOARD_H
#define LIVE_DASHBOARD_H

#include "meters.h"
#include "window.h"

/* The note may be empty. */
void draw_dashboard(const Window *window, const Frame *frame, const Meters *meters,
                    const char *note);

#endif

/* What a scene is. To add one, write a file in scenes/, and list it in scene.c and CMakeLists.txt.
 *
 * Each frame, the demo steps the world, has nearpairs find its pairs and cast its rays, and draws
 * it. The next step acts on those pairs. */
#ifndef LIVE_SCENE_H
#define LIVE_SCENE_H

#include "canvas.h"
#include "frame.h"

/* Every scene is stable with steps of up to this many seconds. */
#define LONGEST_STEP (1.0f / 60)

typedef struct Scene {
    const char *name; /* For --scene. */
    const char *caption;
    uint32_t default_count;
    float default_zoom;  /* 1 shows the whole box. */
    npr_method method;   /* Unless the user asks for a cell size or for brute force. */
    float search_radius; /* Of every body. With zero, each has its own radius. */

    /* Sizes the box for the world's count, and places the bodies. */
    void (*start)(World *world);
    /* Advances a copy of the last frame's world. */
    void (*step)(World *world, const Frame *last, float seconds);
    /* Optional. Sets the rays for each search, also in a pause. After a start, `last` is NULL. */
    void (*aim)(World *world, const Frame *last);
    void (*draw)(const Canvas *canvas, const Frame *frame);
    /* Optional. Writes a line for the readout. */
    void (*report)(const Frame *frame, char *text, size_t room);
} Scene;

extern const Scene grid_scene, flow_scene, crowd_scene, rays_scene;

enum { SCENE_COUNT = 4 };

/* In the order of their keys. */
extern const Scene *const scenes[SCENE_COUNT];

#endif

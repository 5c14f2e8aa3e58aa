#include "scene.h"

const Scene *const scenes[SCENE_COUNT] = {&grid_scene, &flow_scene, &crowd_scene, &rays_scene};

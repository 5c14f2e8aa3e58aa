/* A driver for CPUs, such as pocl, may compile a kernel's machine code only at its first launch. An
 * idle launch gets that over with: the kernel returns at once (kernels/platform/kernel.h). */
#ifndef NPR_IDLE_LAUNCHES_H
#define NPR_IDLE_LAUNCHES_H

#include "device.h"

/* True if a program that is built now should allow them. In the gpu profile, the early return puts
 * every barrier inside a condition, which pocl is not good at, so it is there only on request. */
static inline bool wants_idle_launches(const Engine *engine)
{
    const Device *device = engine->device;
    return !engine->info.is_gpu && (engine->tuning.profile == PROFILE_CPU || device->is_prepared);
}

/* Launches each of the program's kernels, if it allows that and has not had them, and waits. A
 * failure is left in the chain. */
void npr_launch_idly(Engine *engine, Program *program);

#endif

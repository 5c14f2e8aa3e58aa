/* Building a profile's programs for a device. */
#ifndef NPR_PROGRAM_H
#define NPR_PROGRAM_H

#include "device.h"

/* The runtime's `prepare`. */
npr_status npr_build_program(Engine *engine, ProgramKind kind, KernelVariant variant);

npr_status npr_build_program_fully(Engine *engine, ProgramKind kind, KernelVariant variant);

void npr_release_program(Device *device, Program *program);

#endif

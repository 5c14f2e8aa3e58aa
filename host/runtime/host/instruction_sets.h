/* Which compiled program serves this processor and a kernel variant. */
#ifndef NPR_INSTRUCTION_SETS_H
#define NPR_INSTRUCTION_SETS_H

#include "host_program.h"

/* Settles NPR_SIMD_AUTO, and refuses what the processor or the build lacks. Fills in the info. */
npr_status npr_choose_instruction_set(Engine *engine, npr_simd asked);

/* The widest one up to `most` that is built. If there is none, it is `simd`, as it is if narrower.
 */
npr_simd npr_narrowed(npr_simd simd, npr_simd most);

const HostProgram *npr_host_program(npr_simd simd, ProgramKind kind, KernelVariant variant);

HostKernel npr_host_kernel(npr_simd simd, KernelId kernel, KernelVariant variant);

#endif

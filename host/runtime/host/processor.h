/* The vector instructions that this processor has, and that the system lets a program use. */
#ifndef NPR_PROCESSOR_H
#define NPR_PROCESSOR_H

#include "nearpairs.h"

/* NPR_SIMD_PORTABLE in a build with no vector variant. */
npr_simd npr_widest_simd(void);

#endif

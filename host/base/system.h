/* The operating system's clock, allocator and dynamic loader. */
#ifndef NPR_SYSTEM_H
#define NPR_SYSTEM_H

#include "nearpairs.h"

/* From a clock that never steps back. */
double npr_now_ms(void);

/* For about this long, and perhaps a scheduler's tick more. */
void npr_sleep_ms(double ms);

/* The default allocator. */
npr_allocator npr_system_allocator(void);

/* The OpenCL loader, or NULL. It is never closed, since drivers do not survive unloading. */
void *npr_open_loader(void);
void *npr_find_symbol(void *library, const char *name);

#endif

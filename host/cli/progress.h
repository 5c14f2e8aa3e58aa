/* One line on standard error, if that is a terminal, which says what the command is doing and how
 * long it has run. It appears once the work has lasted long enough to need it. A thread keeps it up
 * to date, also while the caller is inside a long call. */
#ifndef NEARPAIRS_PROGRESS_H
#define NEARPAIRS_PROGRESS_H

#include "failure.h"

/* The text stands until the next call of either function. */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);

/* Call it before printing anything that may reach the terminal. */
void progress_clear(void);

#endif

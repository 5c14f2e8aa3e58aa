/* A check that the library was compiled with IEEE 754 arithmetic, which exact results need. */
#ifndef NPR_ARITHMETIC_H
#define NPR_ARITHMETIC_H

#include "message.h"

/* Refuses a build whose compiler took liberties. The thread's rounding mode and its flushing of
 * subnormals make no difference. */
npr_status npr_check_arithmetic(Message *message);

#endif

/* Suites that reach inside the library to try one stage alone. */
#ifndef TESTS_STAGES_H
#define TESTS_STAGES_H

#include "groups.h"

Suite *radix_sort_suite(void);
Suite *prefix_scan_suite(void);
Suite *strides_suite(void);

#endif

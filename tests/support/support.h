/* All that a suite needs. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "configuration.h"
#include "extreme_scene.h"
#include "finder.h"
#include "memory.h"
#include "oracle.h"
#include "random.h"

#include <check.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Runs a test once for each form, which it gets as `_i`. */
#define add_for_each_form(tcase, test) tcase_add_loop_test(tcase, test, 0, FORM_COUNT)

/* Adds a group of tests whose name is also its tag; docs/testing.md lists the tags. */
static inline TCase *add_group(Suite *suite, const char *tag)
{
    TCase *group = tcase_create(tag);
    tcase_set_tags(group, tag);
    suite_add_tcase(suite, group);
    return group;
}

/* Runs the tests that Check's CK_ variables pick, of which there must be some. Frees the runner.
 * Nothing forks: tests share a context, and OpenCL does not survive a fork. */
static inline bool all_pass(SRunner *runner)
{
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed;
}

static inline uint64_t all_pairs_among(uint64_t count)
{
    return count * (count - 1) / 2;
}

#endif

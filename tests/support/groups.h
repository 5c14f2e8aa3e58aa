/* Grouping and running tests. */
#ifndef TESTS_GROUPS_H
#define TESTS_GROUPS_H

#include <check.h>
#include <stdbool.h>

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

#endif

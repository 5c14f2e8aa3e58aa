/* Runs the suites that need the stand-in. */
#include "faults.h"

int main(void)
{
    const configuration *cuda = configurations;
    while (cuda->backend != NPR_BACKEND_CUDA) cuda++;
    configuration_begin(cuda);
    SRunner *runner = srunner_create(strictness_suite());
    srunner_add_suite(runner, machines_suite());
    srunner_add_suite(runner, compiling_suite());
    srunner_add_suite(runner, failing_calls_suite());
    return all_pass(runner) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Runs the suites that need the layer, with each kernel profile. */
#include "faults.h"

#include <stdio.h>

static bool passes(const configuration *c)
{
    printf("Configuration: %s\n", c->name);
    configuration_begin(c);
    SRunner *runner = srunner_create(failing_calls_suite());
    srunner_add_suite(runner, without_float64_suite());
    srunner_add_suite(runner, device_choice_suite());
    srunner_add_suite(runner, launches_suite());
    srunner_add_suite(runner, compiling_suite());
    return all_pass(runner);
}

int main(void)
{
    bool passed = true;
    for (const configuration *c = configurations; c->name; c++)
        if (c->backend == NPR_BACKEND_OPENCL) passed &= passes(c);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

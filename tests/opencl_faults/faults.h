/* The suites that need the layer. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include "layer.h"
#include "support.h"

Suite *failing_calls_suite(void);
Suite *without_float64_suite(void);
Suite *device_choice_suite(void);
Suite *launches_suite(void);
Suite *compiling_suite(void);

static inline npr_device_info describe(npr_context *context)
{
    npr_device_info info = {.size = sizeof info};
    expect_status(context, npr_context_describe(context, &info), NPR_OK);
    return info;
}

static inline void destroy_releasing_all(npr_context *context)
{
    npr_context_destroy(context);
    int64_t leaked = layer.references;
    layer.references = 0;
    ck_assert_int_eq(leaked, 0);
}

#endif

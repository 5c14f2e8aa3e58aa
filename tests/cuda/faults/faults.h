/* The suites that need the stand-in. */
#ifndef TESTS_CUDA_FAULTS_H
#define TESTS_CUDA_FAULTS_H

#include "../driver/exports.h"
#include "support.h"

#include <nearpairs_cuda.h>

Suite *failing_calls_suite(void);
Suite *compiling_suite(void);
Suite *machines_suite(void);
Suite *strictness_suite(void);

#define expect_cuda(call, expected) ck_assert_uint_eq(call, expected)
#define CU(call) expect_cuda(call, CUDA_SUCCESS)

static inline void destroy_releasing_all(npr_context *context)
{
    npr_context_destroy(context);
    const long leaked = stand_in.live_objects;
    stand_in.live_objects = 0;
    ck_assert_int_eq(leaked, 0);
    CUcontext current = NULL;
    (void)cuCtxGetCurrent(&current);
    ck_assert_ptr_null(current);
}

#endif

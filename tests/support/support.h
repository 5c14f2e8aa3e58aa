/* All that a suite needs. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "camera.h"
#include "choices.h"
#include "configuration.h"
#include "contacts.h"
#include "counting_allocator.h"
#include "editor.h"
#include "extreme_periodic_scene.h"
#include "extreme_scene.h"
#include "finder.h"
#include "folders.h"
#include "groups.h"
#include "memory.h"
#include "oracle.h"
#include "periodic_scene.h"
#include "prepared.h"
#include "querying.h"
#include "random.h"
#include "random_batch.h"
#include "uneven_scene.h"
#include "variants.h"

#include <check.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Runs a test once for each float32 variant, which it gets as `_i`. */
#define add_for_each_variant(tcase, test) tcase_add_loop_test(tcase, test, 0, VARIANTS_PER_TYPE)

static inline uint64_t all_pairs_among(uint64_t count)
{
    return count * (count - 1) / 2;
}

static inline uint64_t bytes_held(const npr_result *result)
{
    return result->set_bytes + result->pair_bytes + result->staging_bytes;
}

#endif

/* Results are the same where subnormals are flushed to zero, on the device or on the host. */
#include "suites.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum { SCENES = 100 };

/* Scene 0 is all subnormals and the smallest normal numbers; the rest span the float range. */
static scene nth_scene(variant kind, uint64_t n)
{
    if (n > 0) return scene_extreme(kind, n);
    scene s = scene_cloud(kind, 300, 1);
    for (uint32_t k = 0; k < s.count * s.width; k++) s.rows[k] *= FLT_MIN;
    return s;
}

static void expect_scenes_on(npr_context *context, variant kind)
{
    finder f = finder_open_on(context, (npr_set_options){0});
    for (uint64_t n = 0; n < SCENES; n++) {
        scene s = nth_scene(kind, n);
        expect_frame(&f, &s, ANY_ORDER);
        scene_free(&s);
    }
    finder_close(&f);
}

START_TEST(subnormal_input_counts_as_zero)
{
    expect_scene(nth_scene(_i, 0));
    scene s = scene_pile(_i, 2);
    scene_move(&s, 0, 0, -FLT_MIN / 2);
    scene_move(&s, 1, 0, FLT_MIN / 2);
    scene_row(&s, 1)[1] = FLT_TRUE_MIN; /* Above a box's max, unless it counts as zero. */
    ck_assert_uint_eq(expect_scene(s).count, 1);
}
END_TEST

START_TEST(the_device_may_flush)
{
    npr_context_options options = context_options();
    options.build_options = "-cl-denorms-are-zero";
    npr_context *context = open_context(options);
    expect_scenes_on(context, _i);
    npr_context_destroy(context);
}
END_TEST

#if defined(__x86_64__)
START_TEST(the_calling_thread_may_flush)
{
    const unsigned flush_results = 0x8000, flush_inputs = 0x40, usual = _mm_getcsr();
    finder f = finder_open();
    for (uint64_t n = 0; n < SCENES; n++) {
        scene s = nth_scene(_i, n);
        _mm_setcsr(usual | flush_results | flush_inputs);
        npr_status status = finder_run(&f, &s, ANY_ORDER);
        unsigned afterwards = _mm_getcsr();
        _mm_setcsr(usual);
        expect_status(f.context, status, NPR_OK);
        ck_assert(afterwards & flush_results && afterwards & flush_inputs);
        expect_pairs(&s, f.result.pairs, f.result.count, false);
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST
#endif

Suite *subnormals_suite(void)
{
    Suite *suite = suite_create("subnormals");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, subnormal_input_counts_as_zero);
#if defined(__x86_64__)
    add_for_each_variant(small, the_calling_thread_may_flush);
#endif
    /* Slow because the two 3D variants are compiled once more. */
    if (on_opencl()) tcase_add_loop_test(add_group(suite, "slow"), the_device_may_flush, 0, 2);
    return suite;
}

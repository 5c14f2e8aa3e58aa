/* When the driver compiles: never after a feature is prepared, and not what is in the cache.
 * tests/cuda/faults/compiling.c has the cache's damaged files, which both runtimes read alike. */
#define _POSIX_C_SOURCE 200809L

#include "faults.h"

START_TEST(prepared_features_compile_nothing)
{
    npr_context *context = open_context(context_options());
    expect_status(context, prepare_features(context, feature_samples[_i]), NPR_OK);
    const layer_state prepared = layer;
    use_features(context, feature_samples[_i]);
    ck_assert_uint_eq(layer.sources, prepared.sources);
    ck_assert_uint_eq(layer.first_launches, prepared.first_launches);

    const uint64_t launches = layer.launches;
    expect_status(context, prepare_features(context, feature_samples[_i]), NPR_OK);
    ck_assert(layer.sources == prepared.sources && layer.launches == launches);
    destroy_releasing_all(context);
}
END_TEST

START_TEST(a_context_that_has_worked_is_prepared_for_wide_launches)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    scene few = scene_cloud(BOXES_3D, 100, 1), many = scene_cloud(BOXES_3D, 70000, 1);
    expect_status(f.context, finder_submit(&f, &few, ANY_ORDER), NPR_OK);
    expect_status(f.context, prepare_features(f.context, feature_samples[0]), NPR_OK);
    const layer_state prepared = layer;
    expect_status(f.context, finder_wait(&f), NPR_OK);
    expect_result(&few, ANY_ORDER, &f.result);
    expect_frame(&f, &many, SORTED);
    ck_assert(layer.sources == prepared.sources && layer.first_launches == prepared.first_launches);
    destroy_releasing_all(f.context);
    scene_free(&few);
    scene_free(&many);
}
END_TEST

/* Runs a frame in a new context, and returns how many programs that built from source. */
static uint64_t sources_for_a_frame(const char *cache_folder)
{
    npr_context_options options = context_options();
    options.cache_folder = cache_folder;
    const uint64_t before = layer.sources;
    finder f = finder_open_on(open_context(options), (npr_set_options){0});
    scene s = scene_cloud(SPHERES_3D, 200, 1);
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_str_eq(npr_message(f.context), "");
    destroy_releasing_all(f.context);
    scene_free(&s);
    return layer.sources - before;
}

START_TEST(a_second_context_takes_binaries_from_the_cache)
{
    const path folder = new_folder();
    ck_assert_uint_eq(sources_for_a_frame(folder.text), 2);
    const uint64_t binaries = layer.binaries;
    ck_assert_uint_eq(sources_for_a_frame(folder.text), 0);
    ck_assert_uint_eq(layer.binaries, binaries + 2);
    layer.refuses_binaries = true;
    const uint64_t despite_the_cache = sources_for_a_frame(folder.text);
    layer.refuses_binaries = false;
    ck_assert_uint_eq(despite_the_cache, 2);
    remove_folder(&folder);
}
END_TEST

START_TEST(pocl_is_left_to_its_own_cache)
{
    const path folder = new_folder();
    setenv("XDG_CACHE_HOME", folder.text, true);
    unsetenv("NEARPAIRS_CACHE");
    sources_for_a_frame(NULL);
    setenv("NEARPAIRS_CACHE", "off", true);
    const path ours = path_in(&folder, "nearpairs");
    ck_assert_uint_eq(list_folder(&ours, NULL, 0), 0);
    unsetenv("XDG_CACHE_HOME");
    remove_folder(&folder);
}
END_TEST

Suite *compiling_suite(void)
{
    Suite *suite = suite_create("compiling");
    TCase *slow = add_group(suite, "slow");
    TCase *usual = on_gpu_profile() ? slow : add_group(suite, "medium");
    tcase_add_loop_test(usual, prepared_features_compile_nothing, 0, 1);
    tcase_add_loop_test(slow, prepared_features_compile_nothing, 1, FEATURE_SAMPLES);
    tcase_add_test(slow, a_context_that_has_worked_is_prepared_for_wide_launches);
    tcase_add_test(usual, a_second_context_takes_binaries_from_the_cache);
    tcase_add_test(usual, pocl_is_left_to_its_own_cache);
    return suite;
}

/* When NVRTC compiles: never after a feature is prepared, and not what is in a sound cache. */
#define _POSIX_C_SOURCE 200809L

#include "faults.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRAMS = 2 }; /* Of a plain frame: the grid's and the common one. */

static path folder, cache;

static void begin(void)
{
    folder = new_folder();
    cache = path_in(&folder, "made/as needed");
}

static void end(void)
{
    setenv("NEARPAIRS_CACHE", "off", true);
    remove_folder(&folder);
}

/* Runs a frame in a new context, and returns how many programs that compiled. */
static long compilations_with(npr_context_options options)
{
    const long before = stand_in.compilations;
    finder f = finder_open_on(open_context(options), (npr_set_options){0});
    scene s = scene_cloud(SPHERES_3D, 20, 1);
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_str_eq(npr_message(f.context), "");
    destroy_releasing_all(f.context);
    scene_free(&s);
    return stand_in.compilations - before;
}

static long compilations_in(const path *place)
{
    npr_context_options options = context_options();
    options.cache_folder = place->text;
    return compilations_with(options);
}

static void expect_one_miss_and_then_none(long missed)
{
    ck_assert_int_eq(compilations_in(&cache), missed);
    ck_assert_int_eq(compilations_in(&cache), 0);
}

static void flip_byte(const path *file, long offset)
{
    FILE *stream = fopen(file->text, "r+b");
    fseek(stream, offset, offset < 0 ? SEEK_END : SEEK_SET);
    const int byte = fgetc(stream);
    fseek(stream, -1, SEEK_CUR);
    fputc(byte ^ 1, stream);
    fclose(stream);
}

enum { FIRST_BYTE, LAST_BYTE, CUT_SHORT, EMPTIED, LENGTHENED, HUGE_FILE, FOREIGN, PIPE, DAMAGES };

START_TEST(a_damaged_file_is_replaced)
{
    path files[PROGRAMS];
    expect_one_miss_and_then_none(PROGRAMS);
    ck_assert_uint_eq(list_folder(&cache, files, PROGRAMS), PROGRAMS);
    const char *file = files[0].text;
    struct stat status;
    ck_assert_int_eq(stat(file, &status), 0);
    const off_t lengths[DAMAGES] = {[CUT_SHORT] = status.st_size - 1,
                                    [LENGTHENED] = status.st_size + 1,
                                    [HUGE_FILE] = (off_t)1 << 30};
    if (_i <= LAST_BYTE)
        flip_byte(&files[0], _i == FIRST_BYTE ? 0 : -1);
    else if (_i <= HUGE_FILE)
        ck_assert_int_eq(truncate(file, lengths[_i]), 0);
    else
        ck_assert(remove(file) == 0 &&
                  (_i == FOREIGN ? link(files[1].text, file) : mkfifo(file, S_IRWXU)) == 0);
    expect_one_miss_and_then_none(1);
    ck_assert_uint_eq(list_folder(&cache, NULL, 0), PROGRAMS);
}
END_TEST

START_TEST(a_new_driver_replaces_the_files_and_another_gpu_has_its_own)
{
    const StandIn usual = stand_in;
    expect_one_miss_and_then_none(PROGRAMS);
    stand_in.driver_version += 10;
    expect_one_miss_and_then_none(PROGRAMS);
    ck_assert_uint_eq(list_folder(&cache, NULL, 0), PROGRAMS);
    stand_in.capability = 87; /* It gets PTX. */
    expect_one_miss_and_then_none(PROGRAMS);
    ck_assert_uint_eq(list_folder(&cache, NULL, 0), (size_t)2 * PROGRAMS);
    stand_in = usual;
}
END_TEST

/* Permissions would not stop root, so things of the wrong kind stand in the way. */
START_TEST(a_cache_that_cannot_be_written_costs_only_time)
{
    path files[PROGRAMS];
    compilations_in(&cache);
    list_folder(&cache, files, PROGRAMS);
    const path under_a_file = path_in(&files[1], "cache");
    for (int k = 0; k < 2; k++) ck_assert_int_eq(compilations_in(&under_a_file), PROGRAMS);

    ck_assert(remove(files[0].text) == 0 && mkdir(files[0].text, S_IRWXU) == 0);
    for (int k = 0; k < 2; k++) ck_assert_int_eq(compilations_in(&cache), 1);
    ck_assert_uint_eq(list_folder(&cache, NULL, 0), PROGRAMS);
}
END_TEST

START_TEST(the_options_come_before_the_environment_and_that_before_the_default)
{
    const path by_default = path_in(&folder, "nearpairs");
    npr_context_options options = context_options();
    setenv("XDG_CACHE_HOME", folder.text, true);
    compilations_with(options); /* The variable says "off". */
    setenv("NEARPAIRS_CACHE", cache.text, true);
    options.no_cache = true;
    compilations_with(options);
    ck_assert_uint_eq(list_folder(&folder, NULL, 0), 0);

    options.no_cache = false;
    compilations_with(options);
    ck_assert_uint_eq(list_folder(&cache, NULL, 0), PROGRAMS);
    ck_assert_int_eq(compilations_in(&folder), PROGRAMS);
    ck_assert_uint_eq(list_folder(&by_default, NULL, 0), 0);
    unsetenv("NEARPAIRS_CACHE");
    compilations_with(options);
    unsetenv("XDG_CACHE_HOME");
    ck_assert_uint_eq(list_folder(&by_default, NULL, 0), PROGRAMS);
}
END_TEST

START_TEST(prepared_features_compile_nothing)
{
    const npr_features features = feature_samples[_i];
    npr_context *context = open_context(context_options());
    expect_status(context, prepare_features(context, features), NPR_OK);
    const long prepared = stand_in.compilations;
    use_features(context, features);
    ck_assert_int_eq(stand_in.compilations, prepared);
    destroy_releasing_all(context);
}
END_TEST

Suite *compiling_suite(void)
{
    Suite *suite = suite_create("compiling");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_loop_test(small, a_damaged_file_is_replaced, 0, DAMAGES);
    tcase_add_test(small, a_new_driver_replaces_the_files_and_another_gpu_has_its_own);
    tcase_add_test(small, a_cache_that_cannot_be_written_costs_only_time);
    tcase_add_test(small, the_options_come_before_the_environment_and_that_before_the_default);
    tcase_add_loop_test(small, prepared_features_compile_nothing, 0, 1);
    tcase_add_loop_test(add_group(suite, "medium"), prepared_features_compile_nothing, 1,
                        FEATURE_SAMPLES);
    return suite;
}

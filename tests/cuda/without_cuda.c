/* Usage: without_cuda WORDS
 * Run where a part of CUDA is missing, which the library's message must name with those words. */
#include "support.h"

#include <nearpairs_cuda.h>

static const char *words;

START_TEST(cuda_by_name_says_what_is_missing)
{
    const npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CUDA};
    npr_context *context = NULL;
    const npr_status status =
        _i ? npr_cuda_context_create(NULL, NULL, &context) : npr_context_create(&options, &context);
    expect_error(context, status, NPR_ERROR_UNAVAILABLE, words);
    npr_context_destroy(context);
}
END_TEST

START_TEST(no_device_is_listed_as_usable)
{
    const uint32_t count = npr_cuda_device_count();
    npr_device_info info = {.size = sizeof info};
    for (uint32_t k = 0; k < count; k++) {
        ck_assert_int_eq(npr_cuda_device_describe(k, &info), NPR_OK);
        ck_assert(info.problem && strstr(info.problem, words) && !info.is_default);
    }
    ck_assert_int_eq(npr_cuda_device_describe(count, &info), NPR_ERROR_UNAVAILABLE);
}
END_TEST

int main(int argc, char **argv)
{
    if (argc != 2) return EXIT_FAILURE;
    words = argv[1];
    Suite *suite = suite_create("without_cuda");
    TCase *small = add_group(suite, "small");
    tcase_add_loop_test(small, cuda_by_name_says_what_is_missing, 0, 2);
    tcase_add_test(small, no_device_is_listed_as_usable);
    return all_pass(srunner_create(suite)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

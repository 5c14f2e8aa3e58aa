/* The few functions of Check that the API tests call, since no package has Check for Windows. Its
 * header serves as it is. The first failure ends the program. CK_RUN_SUITE and CK_EXCLUDE_TAGS pick
 * the tests. */
#include <check.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST 1024 /* Tests in a case, cases in a suite, or suites. */

typedef struct {
    const TTest *test;
    int first, end;
} LoopedTest;

struct TCase {
    const char *tags;
    SFun setup, teardown;
    int count;
    LoopedTest tests[MOST];
};

struct Suite {
    const char *name;
    int count;
    TCase *cases[MOST];
};

struct SRunner {
    int count, tests_run;
    Suite *suites[MOST];
};

static const char *running = "no test";
static int iteration;

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    va_list arguments;
    va_start(arguments, msg);
    fprintf(stderr, "%s:%d: %s:%d: %s\n", file, line, running, iteration, expr);
    if (msg) vfprintf(stderr, msg, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void _mark_point(const char *file, int line)
{
    (void)file, (void)line;
}

static void *zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

static int next_place(int *count)
{
    ck_assert_int_lt(*count, MOST);
    return (*count)++;
}

TCase *tcase_create(const char *name)
{
    (void)name;
    return zeroed(sizeof(TCase));
}

void tcase_set_tags(TCase *tc, const char *tags)
{
    tc->tags = tags;
}

void tcase_add_checked_fixture(TCase *tc, SFun setup, SFun teardown)
{
    tc->setup = setup;
    tc->teardown = teardown;
}

void _tcase_add_test(TCase *tc, const TTest *ttest, int _signal, int allowed_exit_value, int start,
                     int end)
{
    ck_assert(!_signal && !allowed_exit_value);
    tc->tests[next_place(&tc->count)] = (LoopedTest){ttest, start, end};
}

Suite *suite_create(const char *name)
{
    Suite *suite = zeroed(sizeof *suite);
    suite->name = name;
    return suite;
}

void suite_add_tcase(Suite *s, TCase *tc)
{
    s->cases[next_place(&s->count)] = tc;
}

SRunner *srunner_create(Suite *s)
{
    ck_assert_ptr_null(s);
    return zeroed(sizeof(SRunner));
}

void srunner_add_suite(SRunner *sr, Suite *s)
{
    sr->suites[next_place(&sr->count)] = s;
}

void srunner_set_fork_status(SRunner *sr, enum fork_status fstat)
{
    (void)sr;
    ck_assert(fstat == CK_NOFORK);
}

/* No tag is a part of another. */
static bool is_excluded(const TCase *tc)
{
    const char *excluded = getenv("CK_EXCLUDE_TAGS");
    for (const char *tag = tc->tags; excluded && tag && *tag; tag += strspn(tag, " ")) {
        char word[32];
        const int length = (int)strcspn(tag, " ");
        snprintf(word, sizeof word, "%.*s", length, tag);
        if (strstr(excluded, word)) return true;
        tag += length;
    }
    return false;
}

static void run_case(SRunner *sr, const TCase *tc)
{
    for (const LoopedTest *looped = tc->tests; looped < tc->tests + tc->count; looped++) {
        running = looped->test->name;
        for (iteration = looped->first; iteration < looped->end; iteration++, sr->tests_run++) {
            if (tc->setup) tc->setup();
            looped->test->fn(iteration);
            if (tc->teardown) tc->teardown();
        }
    }
}

void srunner_run_all(SRunner *sr, enum print_output print_mode)
{
    (void)print_mode;
    const char *only = getenv("CK_RUN_SUITE");
    for (Suite **suite = sr->suites; suite < sr->suites + sr->count; suite++) {
        if (only && strcmp(only, (*suite)->name) != 0) continue;
        for (int k = 0; k < (*suite)->count; k++) {
            if (!is_excluded((*suite)->cases[k])) run_case(sr, (*suite)->cases[k]);
        }
    }
    printf("%d tests passed\n", sr->tests_run);
}

int srunner_ntests_run(SRunner *sr)
{
    return sr->tests_run;
}

int srunner_ntests_failed(SRunner *sr)
{
    (void)sr;
    return 0; /* A failure does not return. */
}

void srunner_free(SRunner *sr)
{
    for (Suite **suite = sr->suites; suite < sr->suites + sr->count; suite++) {
        for (int k = 0; k < (*suite)->count; k++) free((*suite)->cases[k]);
        free(*suite);
    }
    free(sr);
}

/* Cancelling searches. How soon one ends is judged by the tests that it made. */
#define _DEFAULT_SOURCE

#include "suites.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { PILE = 200000 };

static const npr_method methods[] = {NPR_METHOD_TREE, NPR_METHOD_GRID, NPR_METHOD_SWEEP};

/* A thread that keeps cancelling, by a call or by a signal to the searching thread. */
static struct {
    pthread_t thread, searcher;
    npr_context *_Atomic context;
    bool by_signal;
    atomic_bool is_done;
} canceller;

static void on_signal(int number)
{
    (void)number;
    npr_context_cancel(canceller.context);
}

/* Windows runs a handler on a thread of its own, never on the one that is searching. */
static void signal_searcher(void)
{
#ifdef _WIN32
    on_signal(SIGINT);
#else
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    pthread_kill(canceller.searcher, SIGUSR1);
#endif
}

static void *keep_cancelling(void *unused)
{
    while (usleep(5000), !canceller.is_done) {
        if (canceller.by_signal)
            signal_searcher();
        else
            npr_context_cancel(canceller.context);
    }
    return unused;
}

static void start_cancelling(npr_context *context, bool by_signal)
{
    canceller.searcher = pthread_self();
    canceller.context = context;
    canceller.by_signal = by_signal;
    canceller.is_done = false;
    ck_assert_int_eq(pthread_create(&canceller.thread, NULL, keep_cancelling, NULL), 0);
}

static void expect_early_end(finder *f, npr_status status, uint64_t all_tests)
{
    canceller.is_done = true;
    pthread_join(canceller.thread, NULL);
    expect_error(f->context, status, NPR_CANCELLED, "cancelled");
    ck_assert_uint_lt(f->result.tests, all_tests / 2);
    ck_assert(!f->result.count && !f->result.pairs && !f->result.offsets);
}

START_TEST(a_long_search_ends_early_and_the_next_one_works)
{
    scene pile = scene_pile(SPHERES_3D, PILE), cloud = scene_cloud(SPHERES_3D, 500, 1);
    const npr_request requests[] = {{.output = NPR_OUTPUT_COUNT}, everything_about(&pile)};
    finder f = finder_with_method(methods[_i]);
    for (size_t k = 0; k < LENGTH(requests); k++) {
        expect_frame(&f, &cloud, requests[1]);
        start_cancelling(f.context, k);
        expect_early_end(&f, finder_run(&f, &pile, requests[k]), all_pairs_among(PILE));
    }
    expect_frame(&f, &cloud, requests[1]);
    finder_close(&f);
    scene_free(&pile);
    scene_free(&cloud);
}
END_TEST

START_TEST(a_long_batch_ends_early_and_the_next_one_works)
{
    scene pile = scene_pile(SPHERES_3D, PILE);
    batch many = batch_of(_i ? NPR_QUERY_NEAREST : NPR_QUERY_BOX, 16384);
    batch one = batch_of(NPR_QUERY_BOX, 1);
    if (_i) many.k = PILE;
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &pile);
    start_cancelling(f.context, false);
    const npr_status status = finder_run_batch(&f, &pile, &many, all_about(&many));
    expect_early_end(&f, status, (uint64_t)many.count * PILE);
    ck_assert_uint_eq(expect_batch(&f, &pile, &one, all_about(&one)), PILE);
    finder_close(&f);
    batch_free(&many);
    batch_free(&one);
    scene_free(&pile);
}
END_TEST

/* Cancelled at each allocation, which puts a cancel between a search's beginning and its scan. */
static npr_context *to_cancel;

static void *allocate_and_cancel(void *user, size_t bytes, size_t alignment)
{
    npr_context_cancel(to_cancel);
    return allocate_aligned(user, bytes, alignment);
}

static npr_context *open_cancelling_context(void)
{
    npr_context_options options = context_options();
    options.allocator = (npr_allocator){allocate_and_cancel, release_aligned, NULL};
    options.tuning = "zero_copy=1";
    to_cancel = NULL;
    return open_context(options);
}

START_TEST(a_margin_and_a_history_keep_nothing_of_a_scan_that_was_cut_short)
{
    finder f = finder_open_on(open_cancelling_context(),
                              (npr_set_options){.method = methods[_i], .margin = 0.2});
    npr_request request = {.size = sizeof request, .capacity = 1 << 16, .sorted = true};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    scene s = scene_cloud(SPHERES_3D, 2000, 1);
    for (uint64_t frame = 0; frame < 3; frame++) {
        npr_search_destroy(f.search);
        expect_status(f.context, npr_search_create(f.context, &f.search), NPR_OK);
        scene_drift(&s, 0.07, 1);
        finder_update(&f, f.set, &s);
        f.result.size = sizeof f.result;
        to_cancel = f.context;
        expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result),
                      NPR_CANCELLED);
        to_cancel = NULL;
        expect_status(f.context, npr_search_run(f.search, f.set, &request, &f.result), NPR_OK);
        expect_events(&previous, &s, &f.result);
    }
    npr_context_destroy(f.context);
    free(previous.items);
    scene_free(&s);
}
END_TEST

START_TEST(a_cancel_during_the_update_of_npr_find_pairs_counts)
{
    npr_context *context = to_cancel = open_cancelling_context();
    scene s = scene_cloud(SPHERES_3D, 500, 1);
    const npr_shapes shapes = scene_shapes(&s);
    const npr_request count = {.size = sizeof count, .output = NPR_OUTPUT_COUNT};
    npr_result result = {.size = sizeof result};
    npr_shapes fewer = shapes;
    fewer.count = 10;
    expect_status(context, npr_find_pairs(context, &fewer, &count, &result), NPR_CANCELLED);
    /* Only the set grows now. */
    expect_status(context, npr_find_pairs(context, &shapes, &count, &result), NPR_CANCELLED);
    to_cancel = NULL;
    expect_status(context, npr_find_pairs(context, &shapes, NULL, &result), NPR_OK);
    expect_result(&s, ANY_ORDER, &result);
    npr_context_destroy(context);
    scene_free(&s);
}
END_TEST

START_TEST(a_later_frame_in_flight_goes_on_and_skips_the_cancelled_one)
{
    finder first = finder_open(), second = finder_open();
    npr_request request = {0};
    expect_status(first.context, npr_history_create(first.context, &request.history), NPR_OK);
    scene frames[3];
    for (uint32_t k = 0; k < 3; k++) frames[k] = scene_at_frame(SPHERES_3D, 300, k, true);
    contacts previous = {0};
    npr_context_cancel(first.context);
    expect_status(first.context, finder_run(&first, &frames[0], request), NPR_OK);
    expect_events(&previous, &frames[0], &first.result);

    expect_status(first.context, finder_submit(&first, &frames[1], request), NPR_OK);
    npr_context_cancel(first.context);
    expect_status(first.context, finder_submit(&second, &frames[2], request), NPR_OK);
    expect_status(first.context, finder_wait(&second), NPR_OK);
    expect_events(&previous, &frames[2], &second.result);
    expect_status(first.context, finder_wait(&first), NPR_CANCELLED);

    npr_history_destroy(request.history);
    finder_close(&first);
    finder_close(&second);
    free(previous.items);
    for (uint32_t k = 0; k < 3; k++) scene_free(&frames[k]);
}
END_TEST

static bool cancel_at_chunk(void *calls, const npr_chunk *chunk)
{
    (void)chunk;
    ++*(int *)calls;
    npr_context_cancel(shared_context());
    return true;
}

START_TEST(no_chunk_follows_a_cancel)
{
    scene s = scene_pile(SPHERES_3D, 100);
    finder f = finder_open();
    int calls = 0;
    const npr_request request = {.output = NPR_OUTPUT_CHUNKS,
                                 .capacity = 100,
                                 .on_chunk = cancel_at_chunk,
                                 .user = &calls,
                                 .lists = _i ? NPR_LISTS_HALF : NPR_LISTS_NONE};
    expect_status(f.context, finder_run(&f, &s, request), NPR_CANCELLED);
    ck_assert_int_eq(calls, 1);
    expect_frame(&f, &s, SORTED);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* Also with a margin, whose candidates must not be counted to the end either. */
START_TEST(max_pairs_ends_a_search_early_with_a_lower_bound)
{
    enum { LIMIT = 32 << 20, MAX_PAIRS = 100000 };
    scene pile = scene_pile(SPHERES_3D, PILE / 4), cloud = scene_cloud(SPHERES_3D, 500, 1);
    const uint64_t all = all_pairs_among(pile.count);
    finder f = finder_with_limit(
        LIMIT, (npr_set_options){.method = methods[_i / 2], .margin = _i % 2 * 0.1});
    expect_error(f.context, finder_run(&f, &pile, (npr_request){.max_pairs = MAX_PAIRS}),
                 NPR_ERROR_CAPACITY, "at least");
    ck_assert(f.result.count > MAX_PAIRS && f.result.count < all / 4 && !f.result.pairs);
    expect_error(f.context, finder_run(&f, &pile, (npr_request){.max_pairs = UINT64_MAX}),
                 NPR_ERROR_MEMORY, "limit");
    ck_assert(f.result.count > LIMIT / 32 && f.result.count < all / 4);

    expect_frame(&f, &cloud, SORTED);
    const uint64_t count = f.result.count;
    expect_frame(&f, &cloud, (npr_request){.max_pairs = count});
    expect_status(f.context, finder_run(&f, &cloud, (npr_request){.max_pairs = count - 1}),
                  NPR_ERROR_CAPACITY);
    npr_context_destroy(f.context);
    scene_free(&pile);
    scene_free(&cloud);
}
END_TEST

Suite *cancels_suite(void)
{
    Suite *suite = suite_create("cancels");
    const int stopping = on_a_device() ? 2 : 3; /* Only the C path has the sweep. */
    TCase *medium = add_group(suite, "medium");
    tcase_add_loop_test(medium, a_long_search_ends_early_and_the_next_one_works, 0, stopping);
    tcase_add_loop_test(medium, a_long_batch_ends_early_and_the_next_one_works, 0, 2);
    tcase_add_test(medium, a_later_frame_in_flight_goes_on_and_skips_the_cancelled_one);
    tcase_add_loop_test(medium, no_chunk_follows_a_cancel, 0, 2);
    tcase_add_loop_test(medium, max_pairs_ends_a_search_early_with_a_lower_bound, 0, 2 * stopping);
    if (on_cuda()) return suite; /* Its buffers never come from the allocator that cancels. */
    tcase_add_loop_test(medium, a_margin_and_a_history_keep_nothing_of_a_scan_that_was_cut_short, 0,
                        2);
    tcase_add_test(medium, a_cancel_during_the_update_of_npr_find_pairs_counts);
    return suite;
}

/* Separate contexts work at the same time on separate threads. */
#include "suites.h"

#include <pthread.h>

enum { THREADS = 3, FRAMES = 10 };

typedef struct worker {
    pthread_t thread;
    scene scene;
    npr_status status;
    uint64_t checksums[FRAMES];
} worker;

/* Asserts nothing, because Check's failures may only be raised on the main thread. */
static void *work(void *argument)
{
    worker *w = argument;
    npr_context_options options = context_options();
    npr_shapes shapes = scene_shapes(&w->scene);
    npr_context *context = NULL;
    w->status = npr_context_create(&options, &context);
    for (int frame = 0; frame < FRAMES && w->status == NPR_OK; frame++) {
        npr_request request = {.size = sizeof request, .sorted = frame % 2};
        npr_result result = {.size = sizeof result};
        w->status = npr_find_pairs(context, &shapes, &request, &result);
        if (w->status == NPR_OK) w->checksums[frame] = npr_checksum(result.pairs, result.count);
    }
    npr_context_destroy(context);
    return NULL;
}

START_TEST(contexts_do_not_disturb_each_other)
{
    worker workers[THREADS] = {0};
    for (uint32_t k = 0; k < THREADS; k++) {
        workers[k].scene = scene_cloud(SPHERES_3D, 2000 + 500 * k, k);
        /* pocl 3.1 can abort if a kernel first gets a larger launch while another thread runs it.
         */
        worker rehearsal = workers[k];
        if (on_opencl()) work(&rehearsal);
    }
    for (int k = 0; k < THREADS; k++)
        ck_assert_int_eq(pthread_create(&workers[k].thread, NULL, work, &workers[k]), 0);
    for (int k = 0; k < THREADS; k++) pthread_join(workers[k].thread, NULL);

    for (worker *w = workers; w < workers + THREADS; w++) {
        ck_assert_int_eq(w->status, NPR_OK);
        pair_list expected = oracle_pairs(&w->scene);
        for (int frame = 0; frame < FRAMES; frame++)
            ck_assert_uint_eq(w->checksums[frame], npr_checksum(expected.pairs, expected.count));
        pair_list_free(&expected);
        scene_free(&w->scene);
    }
}
END_TEST

Suite *threads_suite(void)
{
    Suite *suite = suite_create("threads");
    tcase_add_test(add_group(suite, "medium"), contexts_do_not_disturb_each_other);
    return suite;
}

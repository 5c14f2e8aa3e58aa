/* The C path on several threads: its own, or the caller's. Every other suite runs on 16 of them in
 * the configuration `threads`. */
#define _GNU_SOURCE

#include "suites.h"
#include "thread_census.h"

#include <pthread.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/wait.h>
#endif

enum { LARGE = 40000 }; /* Enough for threads with the default tuning. */

static finder finder_with_threads(uint32_t threads, npr_task_system tasks, npr_set_options options)
{
    npr_context_options given = context_options();
    given.tuning = NULL;
    given.threads = threads;
    given.tasks = tasks;
    return finder_open_on(open_context(given), options);
}

#define expect_same(a, b, member, count)                                                           \
    ck_assert_msg(!memcmp((a).member, (b).member, (count) * sizeof *(a).member), #member " differ" \
                                                                                         "s")

START_TEST(sorted_results_have_the_same_bytes_for_any_count)
{
    const npr_set_options options[] = {{0}, {.method = NPR_METHOD_TREE}, {.margin = 0.1}};
    const uint32_t counts[] = {1, 2, 5, 64};
    finder finders[LENGTH(counts)];
    npr_history *histories[LENGTH(counts)];
    for (size_t k = 0; k < LENGTH(counts); k++) {
        finders[k] = finder_with_threads(counts[k], (npr_task_system){0}, options[_i]);
        ck_assert_int_eq(npr_history_create(finders[k].context, &histories[k]), NPR_OK);
    }
    scene s = scene_cloud(SPHERES_3D, 5 * LARGE, 1);
    for (int frame = 0; frame < 2; frame++, scene_drift(&s, 0.02, 1)) {
        for (size_t k = 0; k < LENGTH(counts); k++) {
            npr_request request = everything_about(&s);
            request.history = histories[k];
            expect_status(finders[k].context, finder_run(&finders[k], &s, request), NPR_OK);
            const npr_result one = finders[0].result, many = finders[k].result;
            ck_assert(one.count > s.count && one.began_count && (one.ended_count || !frame));
            ck_assert(many.count == one.count && many.began_count == one.began_count &&
                      many.ended_count == one.ended_count);
            expect_same(one, many, pairs, one.count);
            expect_same(one, many, offsets, s.count + 1);
            expect_same(one, many, neighbours, one.entry_count);
            expect_same(one, many, distances.float32, one.entry_count);
            expect_same(one, many, previous_slots, one.count);
            expect_same(one, many, began, one.began_count);
            expect_same(one, many, ended, one.ended_count);
        }
    }
    for (size_t k = 0; k < LENGTH(counts); k++) npr_context_destroy(finders[k].context);
    scene_free(&s);
}
END_TEST

START_TEST(threads_start_only_when_asked_for_and_of_use)
{
    scene small = scene_cloud(SPHERES_3D, 1000, 1), large = scene_cloud(SPHERES_3D, LARGE, 1);
    finder alone = finder_with_threads(0, (npr_task_system){0}, (npr_set_options){0});
    finder three = finder_with_threads(3, (npr_task_system){0}, (npr_set_options){0});
    usleep(20000);
    const int before = threads_of_process();
    expect_frame(&alone, &large, SORTED);
    expect_frame(&three, &small, everything_about(&small));
    ck_assert_int_le(threads_of_process(), before);
    expect_frame(&three, &large, SORTED);
    ck_assert_int_ge(threads_of_process(), before + 2);

    npr_device_info info = {.size = sizeof info};
    expect_status(three.context, npr_context_describe(three.context, &info), NPR_OK);
    ck_assert_uint_eq(info.compute_units, 3);
    npr_context_destroy(alone.context);
    npr_context_destroy(three.context);
    scene_free(&small);
    scene_free(&large);
}
END_TEST

/* A job system that runs a task at once, on a new thread, or only when it is waited for. */
typedef struct {
    enum { AT_ONCE, ON_A_THREAD, AT_THE_FINISH, WAYS } way;
    int enqueued, open, most_open;
} job_system;

typedef struct {
    void (*task)(void *data);
    void *data;
    pthread_t thread;
} job;

static void *run_job(void *given)
{
    const job *j = given;
    j->task(j->data);
    return NULL;
}

static void *enqueue(void *user, void (*task)(void *data), void *data)
{
    job_system *system = user;
    system->enqueued++;
    if (system->way == AT_ONCE) return run_job(&(job){.task = task, .data = data});
    job *j = malloc(sizeof *j);
    *j = (job){.task = task, .data = data};
    if (++system->open > system->most_open) system->most_open = system->open;
    if (system->way == ON_A_THREAD)
        ck_assert_int_eq(pthread_create(&j->thread, NULL, run_job, j), 0);
    return j;
}

static void finish(void *user, void *handle)
{
    job_system *system = user;
    system->open--;
    if (system->way == ON_A_THREAD)
        pthread_join(((job *)handle)->thread, NULL);
    else
        run_job(handle);
    free(handle);
}

START_TEST(the_callers_job_system_does_the_work)
{
    job_system system = {.way = _i};
    scene s = scene_cloud(SPHERES_3D, LARGE, 1);
    const int before = threads_of_process();
    finder f =
        finder_with_threads(4, (npr_task_system){enqueue, finish, &system}, (npr_set_options){0});
    expect_frame(&f, &s, everything_about(&s));
    ck_assert(system.enqueued > 0 && system.open == 0 && system.most_open <= 3);
    if (system.way != ON_A_THREAD) ck_assert_int_le(threads_of_process(), before);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(wrong_options_are_named)
{
    const npr_context_options wrong[] = {
        {.size = sizeof *wrong, .threads = NPR_MAX_THREADS + 1},
        {.size = sizeof *wrong, .threads = 2, .tasks.enqueue = enqueue}};
    npr_context *context = NULL;
    expect_error(context, npr_context_create(&wrong[_i], &context), NPR_ERROR_ARGUMENT,
                 _i ? "options.tasks" : "options.threads");
    npr_context_destroy(context);
}
END_TEST

#ifdef __linux__
START_TEST(a_context_works_in_the_child_of_a_fork)
{
    scene s = scene_cloud(SPHERES_3D, LARGE, 1);
    finder f = finder_with_threads(4, (npr_task_system){0}, (npr_set_options){0});
    expect_frame(&f, &s, ANY_ORDER);
    const uint64_t checksum = npr_checksum(f.result.pairs, f.result.count);
    const pid_t child = fork();
    if (child == 0) {
        const bool is_right = !_i || (finder_run(&f, &s, ANY_ORDER) == NPR_OK &&
                                      npr_checksum(f.result.pairs, f.result.count) == checksum);
        npr_context_destroy(f.context);
        _exit(!is_right);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    expect_frame(&f, &s, ANY_ORDER);
    npr_context_destroy(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(the_cores_follow_the_affinity)
{
    cpu_set_t all, one;
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    ck_assert(npr_host_cores() >= 1 && npr_host_cores() <= (uint32_t)CPU_COUNT(&all));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const uint32_t cores = npr_host_cores();
    sched_setaffinity(0, sizeof all, &all);
    ck_assert_uint_eq(cores, 1);
}
END_TEST
#endif

Suite *thread_counts_suite(void)
{
    Suite *suite = suite_create("thread_counts");
    if (context_options().threads <= 1) return suite;
    TCase *medium = add_group(suite, "medium");
    tcase_add_loop_test(medium, sorted_results_have_the_same_bytes_for_any_count, 0, 3);
    tcase_add_test(medium, threads_start_only_when_asked_for_and_of_use);
    tcase_add_loop_test(medium, the_callers_job_system_does_the_work, 0, WAYS);
    tcase_add_loop_test(medium, wrong_options_are_named, 0, 2);
#ifdef __linux__
    tcase_add_test(medium, the_cores_follow_the_affinity);
    /* ThreadSanitizer refuses new threads in the child of a process that has some. */
    tcase_add_loop_test(add_group(suite, "forks"), a_context_works_in_the_child_of_a_fork, 0, 2);
#endif
    return suite;
}

/* Many threads make single queries on one set at once. */
#include "suites.h"

#include <pthread.h>

enum { THREADS = 8, COUNT = 3000, STEP = 7 };

typedef struct {
    pthread_t thread;
    npr_set *set;
    const scene *scene;
    uint32_t wrong;
} querier;

/* The entity nearest to a centre is its own, and a sphere there has more hits than no room. */
static void *query_each_entity(void *given)
{
    querier *a = given;
    for (uint32_t row = 0; row < COUNT; row += STEP) {
        npr_query nearest = {.size = sizeof nearest, .kind = NPR_QUERY_NEAREST, .k = 1};
        scene_centre(a->scene, row, nearest.point);
        npr_hit hit = {0};
        uint64_t count = 0;
        a->wrong += npr_set_query(a->set, &nearest, &hit, 1, &count) != NPR_OK || count != 1 ||
                    hit.row != row;
        a->wrong += npr_set_query(a->set, &nearest, NULL, 0, &count) != NPR_ERROR_CAPACITY;
    }
    return NULL;
}

static void query_together(const editor *e)
{
    querier queriers[THREADS];
    for (querier *a = queriers; a < queriers + THREADS; a++) {
        *a = (querier){.set = e->finder.set, .scene = &e->scene};
        ck_assert_int_eq(pthread_create(&a->thread, NULL, query_each_entity, a), 0);
    }
    for (querier *a = queriers; a < queriers + THREADS; a++) pthread_join(a->thread, NULL);
    for (querier *a = queriers; a < queriers + THREADS; a++) ck_assert_uint_eq(a->wrong, 0);
    ck_assert_str_eq(npr_message(e->finder.context), "there are 1 hits, and room for 0");
}

/* After each change, the first queries find a BVH missing or edits waiting. */
START_TEST(all_get_their_answers_after_an_update_and_after_edits)
{
    const npr_set_options options[] = {{0}, {.method = NPR_METHOD_TREE}, {.margin = 0.1}};
    scene pool = scene_cloud(SPHERES_3D, COUNT, 1), moved = scene_cloud(SPHERES_3D, COUNT, 2);
    editor e = editor_open(finder_open_on(shared_context(), options[_i]), &pool, COUNT, COUNT);
    query_together(&e);
    for (uint32_t step = 100 * STEP; step >= STEP; step /= 10) {
        for (uint32_t row = 0; row < COUNT; row += step)
            expect_status(e.finder.context, editor_move(&e, row, entity_of(&moved, row)), NPR_OK);
        query_together(&e);
    }
    expect_edited_pairs(&e, ANY_ORDER);
    query_together(&e);
    scene_drift(&e.scene, 0.3, 1);
    finder_update(&e.finder, e.finder.set, &e.scene);
    query_together(&e);
    editor_close(&e);
    scene_free(&pool);
    scene_free(&moved);
}
END_TEST

Suite *shared_queries_suite(void)
{
    Suite *suite = suite_create("shared_queries");
    if (!on_a_device())
        tcase_add_loop_test(add_group(suite, "small"),
                            all_get_their_answers_after_an_update_and_after_edits, 0, 3);
    return suite;
}

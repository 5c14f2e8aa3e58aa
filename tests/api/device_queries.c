/* Batches of queries whose views are buffers on the device. */
#include "on_device.h"

#include "rule.h"

enum { MOST_VIEWS = 16 };

typedef struct uploaded_batch {
    npr_queries queries;
    void *buffers[MOST_VIEWS];
    int count;
} uploaded_batch;

/* Each view gets a buffer of its own, with no byte to spare. */
static uploaded_batch upload_batch(const finder *f, const scene *s, const batch *b)
{
    packed_batch packed = batch_pack(b, s);
    uploaded_batch up = {.queries = packed.queries, .count = packed.array_count};
    npr_queries *q = &up.queries;
    npr_view *views[] = {q->points,
                         q->points + 1,
                         q->points + 2,
                         q->min,
                         q->min + 1,
                         q->min + 2,
                         q->max,
                         q->max + 1,
                         q->max + 2,
                         q->directions,
                         q->directions + 1,
                         q->directions + 2,
                         &q->limits,
                         &q->planes,
                         &q->matrices,
                         &q->masks,
                         &q->groups,
                         &q->excluded,
                         q->half_extents,
                         q->half_extents + 1,
                         q->half_extents + 2,
                         &q->radii,
                         NULL};
    for (int k = 0; k < up.count; k++) {
        up.buffers[k] = device()->allocate(f->context, packed.bytes[k]);
        device()->write(f->context, up.buffers[k], 0, packed.arrays[k], packed.bytes[k]);
        for (size_t v = 0; views[v]; v++) {
            if (views[v]->data != packed.arrays[k]) continue;
            views[v]->data = NULL;
            views[v]->buffer = up.buffers[k];
        }
    }
    packed_batch_free(&packed);
    return up;
}

static void release_batch(const finder *f, const uploaded_batch *up)
{
    for (int k = 0; k < up->count; k++) device()->release(f->context, up->buffers[k]);
}

static npr_status submit(finder *f, const uploaded_batch *up, npr_request request)
{
    request.size = sizeof request;
    request.queries = &up->queries;
    f->result = (npr_result){.size = sizeof f->result};
    return npr_search_submit(f->search, f->set, &request);
}

static bool must_be_on_host(const scene *s, npr_query_kind kind)
{
    const bool has_box = kind == NPR_QUERY_BOX || (kind == NPR_QUERY_SPHERE && s->boxes);
    return kind == NPR_QUERY_FRUSTUM || (has_box && rule_of(s).periodic);
}

/* Frees the batch, and returns the count. */
static uint64_t expect_batch_from_device(finder *f, const scene *s, batch b)
{
    const uploaded_batch up = upload_batch(f, s, &b);
    const npr_request request = all_about(&b);
    if (must_be_on_host(s, b.kind)) {
        expect_error(f->context, submit(f, &up, request), NPR_ERROR_ARGUMENT, "in host memory");
    } else {
        expect_status(f->context, submit(f, &up, request), NPR_OK);
        expect_status(f->context, finder_wait(f), NPR_OK);
        expect_answers(s, &b, request, &f->result);
    }
    release_batch(f, &up);
    batch_free(&b);
    return f->result.count;
}

START_TEST(any_batch_gives_the_oracles_answers)
{
    rng random = {_i};
    scene s = scene_in_plain_world(_i, 100);
    s.groups = scene_labels(&s, 3, 1);
    s.categories = scene_labels(&s, 8, 2);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(&s, kind); kind++) {
        uint64_t found = 0;
        for (int trial = 0; trial < 6; trial++)
            found += expect_batch_from_device(&f, &s, random_batch(&random, &s, kind, 20));
        ck_assert(found > 0 || must_be_on_host(&s, kind));
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

/* There are enough to be put in spatial order. */
START_TEST(a_submit_does_not_wait)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    batch b = plain_batch(&s, NPR_QUERY_SPHERE, 4100, 1);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    const uploaded_batch up = upload_batch(&f, &s, &b);
    for (int is_held = 0; is_held < 2; is_held++) {
        if (is_held) device()->hold(f.context);
        expect_status(f.context, submit(&f, &up, all_about(&b)), NPR_OK);
        if (is_held) device()->let_go();
        expect_status(f.context, finder_wait(&f), NPR_OK);
    }
    expect_answers(&s, &b, all_about(&b), &f.result);
    release_batch(&f, &up);
    batch_free(&b);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static const struct {
    npr_query_kind kind;
    size_t member;
    double value;
    const char *cause;
} faults[] = {
    {NPR_QUERY_NEAREST, offsetof(query, point[2]), INFINITY, "query 3 is invalid: its point"},
    {NPR_QUERY_SPHERE, offsetof(query, limit), 0x1p63, "query 3 is invalid: its limit"},
    {NPR_QUERY_RAY, offsetof(query, limit), -1, "query 3 is invalid: its limit"},
    {NPR_QUERY_BOX, offsetof(query, min[1]), NAN, "query 3 is invalid: its min"},
    {NPR_QUERY_FIRST_HIT, offsetof(query, direction), NAN, "query 3 is invalid: its direction"},
    {NPR_QUERY_RAY, offsetof(query, radius), -1, "query 3 is invalid: its radius"},
};

/* Even a set that skips invalid entities skips no query. */
/* The only rays in a program that has a space, where a GPU gives them to the kernel for casts. */
START_TEST(plain_rays_meet_spheres_of_the_larger_reach)
{
    rng random = {1};
    scene s = scene_cloud(SPHERES_3D_FLOAT64, 100, 1);
    s.reach = NPR_REACH_MAX;
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    batch b = random_batch(&random, &s, NPR_QUERY_RAY, 40);
    b.cast = NO_CAST;
    ck_assert_uint_gt(expect_batch_from_device(&f, &s, b), 0);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_wait_refuses_the_first_invalid_query)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    finder f = finder_open_on(shared_context(),
                              (npr_set_options){.method = NPR_METHOD_TREE, .skip_invalid = true});
    finder_update(&f, f.set, &s);
    batch b = batch_of(faults[_i].kind, 8);
    b.has_limits = b.kind != NPR_QUERY_BOX;
    b.cast = is_ray(b.kind) ? SPHERE_CAST : NO_CAST;
    for (int k = 3; k < 8; k += 2)
        memcpy((char *)&b.items[k] + faults[_i].member, &faults[_i].value, sizeof(double));
    const uploaded_batch up = upload_batch(&f, &s, &b);
    expect_status(f.context, submit(&f, &up, (npr_request){.output = NPR_OUTPUT_DEVICE}), NPR_OK);
    const device_output output = output_of(&f);
    ck_assert_uint_eq(summary_in(&output).status, NPR_ERROR_ENTITY);
    expect_error(f.context, finder_wait(&f), NPR_ERROR_ARGUMENT, faults[_i].cause);
    release_batch(&f, &up);
    batch_free(&b);

    b = plain_batch(&s, faults[_i].kind, 8, 1);
    expect_batch(&f, &s, &b, all_about(&b));
    expect_batch_from_device(&f, &s, b);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(mixed_and_overlong_views_are_refused)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    batch b = plain_batch(&s, NPR_QUERY_SPHERE, 10, 1);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    uploaded_batch up = upload_batch(&f, &s, &b);
    up.queries.count++;
    expect_error(f.context, submit(&f, &up, ANY_ORDER), NPR_ERROR_ARGUMENT, "a view");
    up.queries.limits = (npr_view){.data = s.rows};
    expect_error(f.context, submit(&f, &up, ANY_ORDER), NPR_ERROR_ARGUMENT, "some on the device");
    release_batch(&f, &up);
    batch_free(&b);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_c_path_refuses_buffers)
{
    float point[3] = {0};
    finder f = finder_open();
    const uploaded_batch up = {.queries = {.size = sizeof up.queries,
                                           .kind = NPR_QUERY_NEAREST,
                                           .count = 1,
                                           .points = {{.buffer = point}},
                                           .k = 1}};
    expect_error(f.context, submit(&f, &up, ANY_ORDER), NPR_ERROR_ARGUMENT, "in host memory");
    finder_close(&f);
}
END_TEST

Suite *device_queries_suite(void)
{
    Suite *suite = suite_create("device_queries");
    TCase *small = add_small_group(suite);
    if (!on_a_device()) {
        tcase_add_test(small, the_c_path_refuses_buffers);
        return suite;
    }
    add_for_tree_worlds(small, any_batch_gives_the_oracles_answers, ALL_VARIANTS);
    if (tree_runs_in(PERIODIC + SPHERES_3D_FLOAT64))
        tcase_add_test(small, plain_rays_meet_spheres_of_the_larger_reach);
    tcase_add_loop_test(small, the_wait_refuses_the_first_invalid_query, 0, LENGTH(faults));
    tcase_add_test(small, mixed_and_overlong_views_are_refused);
    tcase_add_test(add_group(suite, "medium"), a_submit_does_not_wait);
    return suite;
}

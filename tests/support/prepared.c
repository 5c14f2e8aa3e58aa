#include "crystal_scene.h"
#include "support.h"

const npr_features feature_samples[FEATURE_SAMPLES] = {
    {.boxes = true},
    {.spheres = true, .all_images = true},
    {.spheres = true, .displacements = true},
    {.spheres = true, .boxes = true},
    {.spheres = true, .periodic = true, .neighbourhoods = true}};

npr_status prepare_features(npr_context *context, npr_features features)
{
    features.size = sizeof features;
    return npr_context_prepare(context, &features);
}

static void use_outputs(finder *f, const scene *s, npr_features features)
{
    npr_request with_history = {.oriented_by_id = true};
    expect_status(f->context, npr_history_create(f->context, &with_history.history), NPR_OK);
    const npr_request requests[] = {ANY_ORDER, SORTED, everything_about(s), with_history};
    for (size_t k = 0; k < LENGTH(requests); k++) expect_frame(f, s, requests[k]);
    npr_history_destroy(with_history.history);
    if (!features.neighbourhoods) return;
    expect_status(f->context, finder_run(f, s, (npr_request){.reduction = NPR_REDUCTION_COUNTS}),
                  NPR_OK);
    ck_assert_uint_eq(f->result.count, oracle_count(s));
}

/* A set that has lost its last entity may no longer say what kind its shapes were. */
static void use_queries_and_then_nothing(finder *f, const scene *s)
{
    batch b = plain_batch(s, NPR_QUERY_SPHERE, 3, 1);
    expect_batch(f, s, &b, all_about(&b));
    expect_status(f->context, npr_set_update(f->set, &(npr_shapes){.size = sizeof(npr_shapes)}),
                  NPR_OK);
    expect_status(f->context, npr_search_run(f->search, f->set, NULL, &f->result), NPR_OK);
    ck_assert_uint_eq(f->result.count, 0);
    expect_status(f->context, finder_run_batch(f, s, &b, ANY_ORDER), NPR_OK);
    ck_assert_uint_eq(f->result.count, 0);
    batch_free(&b);
}

static void use_shapes(npr_context *context, npr_features features, variant kind)
{
    scene s = scene_in_world((int)kind + (features.periodic ? PERIODIC : 0), 150, 1);
    s.masks = scene_labels(&s, 8, 1);
    scene_give_keys(&s, 1, 1);
    const npr_set_options options[] = {{0}, {.method = NPR_METHOD_TREE}, {.margin = 0.05}};
    for (size_t k = 0; k < LENGTH(options); k++) {
        finder f = finder_open_on(context, options[k]);
        use_outputs(&f, &s, features);
        if (k == 0) use_queries_and_then_nothing(&f, &s);
        finder_close(&f);
    }
    scene_free(&s);
}

static void use_images(npr_context *context)
{
    scene copper = scene_copper(SPHERES_3D, 1, 5);
    for (int k = 0; k < 2; k++) {
        finder f = finder_open_on(
            context, (npr_set_options){.method = k ? NPR_METHOD_TREE : 0, .margin = 0.1 * k});
        const npr_request request = {.lists = NPR_LISTS_FULL, .sorted = true, .vectors = true};
        for (int frame = 0; frame < 2; frame++)
            expect_status(context, finder_run(&f, &copper, request), NPR_OK);
        ck_assert_uint_eq(f.result.entry_count, (uint64_t)42 * copper.count);
        finder_close(&f);
    }
    scene_free(&copper);
}

/* Spheres against boxes with a margin on one side, or moving spheres against each other. */
static void use_sweeps(npr_context *context, bool mixes)
{
    finder f = finder_open_on(context, (npr_set_options){.margin = mixes ? 0.05 : 0});
    scene s = scene_cloud(SPHERES_3D, 60, 1), level = scene_cloud(BOXES_3D, 60, 2);
    npr_request request = {.lists = NPR_LISTS_HALF, .sorted = true, .times = !mixes};
    if (mixes) request.against = finder_add_set(&f, s.against = &level, (npr_set_options){0});
    if (!mixes) scene_displace(&s, 0, 0, 3);
    for (int frame = 0; frame < 2; frame++) expect_frame(&f, &s, request);
    npr_set_destroy(request.against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&level);
}

void use_features(npr_context *context, npr_features features)
{
    if (features.all_images) {
        use_images(context);
        return;
    }
    if (features.displacements) use_sweeps(context, false);
    if (features.spheres && features.boxes) use_sweeps(context, true);
    if (features.spheres) use_shapes(context, features, SPHERES_3D);
    if (features.boxes) use_shapes(context, features, BOXES_3D);
}

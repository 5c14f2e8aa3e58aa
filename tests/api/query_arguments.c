/* Queries that make no sense are refused, with a message that says why. */
#include "suites.h"

static const float numbers[4 * NPR_MAX_PLANES + 4];
static scene spheres;
static finder f;

#define GIVEN                                                                                      \
    {                                                                                              \
        .data = numbers                                                                            \
    }

static void begin(void)
{
    spheres = scene_cloud(SPHERES_3D, 50, 1);
    f = finder_open();
    finder_update(&f, f.set, &spheres);
}

static void end_with_a_good_batch(void)
{
    batch b = plain_batch(&spheres, NPR_QUERY_SPHERE, 5, 1);
    finder_update(&f, f.set, &spheres);
    expect_batch(&f, &spheres, &b, all_about(&b));
    batch_free(&b);
    finder_close(&f);
    scene_free(&spheres);
}

/* clang-format off */
static const struct {
    const char *words;
    npr_queries queries;
} malformed[] = {
    {"npr_query_kind",     {.points = {GIVEN}}},
    {"npr_query_kind",     {.kind = LAST_KIND + 1, .points = {GIVEN}}},
    {"needs a limit",      {.kind = NPR_QUERY_SPHERE, .points = {GIVEN}}},
    {"needs points",       {.kind = NPR_QUERY_SPHERE, .limits = GIVEN}},
    {"queries.max",        {.kind = NPR_QUERY_BOX, .min = {GIVEN}}},
    {"not take a limit",   {.kind = NPR_QUERY_BOX, .min = {GIVEN}, .max = {GIVEN}, .limits = GIVEN}},
    {"needs k",            {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}}},
    {"queries.limits",     {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .one_limit = true}},
    {"queries.points",     {.kind = NPR_QUERY_NEAREST, .points = {GIVEN, GIVEN}, .k = 1}},
    {"queries.points",     {.kind = NPR_QUERY_NEAREST, .points = {{numbers, .stride = 13}}, .k = 1}},
    {"2D",                 {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .dims = 2}},
    {"queries.dims",       {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .dims = 4}},
    {"float64",            {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .type = NPR_FLOAT64}},
    {"queries.count",      {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1,
                            .count = NPR_MAX_ENTITIES + 1}},
    {"exclude_self",       {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .excluded = GIVEN,
                            .exclude_self = true}},
    {"needs directions",   {.kind = NPR_QUERY_RAY, .points = {GIVEN}}},
    {"not take k",         {.kind = NPR_QUERY_FIRST_HIT, .points = {GIVEN}, .directions = {GIVEN}, .k = 2}},
    {"radius of a cast",   {.kind = NPR_QUERY_NEAREST, .points = {GIVEN}, .k = 1, .radii = GIVEN}},
    {"queries.radii",      {.kind = NPR_QUERY_RAY, .points = {GIVEN}, .directions = {GIVEN}, .one_radius = true}},
    {"not both",           {.kind = NPR_QUERY_RAY, .points = {GIVEN}, .directions = {GIVEN}, .radii = GIVEN,
                            .half_extents = {GIVEN}}},
    {"planes or a matrix", {.kind = NPR_QUERY_FRUSTUM}},
    {"not both",           {.kind = NPR_QUERY_FRUSTUM, .planes = GIVEN, .matrices = GIVEN}},
    {"plane_count",        {.kind = NPR_QUERY_FRUSTUM, .planes = GIVEN}},
    {"plane_count",        {.kind = NPR_QUERY_FRUSTUM, .planes = GIVEN, .plane_count = NPR_MAX_PLANES + 1}},
    {"npr_depth",          {.kind = NPR_QUERY_FRUSTUM, .matrices = GIVEN, .depth = 2}},
};

static const struct {
    npr_query_kind kind;
    size_t member;
    double value;
} invalid[] = {
    {NPR_QUERY_SPHERE,    offsetof(query, point[0]),      NAN},
    {NPR_QUERY_SPHERE,    offsetof(query, limit),         -1},
    {NPR_QUERY_SPHERE,    offsetof(query, limit),         0x1.1p62},
    {NPR_QUERY_BOX,       offsetof(query, min[1]),        1000},
    {NPR_QUERY_BOX,       offsetof(query, max[2]),        NAN},
    {NPR_QUERY_NEAREST,   offsetof(query, point[2]),      INFINITY},
    {NPR_QUERY_NEAREST,   offsetof(query, limit),         NAN},
    {NPR_QUERY_RAY,       offsetof(query, direction[1]),  -0x1.1p62},
    {NPR_QUERY_RAY,       offsetof(query, limit),         -1},
    {NPR_QUERY_RAY,       offsetof(query, radius),        NAN},
    {NPR_QUERY_RAY,       offsetof(query, radius),        0x1.1p62},
    {NPR_QUERY_FIRST_HIT, offsetof(query, half_extents),  -1},
    {NPR_QUERY_FIRST_HIT, offsetof(query, point[1]),      -INFINITY},
    {NPR_QUERY_FIRST_HIT, offsetof(query, direction[0]),  NAN},
    {NPR_QUERY_FRUSTUM,   offsetof(query, frustum[1][3]), INFINITY},
    {NPR_QUERY_FRUSTUM,   offsetof(query, frustum[2][0]), NAN},
};
/* clang-format on */

START_TEST(a_malformed_batch_is_refused)
{
    npr_queries queries = malformed[_i].queries;
    queries.size = sizeof queries;
    if (!queries.count) queries.count = 1;
    const npr_request request = {.size = sizeof request, .queries = &queries};
    expect_error(f.context, npr_search_submit(f.search, f.set, &request), NPR_ERROR_ARGUMENT,
                 malformed[_i].words);
}
END_TEST

static void expect_refusal(const scene *s, const batch *b, uint32_t culprit, const char *words)
{
    expect_error(f.context, finder_run_batch(&f, s, b, ANY_ORDER), NPR_ERROR_ARGUMENT, words);
    if (on_a_device()) return;
    packed_query one;
    uint64_t count = 0;
    batch_pack_one(b, s, culprit, &one);
    expect_status(f.context, npr_set_query(f.set, &one.single, NULL, 0, &count),
                  NPR_ERROR_ARGUMENT);
}

START_TEST(the_first_invalid_query_is_named)
{
    batch b = plain_batch(&spheres, invalid[_i].kind, 9, 1);
    b.has_limits = has_distances(b.kind);
    if (is_ray(b.kind)) b.cast = b.kind == NPR_QUERY_RAY ? SPHERE_CAST : BOX_CAST;
    for (int i = 4; i < 9; i += 3)
        memcpy((char *)&b.items[i] + invalid[_i].member, &invalid[_i].value, sizeof(double));
    expect_refusal(&spheres, &b, 4, "query 4 ");
    if (b.kind == NPR_QUERY_FRUSTUM) {
        b.plane_count = 3;
        expect_refusal(&spheres, &b, 4, "query 4 ");
    }
    batch_free(&b);
}
END_TEST

START_TEST(rays_and_frusta_need_an_open_world)
{
    scene s = scene_in_world(PERIODIC + SPHERES_3D, 20, 1);
    batch b = plain_batch(&s, _i, 1, 1);
    finder_update(&f, f.set, &s);
    expect_refusal(&s, &b, 0, "periodic");
    batch_free(&b);
    scene_free(&s);
}
END_TEST

START_TEST(some_requests_do_not_go_with_queries)
{
    batch b = plain_batch(&spheres, _i ? NPR_QUERY_FRUSTUM : NPR_QUERY_BOX, 2, 1);
    npr_history *history = NULL;
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    npr_set *other = finder_add_set(&f, &spheres, (npr_set_options){0});
    const npr_request requests[] = {
        {.against = other}, {.history = history}, {.shifts = true}, {.distances = true}};
    const char *const words[] = {"against", "history", "shifts", "distances"};
    for (size_t k = 0; k < LENGTH(requests); k++)
        expect_error(f.context, finder_run_batch(&f, &spheres, &b, requests[k]), NPR_ERROR_ARGUMENT,
                     words[k]);
    npr_set_destroy(other);
    npr_history_destroy(history);
    batch_free(&b);
}
END_TEST

START_TEST(an_invalid_entity_fails_a_query)
{
    scene s = scene_slice(&spheres, 0, spheres.count);
    batch b = plain_batch(&s, NPR_QUERY_FIRST_HIT, 3, 1);
    scene_set(&s, 17, 3, -1);
    finder other = finder_with_method(_i ? NPR_METHOD_TREE : NPR_METHOD_GRID);
    finder_update(&other, other.set, &s);
    expect_status(f.context, finder_run_batch(&other, &s, &b, ANY_ORDER), NPR_ERROR_ENTITY);
    ck_assert_uint_eq(other.result.invalid_index, 17);
    ck_assert_int_eq(other.result.invalid_reason, NPR_INVALID_RADIUS);
    ck_assert(!other.result.invalid_is_against);
    finder_close(&other);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

START_TEST(a_device_refuses_what_needs_the_c_path)
{
    const npr_query q = {.size = sizeof q, .kind = NPR_QUERY_BOX};
    const npr_entity entity = {.size = sizeof entity};
    const npr_set_options sweep = {.size = sizeof sweep, .method = NPR_METHOD_SWEEP};
    npr_set *set = NULL;
    uint64_t count = 0;
    uint32_t row = 0;
    const npr_status refusal = NPR_ERROR_UNAVAILABLE;
    expect_error(f.context, npr_set_query(f.set, &q, NULL, 0, &count), refusal, "C path");
    expect_error(f.context, npr_set_insert(f.set, &entity, &row), refusal, "C path");
    expect_error(f.context, npr_set_move(f.set, 0, &entity), refusal, "C path");
    expect_error(f.context, npr_set_remove(f.set, 0), refusal, "C path");
    expect_error(f.context, npr_set_create(f.context, &sweep, &set), refusal, "C path");
}
END_TEST

Suite *query_arguments_suite(void)
{
    Suite *suite = suite_create("query_arguments");
    TCase *small = add_small_group(suite);
    tcase_add_checked_fixture(small, begin, end_with_a_good_batch);
    tcase_add_loop_test(small, a_malformed_batch_is_refused, 0, LENGTH(malformed));
    tcase_add_loop_test(small, the_first_invalid_query_is_named, 0, LENGTH(invalid));
    tcase_add_loop_test(small, rays_and_frusta_need_an_open_world, NPR_QUERY_RAY, LAST_KIND + 1);
    tcase_add_loop_test(small, some_requests_do_not_go_with_queries, 0, 2);
    tcase_add_loop_test(small, an_invalid_entity_fails_a_query, 0, 2);
    if (on_a_device()) tcase_add_test(small, a_device_refuses_what_needs_the_c_path);
    return suite;
}

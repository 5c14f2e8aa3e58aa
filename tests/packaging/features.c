/* Usage: features [OPTION...]
 * Uses each part of the library that a CMake option can leave out. Those of the options named must
 * be refused by that name, and the others must give the right answer. */
#include <nearpairs.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Spheres in a row, of which each touches the next. There are enough for a BVH with inner nodes. */
enum { COUNT = 1000 };
static float floats[COUNT][3];
static double doubles[COUNT][3];

typedef struct {
    npr_context *context;
    npr_status status;
    uint64_t count, expected;
} Outcome;

static npr_shapes spheres(npr_type type, uint32_t dims)
{
    static const float radius = 0.5F;
    static const double radius64 = 0.5;
    npr_shapes shapes = {
        .size = sizeof shapes, .count = COUNT, .dims = dims, .type = type, .one_radius = true};
    shapes.centres[0] = type ? (npr_view){.data = doubles, .stride = sizeof *doubles}
                             : (npr_view){.data = floats, .stride = sizeof *floats};
    shapes.radii.data = type ? (const void *)&radius64 : &radius;
    return shapes;
}

static Outcome open_on(npr_backend backend, npr_simd simd)
{
    const npr_context_options options = {.size = sizeof options, .backend = backend, .simd = simd};
    Outcome outcome = {0};
    outcome.status = npr_context_create(&options, &outcome.context);
    return outcome;
}

static Outcome search(npr_simd simd, npr_shapes shapes, npr_request request, uint64_t expected)
{
    Outcome outcome = open_on(NPR_BACKEND_CPU, simd);
    npr_result result = {.size = sizeof result};
    request.size = sizeof request;
    if (!outcome.status)
        outcome.status = npr_find_pairs(outcome.context, &shapes, &request, &result);
    outcome.count = result.count;
    outcome.expected = expected;
    return outcome;
}

static Outcome open_set(npr_method method, npr_set **set)
{
    const npr_set_options options = {.size = sizeof options, .method = method};
    const npr_shapes shapes = spheres(NPR_FLOAT32, 3);
    Outcome outcome = open_on(NPR_BACKEND_CPU, NPR_SIMD_AUTO);
    if (!outcome.status) outcome.status = npr_set_create(outcome.context, &options, set);
    if (!outcome.status) outcome.status = npr_set_update(*set, &shapes);
    return outcome;
}

static Outcome pairs_after_an_edit(npr_method method)
{
    npr_set *set = NULL;
    npr_search *pairs = NULL;
    npr_result result = {.size = sizeof result};
    Outcome outcome = open_set(method, &set);
    if (!outcome.status) outcome.status = npr_set_remove(set, COUNT / 2);
    if (!outcome.status) outcome.status = npr_search_create(outcome.context, &pairs);
    if (!outcome.status) outcome.status = npr_search_run(pairs, set, NULL, &result);
    outcome.count = result.count;
    outcome.expected = COUNT - 3;
    return outcome;
}

/* Each pair has one sphere that is awake. */
static Outcome pairs_while_asleep(void)
{
    npr_set *set = NULL;
    npr_search *pairs = NULL;
    npr_result result = {.size = sizeof result};
    Outcome outcome = open_set(NPR_METHOD_AUTO, &set);
    for (uint32_t row = 0; row < COUNT && !outcome.status; row += 2)
        outcome.status = npr_set_sleep(set, row, true);
    if (!outcome.status) outcome.status = npr_search_create(outcome.context, &pairs);
    if (!outcome.status) outcome.status = npr_search_run(pairs, set, NULL, &result);
    outcome.count = result.count;
    outcome.expected = COUNT - 1;
    return outcome;
}

static Outcome single_query(void)
{
    const npr_query query = {.size = sizeof query, .kind = NPR_QUERY_NEAREST, .k = 2};
    npr_hit hits[2];
    npr_set *set = NULL;
    Outcome outcome = open_set(NPR_METHOD_AUTO, &set);
    if (!outcome.status) outcome.status = npr_set_query(set, &query, hits, 2, &outcome.count);
    outcome.expected = 2;
    return outcome;
}

/* A backend that is built may still be missing from this machine. */
static Outcome backend(npr_backend which)
{
    Outcome outcome = open_on(which, NPR_SIMD_AUTO);
    if (outcome.status == NPR_ERROR_UNAVAILABLE && !strstr(npr_message(outcome.context), "CMake"))
        outcome.status = NPR_OK;
    return outcome;
}

static char **left_out;
static int failures;

static void expect(const char *option, Outcome outcome)
{
    bool is_left_out = false;
    for (char **name = left_out; *name; name++) is_left_out |= strcmp(*name, option) == 0;
    const char *message = npr_message(outcome.context);
    const bool is_refused = outcome.status == NPR_ERROR_UNAVAILABLE && strstr(message, option);
    const bool works = outcome.status == NPR_OK && outcome.count == outcome.expected;
    const bool passes = is_left_out ? is_refused : works;
    printf("%s %s: %s\n", passes ? "ok" : "FAILED", option,
           works            ? "works"
           : outcome.status ? message
                            : "wrong answer");
    failures += !passes;
    npr_context_destroy(outcome.context);
}

int main(int argc, char **argv)
{
    (void)argc;
    left_out = argv + 1;
    for (int k = 0; k < COUNT; k++) doubles[k][0] = floats[k][0] = (float)k;
    const npr_shapes plain = spheres(NPR_FLOAT32, 3);
    const npr_request pairs = {0};
    const npr_queries nearest = {.size = sizeof nearest,
                                 .kind = NPR_QUERY_NEAREST,
                                 .count = COUNT,
                                 .points = {plain.centres[0]},
                                 .k = 2};
    const npr_request capped = {.lists = NPR_LISTS_FULL, .max_neighbours = 1};
    npr_shapes ring = plain, moving = plain;
    ring.periods[0] = COUNT;
    ring.periods[1] = 0.75; /* Each also meets its own image. */
    ring.images = NPR_IMAGES_ALL;
    static const float steps[COUNT][3] = {{1}}; /* The first comes to touch the third. */
    moving.displacements[0].data = steps;

    for (npr_method method = NPR_METHOD_AUTO; method <= NPR_METHOD_SWEEP; method++)
        expect("pairs", pairs_after_an_edit(method));
    expect("sleep", pairs_while_asleep());
    expect("no shapes", search(0, (npr_shapes){.size = sizeof(npr_shapes)}, pairs, 0));
    expect("NPR_WITH_FLOAT64", search(0, spheres(NPR_FLOAT64, 3), pairs, COUNT - 1));
    expect("NPR_WITH_2D", search(0, spheres(NPR_FLOAT32, 2), pairs, COUNT - 1));
    expect("NPR_WITH_OPENCL", backend(NPR_BACKEND_OPENCL));
    expect("NPR_WITH_CUDA", backend(NPR_BACKEND_CUDA));
    expect("NPR_WITH_QUERIES", single_query());
    expect("NPR_WITH_QUERIES",
           search(0, plain, (npr_request){.queries = &nearest}, 2 * (uint64_t)COUNT));
    expect("NPR_WITH_NEIGHBOURHOODS", search(0, plain, capped, COUNT));
    expect("NPR_WITH_GHOSTS", search(0, ring, pairs, 2 * (uint64_t)COUNT));
    expect("NPR_WITH_SWEPT", search(0, moving, pairs, COUNT));
    expect("NPR_WITH_PORTABLE", search(NPR_SIMD_PORTABLE, plain, pairs, COUNT - 1));
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

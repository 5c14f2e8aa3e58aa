/* Pairs delivered piece by piece. */
#include "suites.h"

typedef struct collector {
    pair_list pairs;
    uint64_t calls, largest;
    uint64_t last_call; /* Asks to stop at this call, unless zero. */
} collector;

static bool collect(void *user, const npr_chunk *chunk)
{
    collector *c = user;
    pair_list_append(&c->pairs, chunk->pairs, chunk->count);
    if (chunk->count > c->largest) c->largest = chunk->count;
    return ++c->calls != c->last_call;
}

static npr_request chunks_into(collector *c, uint64_t capacity, bool sorted)
{
    return (npr_request){.output = NPR_OUTPUT_CHUNKS,
                         .sorted = sorted,
                         .capacity = capacity,
                         .on_chunk = collect,
                         .user = c};
}

static void expect_chunks(scene s, npr_method method, uint64_t capacity)
{
    finder f = finder_open_on(shared_context(), (npr_set_options){.method = method});
    for (int sorted = 0; sorted < 2; sorted++) {
        collector c = {0};
        expect_status(f.context, finder_run(&f, &s, chunks_into(&c, capacity, sorted)), NPR_OK);
        expect_pairs(&s, c.pairs.pairs, c.pairs.count, sorted);
        ck_assert_uint_eq(f.result.count, c.pairs.count);
        ck_assert_ptr_null(f.result.pairs);
        if (capacity) ck_assert_uint_le(c.largest, capacity);
        pair_list_free(&c.pairs);
    }
    finder_close(&f);
    scene_free(&s);
}

START_TEST(chunks_add_up_to_the_whole)
{
    expect_chunks(scene_cloud(_i, 0, 1), NPR_METHOD_AUTO, 10);
    expect_chunks(scene_cloud(_i, 20, 2), NPR_METHOD_AUTO, 1);
    expect_chunks(scene_cloud(_i, 900, 3), NPR_METHOD_AUTO, 301);
    expect_chunks(scene_cloud(_i, 900, 4), NPR_METHOD_AUTO, 0);
    expect_chunks(scene_cloud(_i, 300, 5), NPR_METHOD_BRUTE, 100);
}
END_TEST

START_TEST(one_entity_may_have_more_pairs_than_a_chunk_holds)
{
    scene s = scene_cloud(_i, 600, 1);
    scene_resize(&s, 0, 100);
    scene_resize(&s, 599, 100);
    expect_chunks(s, NPR_METHOD_AUTO, 250);
    expect_chunks(scene_pile(_i, 40), NPR_METHOD_AUTO, 25);
}
END_TEST

/* The pairs are many times what one scan may hold. */
START_TEST(unordered_chunks_take_one_pass)
{
    const npr_method methods[] = {NPR_METHOD_GRID, NPR_METHOD_BRUTE, NPR_METHOD_TREE,
                                  NPR_METHOD_SWEEP};
    npr_context_options options = context_options();
    options.tuning = "window_pairs=400,least_chunk=16";
    npr_context *context = open_context(options);
    scene s = scene_in_world(_i, 300, 1), other = scene_in_world(_i, 300, 2);
    for (uint32_t i = 0; i < s.count; i += 2) scene_resize(&s, i, i % 10 ? 0.05 : 0.9);
    for (size_t k = 0; k < 2 * (LENGTH(methods) - on_a_device()); k++) {
        const npr_set_options set_options = {.method = methods[k / 2]};
        finder f = finder_open_on(context, set_options);
        npr_request request = {.output = NPR_OUTPUT_COUNT};
        s.against = k % 2 ? &other : NULL;
        if (s.against) request.against = finder_add_set(&f, &other, set_options);
        expect_status(context, finder_run(&f, &s, request), NPR_OK);
        const uint64_t tests = f.result.tests;
        request.output = NPR_OUTPUT_CHUNKS;
        request.capacity = 100;
        request.shifts = true;
        expect_frame(&f, &s, request);
        ck_assert(f.result.ran_again);
        ck_assert_uint_le(f.result.tests, 2 * tests);
    }
    npr_context_destroy(context);
    scene_free(&s);
    scene_free(&other);
}
END_TEST

START_TEST(the_callback_can_stop_the_search)
{
    scene s = scene_cloud(SPHERES_3D, 900, 1);
    finder f = finder_open();
    collector c = {.last_call = 2};
    expect_status(f.context, finder_run(&f, &s, chunks_into(&c, 100, _i)), NPR_STOPPED);
    ck_assert_uint_eq(c.calls, 2);
    expect_frame(&f, &s, SORTED);
    if (_i) ck_assert_mem_eq(c.pairs.pairs, f.result.pairs, c.pairs.count * sizeof(npr_pair));
    pair_list_free(&c.pairs);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static bool note_size(void *user, const npr_chunk *chunk)
{
    *(size_t *)user = chunk->size;
    return true;
}

START_TEST(an_older_program_gets_chunks_of_the_size_that_it_knows)
{
    const float centres[2][3] = {{0}}, radii[] = {1, 1};
    const npr_shapes shapes = {.size = sizeof shapes,
                               .count = 2,
                               .centres = {{.data = centres}},
                               .radii = {.data = radii}};
    size_t size = 0;
    npr_request request = {
        .size = sizeof request, .output = NPR_OUTPUT_CHUNKS, .on_chunk = note_size, .user = &size};
    npr_result result = {.size = sizeof result};
    expect_status(shared_context(), npr_find_pairs(shared_context(), &shapes, &request, &result),
                  NPR_OK);
    ck_assert_uint_eq(size, sizeof(npr_chunk));
    request.size = offsetof(npr_request, max_pairs);
    expect_status(shared_context(), npr_find_pairs(shared_context(), &shapes, &request, &result),
                  NPR_OK);
    ck_assert_uint_eq(size, offsetof(npr_chunk, times));
}
END_TEST

Suite *chunks_suite(void)
{
    Suite *suite = suite_create("chunks");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, chunks_add_up_to_the_whole);
    add_for_each_variant(small, one_entity_may_have_more_pairs_than_a_chunk_holds);
    tcase_add_loop_test(small, the_callback_can_stop_the_search, 0, 2);
    tcase_add_test(small, an_older_program_gets_chunks_of_the_size_that_it_knows);
    add_for_tree_worlds(add_group(suite, "medium"), unordered_chunks_take_one_pass,
                        ONLY(SPHERES_3D) | ONLY(BOXES_2D));
    return suite;
}

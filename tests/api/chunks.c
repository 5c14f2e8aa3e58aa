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

Suite *chunks_suite(void)
{
    Suite *suite = suite_create("chunks");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, chunks_add_up_to_the_whole);
    add_for_each_variant(small, one_entity_may_have_more_pairs_than_a_chunk_holds);
    tcase_add_loop_test(small, the_callback_can_stop_the_search, 0, 2);
    return suite;
}

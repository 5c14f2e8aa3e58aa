#include "finder.h"

#include "configuration.h"
#include "oracle.h"

#include <stdio.h>

finder finder_open(void)
{
    return finder_open_on(shared_context(), (npr_set_options){0});
}

finder finder_open_on(npr_context *context, npr_set_options options)
{
    finder f = {.context = context};
    options.size = sizeof options;
    expect_status(context, npr_set_create(context, &options, &f.set), NPR_OK);
    expect_status(context, npr_search_create(context, &f.search), NPR_OK);
    return f;
}

void finder_close(finder *f)
{
    npr_search_destroy(f->search);
    npr_set_destroy(f->set);
}

finder finder_with_tuning(const char *tuning)
{
    npr_context_options options = context_options();
    options.tuning = tuning;
    return finder_open_on(open_context(options), (npr_set_options){0});
}

npr_set *finder_add_set(const finder *f, const scene *s, npr_set_options options)
{
    npr_set *set = NULL;
    npr_shapes shapes = scene_shapes(s);
    options.size = sizeof options;
    expect_status(f->context, npr_set_create(f->context, &options, &set), NPR_OK);
    expect_status(f->context, npr_set_update(set, &shapes), NPR_OK);
    return set;
}

npr_status finder_submit(finder *f, const scene *s, npr_request request)
{
    npr_shapes shapes = scene_shapes(s);
    request.size = sizeof request;
    f->result = (npr_result){.size = sizeof f->result};
    npr_status status = npr_set_update(f->set, &shapes);
    return status == NPR_OK ? npr_search_submit(f->search, f->set, &request) : status;
}

npr_status finder_wait(finder *f)
{
    return npr_search_wait(f->search, &f->result);
}

npr_status finder_run(finder *f, const scene *s, npr_request request)
{
    npr_status status = finder_submit(f, s, request);
    return status == NPR_OK ? finder_wait(f) : status;
}

static bool append(void *list, const npr_chunk *chunk)
{
    pair_list_append(list, chunk->pairs, chunk->count);
    return true;
}

npr_request chunks_to(pair_list *list, uint64_t capacity, bool sorted)
{
    return (npr_request){.output = NPR_OUTPUT_CHUNKS,
                         .sorted = sorted,
                         .capacity = capacity,
                         .on_chunk = append,
                         .user = list};
}

static void print_entity(const scene *s, uint32_t i)
{
    if (i >= s->count) return;
    fprintf(stderr, "%s, row %u:", s->name, i);
    for (uint32_t k = 0; k < s->width; k++) fprintf(stderr, " %a", scene_row(s, i)[k]);
    fputc('\n', stderr);
}

static void expect_same_lists(const scene *s, const pair_list *found, const pair_list *expected)
{
    uint64_t k = 0;
    while (k < found->count && k < expected->count &&
           pair_rank(found->pairs[k]) == pair_rank(expected->pairs[k]))
        k++;
    if (k == found->count && k == expected->count) return;

    bool missing = k >= found->count || (k < expected->count && pair_rank(expected->pairs[k]) <
                                                                    pair_rank(found->pairs[k]));
    npr_pair pair = missing ? expected->pairs[k] : found->pairs[k];
    print_entity(s, pair.i);
    print_entity(s->against ? s->against : s, pair.j);
    ck_abort_msg("%s: (%u, %u) is %s at position %ju; found %ju pairs, expected %ju", s->name,
                 pair.i, pair.j, missing ? "missing" : "extra", (uintmax_t)k,
                 (uintmax_t)found->count, (uintmax_t)expected->count);
}

void expect_pairs(const scene *s, const npr_pair *found, uint64_t count, bool sorted)
{
    pair_list expected = oracle_pairs(s), copy = {0};
    pair_list_append(&copy, found, count);
    if (!sorted) pair_list_sort(&copy);
    expect_same_lists(s, &copy, &expected);
    pair_list_free(&copy);
    pair_list_free(&expected);
}

void expect_frame(finder *f, const scene *s, npr_request request)
{
    npr_status status = finder_run(f, s, request);
    ck_assert_msg(status == NPR_OK, "%s: status %d: %.1500s", s->name, status,
                  npr_message(f->context));
    expect_pairs(s, f->result.pairs, f->result.count, request.sorted);
}

npr_result expect_scene(scene s)
{
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    finder_close(&f);
    scene_free(&s);
    f.result.pairs = NULL;
    return f.result;
}

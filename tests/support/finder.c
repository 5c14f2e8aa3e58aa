#include "finder.h"

#include "configuration.h"
#include "oracle.h"
#include "variants.h"

enum { LARGEST_SWEPT_COUNT = 5000 };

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

finder finder_with_margin(double margin)
{
    return finder_open_on(shared_context(), (npr_set_options){.margin = margin});
}

finder finder_with_method(npr_method method)
{
    return finder_open_on(shared_context(), (npr_set_options){.method = method});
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

finder finder_with_limit(uint64_t memory_limit, npr_set_options options)
{
    npr_context_options limited = context_options();
    limited.memory_limit = memory_limit;
    return finder_open_on(open_context(limited), options);
}

void finder_update(const finder *f, npr_set *set, const scene *s)
{
    const npr_shapes shapes = scene_shapes(s);
    expect_status(f->context, npr_set_update(set, &shapes), NPR_OK);
}

npr_set *finder_add_set(const finder *f, const scene *s, npr_set_options options)
{
    npr_set *set = NULL;
    options.size = sizeof options;
    expect_status(f->context, npr_set_create(f->context, &options, &set), NPR_OK);
    finder_update(f, set, s);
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

npr_request everything_about(const scene *s)
{
    return (npr_request){
        .sorted = true, .lists = NPR_LISTS_FULL, .shifts = true, .distances = !s->boxes};
}

bool ignore_chunk(void *user, const npr_chunk *chunk)
{
    (void)user, (void)chunk;
    return true;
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

void expect_frame(finder *f, const scene *s, npr_request request)
{
    audit a = {.scene = s, .request = request};
    if (request.output == NPR_OUTPUT_CHUNKS) {
        request.on_chunk = audit_chunk;
        request.user = &a;
    }
    npr_status status = finder_run(f, s, request);
    ck_assert_msg(status == NPR_OK, "%s: status %d: %.1500s", s->name, status,
                  *a.fault ? a.fault : npr_message(f->context));
    audit_finish(&a, &f->result);
}

void expect_frame_across_faces(finder *f, const scene *s, npr_request request)
{
    expect_frame(f, s, request);
    ck_assert_msg(oracle_crosses_a_face(s, f->result.pairs, f->result.count),
                  "%s: no pair crosses a face", s->name);
}

void expect_invalid(finder *f, const scene *s, uint32_t row, npr_invalid_reason reason)
{
    expect_status(f->context, finder_run(f, s, ANY_ORDER), NPR_ERROR_ENTITY);
    ck_assert_uint_eq(f->result.invalid_index, row);
    ck_assert_int_eq(f->result.invalid_reason, reason);
    ck_assert_ptr_null(f->result.pairs);
}

/* The oracle takes far longer than a search, so it is asked only to name a difference. */
static void expect_method_to_agree(const scene *s, npr_method method, const npr_result *right)
{
    finder f = finder_with_method(method);
    expect_status(f.context, finder_run(&f, s, ANY_ORDER), NPR_OK);
    ck_assert_int_eq(f.result.method, method);
    if (f.result.count != right->count ||
        npr_checksum(f.result.pairs, f.result.count) != npr_checksum(right->pairs, right->count))
        expect_result(s, ANY_ORDER, &f.result);
    finder_close(&f);
}

npr_result expect_scene(scene s)
{
    finder f = finder_open();
    expect_frame(&f, &s, ANY_ORDER);
    /* The gpu profile's tree is too slow to compile for the small tests. */
    if (tree_runs_in(world_of(&s)) && !on_gpu_profile())
        expect_method_to_agree(&s, NPR_METHOD_TREE, &f.result);
    if (!on_a_device() && s.count <= LARGEST_SWEPT_COUNT)
        expect_method_to_agree(&s, NPR_METHOD_SWEEP, &f.result);
    finder_close(&f);
    scene_free(&s);
    f.result.pairs = NULL;
    return f.result;
}

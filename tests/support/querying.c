#include "querying.h"

#include "configuration.h"
#include "memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Naming a difference -------------------------------------------------------------------- */

static void print_numbers(const char *name, const double *numbers, uint32_t count)
{
    fprintf(stderr, "  %s:", name);
    for (uint32_t n = 0; n < count; n++) fprintf(stderr, " %a", numbers[n]);
    fputc('\n', stderr);
}

static void print_query(const scene *s, const batch *b, uint32_t i)
{
    if (i >= b->count) return;
    const query q = batch_query(b, i);
    fprintf(stderr, "%s, query %u of kind %d: limit %a, k %u, mask %x, group %u, excluded %u\n",
            s->name, i, b->kind, q.limit, b->k, q.mask, q.group, q.excluded);
    if (has_distances(b->kind)) print_numbers("point", q.point, s->dims);
    if (is_ray(b->kind)) print_numbers("direction", q.direction, s->dims);
    if (b->kind == NPR_QUERY_BOX) print_numbers("min", q.min, s->dims);
    if (b->kind == NPR_QUERY_BOX) print_numbers("max", q.max, s->dims);
    for (uint32_t k = 0; b->kind == NPR_QUERY_FRUSTUM && k < (b->plane_count ? b->plane_count : 4);
         k++)
        print_numbers(b->plane_count ? "plane" : "matrix", q.frustum[k], 4);
    for (uint32_t k = 0; k < s->dims; k++)
        if (s->lattice[k][0] || s->lattice[k][1] || s->lattice[k][2])
            print_numbers("edge", s->lattice[k], s->dims);
}

static void print_answer(const scene *s, const char *name, const answers *list, uint64_t k)
{
    if (k >= list->count) return;
    const answer a = list->items[k];
    fprintf(stderr, "  %s (%u, %u) at %a:", name, a.query, a.row, a.distance);
    for (uint32_t n = 0; a.row < s->count && n < s->width; n++)
        fprintf(stderr, " %a", scene_get(s, a.row, n));
    fputc('\n', stderr);
}

static bool are_the_same(answer found, answer expected, bool with_distance)
{
    return found.query == expected.query && found.row == expected.row &&
           (!with_distance || (found.distance == expected.distance && !signbit(found.distance)));
}

static uint32_t query_at(const answers *list, uint64_t k)
{
    return k < list->count ? list->items[k].query : UINT32_MAX;
}

/* Frees `found`. */
static void expect_same(const scene *s, const batch *b, answers *found, const answers *expected,
                        npr_request request)
{
    if (!request.sorted && b->kind != NPR_QUERY_NEAREST) answers_sort(found);
    uint64_t k = 0;
    while (k < found->count && k < expected->count &&
           are_the_same(found->items[k], expected->items[k], request.distances))
        k++;
    if (k < found->count || k < expected->count) {
        const uint32_t first = query_at(found, k), second = query_at(expected, k);
        print_query(s, b, first < second ? first : second);
        print_answer(s, "found", found, k);
        print_answer(s, "expected", expected, k);
        ck_abort_msg("%s: answer %ju to kind %d differs; found %ju, expected %ju", s->name,
                     (uintmax_t)k, b->kind, (uintmax_t)found->count, (uintmax_t)expected->count);
    }
    answers_free(found);
}

/* ---- Reading lists -------------------------------------------------------------------------- */

typedef struct reader {
    bool float64;
    npr_request request;
    answers found;
    uint32_t lists;
    const char *fault;
} reader;

static const char *fault_in(const reader *r, const npr_chunk *c)
{
    if (!c->offsets || (c->count && !c->neighbours)) return "the lists are missing";
    if (c->pairs || c->shifts) return "there are pairs or shifts that were not asked for";
    if (r->request.distances ? c->count && !c->distances.float32 : c->distances.float32 != NULL)
        return "the distances are missing, or were not asked for";
    if (c->first_row != r->lists) return "the lists are not in the order of the queries";
    if (c->offsets[0] != 0 || c->offsets[c->row_count] != c->count)
        return "the offsets do not run from 0 to the count";
    for (uint32_t i = 0; i < c->row_count; i++)
        if (c->offsets[i] > c->offsets[i + 1]) return "the offsets are out of order";
    if (r->request.output == NPR_OUTPUT_CHUNKS && r->request.capacity && c->row_count > 1 &&
        c->count > r->request.capacity)
        return "a chunk passes the capacity";
    return NULL;
}

/* At a fault it stops the search, since failing would jump out of the library. */
static bool read_lists(void *user, const npr_chunk *c)
{
    reader *r = user;
    r->fault = fault_in(r, c);
    for (uint32_t i = 0; !r->fault && i < c->row_count; i++, r->lists++) {
        for (uint64_t k = c->offsets[i]; k < c->offsets[i + 1]; k++) {
            answer a = {r->lists, c->neighbours[k], 0};
            if (r->request.distances)
                a.distance = r->float64 ? c->distances.float64[k] : c->distances.float32[k];
            answers_append(&r->found, a);
        }
    }
    return !r->fault;
}

static void expect_pairs_in_buffer(const scene *s, const batch *b, npr_request request,
                                   const npr_result *result, answers *expected)
{
    answers found = {0};
    ck_assert(result->pairs == request.buffer || result->count == 0);
    for (uint64_t k = 0; k < result->count; k++)
        answers_append(&found, (answer){request.buffer[k].i, request.buffer[k].j, 0});
    if (b->kind == NPR_QUERY_NEAREST) { /* Only their lists have a promised order. */
        answers_sort(&found);
        answers_sort(expected);
    }
    request.distances = false;
    expect_same(s, b, &found, expected, request);
}

/* Frees `expected`. The reader already has any chunks. */
static void finish(reader *r, const scene *s, const batch *b, const npr_result *result,
                   answers *expected)
{
    const npr_output output = r->request.output;
    const bool whole = output != NPR_OUTPUT_COUNT && output != NPR_OUTPUT_CHUNKS;
    if (whole) {
        read_lists(r, &(npr_chunk){.count = result->entry_count,
                                   .shifts = result->shifts,
                                   .distances = result->distances,
                                   .row_count = b->count,
                                   .offsets = result->offsets,
                                   .neighbours = result->neighbours});
    }
    ck_assert_msg(!r->fault, "%s: %s", s->name, r->fault);
    ck_assert(whole || (!result->offsets && !result->neighbours && !result->distances.float32));
    if (output != NPR_OUTPUT_COUNT) {
        expect_same(s, b, &r->found, expected, r->request);
        ck_assert_uint_eq(r->lists, b->count);
    }
    ck_assert_msg(result->count == expected->count, "%s: kind %d counts %ju, not %ju", s->name,
                  b->kind, (uintmax_t)result->count, (uintmax_t)expected->count);
    if (output == NPR_OUTPUT_BUFFER)
        expect_pairs_in_buffer(s, b, r->request, result, expected);
    else
        ck_assert_ptr_null(result->pairs);
    answers_free(expected);
}

void expect_answers(const scene *s, const batch *b, npr_request request, const npr_result *result)
{
    answers expected = oracle_answers(s, b);
    finish(&(reader){.float64 = s->float64, .request = request}, s, b, result, &expected);
}

/* ---- Querying ------------------------------------------------------------------------------- */

npr_request all_about(const batch *b)
{
    return (npr_request){.distances = has_distances(b->kind)};
}

npr_status finder_submit_batch(finder *f, const scene *s, const batch *b, npr_request request)
{
    packed_batch packed = batch_pack(b, s);
    request.size = sizeof request;
    request.queries = &packed.queries;
    f->result = (npr_result){.size = sizeof f->result};
    const npr_status status = npr_search_submit(f->search, f->set, &request);
    packed_batch_free(&packed);
    return status;
}

npr_status finder_run_batch(finder *f, const scene *s, const batch *b, npr_request request)
{
    const npr_status status = finder_submit_batch(f, s, b, request);
    return status == NPR_OK ? finder_wait(f) : status;
}

uint64_t expect_batch(finder *f, const scene *s, const batch *b, npr_request request)
{
    answers expected = oracle_answers(s, b);
    reader r = {.float64 = s->float64};
    if (request.output == NPR_OUTPUT_CHUNKS) {
        request.on_chunk = read_lists;
        request.user = &r;
    }
    if (request.output == NPR_OUTPUT_BUFFER) {
        request.capacity = expected.count;
        request.buffer = zeroed_array(expected.count, sizeof(npr_pair));
    }
    r.request = request;
    const npr_status status = finder_run_batch(f, s, b, request);
    ck_assert_msg(status == NPR_OK, "%s: kind %d gave status %d: %.1500s", s->name, b->kind, status,
                  r.fault ? r.fault : npr_message(f->context));
    finish(&r, s, b, &f->result, &expected);
    free(request.buffer);
    return f->result.count;
}

/* If there are more hits than is right, it asks again for all, to show the difference. */
static void query_one(finder *f, const scene *s, const batch *b, uint32_t i, uint64_t room,
                      answers *found)
{
    packed_query packed;
    batch_pack_one(b, s, i, &packed);
    npr_hit *hits = zeroed_array(room, sizeof *hits);
    uint64_t count = UINT64_MAX;
    npr_status status = npr_set_query(f->set, &packed.single, hits, room, &count);
    if (status == NPR_ERROR_CAPACITY && count > room && count <= s->count) {
        hits = resized_array(hits, count, sizeof *hits);
        status = npr_set_query(f->set, &packed.single, hits, count, &count);
    }
    if (status != NPR_OK) {
        print_query(s, b, i);
        ck_abort_msg("%s: status %d: %.1500s", s->name, status, npr_message(f->context));
    }
    for (uint64_t k = 0; k < count; k++)
        answers_append(found, (answer){i, hits[k].row, hits[k].distance});
    free(hits);
}

uint64_t expect_single_queries(finder *f, const scene *s, const batch *b)
{
    answers expected = oracle_answers(s, b), found = {0};
    uint64_t end = 0;
    for (uint32_t i = 0; i < b->count; i++) {
        const uint64_t start = end;
        while (query_at(&expected, end) == i) end++;
        query_one(f, s, b, i, end - start, &found);
    }
    expect_same(s, b, &found, &expected, (npr_request){.distances = true});
    answers_free(&expected);
    return end;
}

void expect_queries(const scene *s, const batch *b)
{
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, s);
    expect_batch(&f, s, b, all_about(b));
    if (!on_a_device()) expect_single_queries(&f, s, b);
    finder_close(&f);
}

#include "results.h"

#include "oracle.h"
#include "rule.h"
#include "swept_rule.h"

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const scene *second_set(const scene *s)
{
    return s->against ? s->against : s;
}

/* ---- Which pairs there are ------------------------------------------------------------------ */

static void print_entity(const scene *s, uint32_t i)
{
    if (i >= s->count) return;
    fprintf(stderr, "%s, row %u:", s->name, i);
    for (uint32_t k = 0; k < s->width; k++) fprintf(stderr, " %a", scene_get(s, i, k));
    for (uint32_t axis = 0; s->displacements && axis < s->dims; axis++)
        fprintf(stderr, axis ? " %a" : ", moving by %a", scene_displacement(s, i, axis));
    fputc('\n', stderr);
}

static void print_pair(const scene *s, npr_pair pair)
{
    print_entity(s, pair.i);
    print_entity(second_set(s), pair.j);
    if (!rule_of(s).periodic) return;
    for (uint32_t k = 0; k < s->dims; k++)
        fprintf(stderr, "edge %u: %a %a %a\n", k, s->lattice[k][0], s->lattice[k][1],
                s->lattice[k][2]);
}

/* Frees `found`. */
static void expect_same(const scene *s, pair_list *found, const pair_list *expected, bool sorted)
{
    if (!sorted) pair_list_sort(found);
    uint64_t k = 0;
    while (k < found->count && k < expected->count &&
           pair_rank(found->pairs[k]) == pair_rank(expected->pairs[k]))
        k++;
    if (k == found->count && k == expected->count) {
        pair_list_free(found);
        return;
    }

    bool missing = k >= found->count || (k < expected->count && pair_rank(expected->pairs[k]) <
                                                                    pair_rank(found->pairs[k]));
    npr_pair pair = missing ? expected->pairs[k] : found->pairs[k];
    print_pair(s, pair);
    ck_abort_msg("%s: (%u, %u) is %s at position %ju; found %ju, expected %ju", s->name, pair.i,
                 pair.j, missing ? "missing" : "extra", (uintmax_t)k, (uintmax_t)found->count,
                 (uintmax_t)expected->count);
}

static void expect_same_array(const scene *s, const npr_pair *found, uint64_t count,
                              const pair_list *expected, bool sorted)
{
    pair_list copy = {0};
    ck_assert_msg(found || count == 0, "%s: the pairs are NULL", s->name);
    pair_list_append(&copy, found, count);
    expect_same(s, &copy, expected, sorted);
}

void expect_pairs(const scene *s, const npr_pair *found, uint64_t count, bool sorted)
{
    pair_list expected = oracle_pairs(s);
    expect_same_array(s, found, count, &expected, sorted);
    pair_list_free(&expected);
}

static void add_reversed_pairs(pair_list *list)
{
    for (uint64_t k = list->count; k-- > 0;)
        pair_list_append(list, &(npr_pair){list->pairs[k].j, list->pairs[k].i}, 1);
    pair_list_sort(list);
}

/* ---- One piece of output -------------------------------------------------------------------- */

#define record_fault(a, ...) (snprintf((a)->fault, sizeof(a)->fault, __VA_ARGS__), false)

static bool is_as_asked(const void *array, bool asked, uint64_t count)
{
    return asked ? array || count == 0 : !array;
}

static bool has_the_right_arrays(audit *a, const npr_chunk *c)
{
    const bool lists = a->request.lists != NPR_LISTS_NONE;
    if (is_as_asked(c->pairs, !lists, c->count) && is_as_asked(c->offsets, lists, 1) &&
        is_as_asked(c->neighbours, lists, c->count) &&
        is_as_asked(c->times.float32, a->request.times, c->count) &&
        is_as_asked(c->shifts, a->request.shifts, c->count) &&
        is_as_asked(c->distances.float32, a->request.distances, c->count))
        return true;
    return record_fault(a, "an array is missing, or was not asked for");
}

static bool read_lists(audit *a, const npr_chunk *c)
{
    if (c->first_row != a->rows)
        return record_fault(a, "row %u came in place of row %u", c->first_row, a->rows);
    if (c->offsets[0] != 0 || c->offsets[c->row_count] != c->count)
        return record_fault(a, "the offsets do not run from 0 to %ju", (uintmax_t)c->count);
    for (uint32_t r = 0; r < c->row_count; r++, a->rows++) {
        if (c->offsets[r] > c->offsets[r + 1] || c->offsets[r + 1] > c->count)
            return record_fault(a, "the offsets of row %u are out of order", a->rows);
        for (uint64_t k = c->offsets[r]; k < c->offsets[r + 1]; k++)
            pair_list_append(&a->entries, &(npr_pair){a->rows, c->neighbours[k]}, 1);
    }
    return true;
}

/* An entry that should not be there at all is left to the comparison of the entries. */
static bool has_the_right_details(audit *a, const rule *r, const npr_chunk *c, uint64_t k)
{
    const scene *s = a->scene;
    const npr_pair pair = a->entries.pairs[a->entries.count - c->count + k];
    if (pair.i >= s->count || pair.j >= second_set(s)->count) return true;
    const shape first = shape_of(s, pair.i), second = shape_of(second_set(s), pair.j);
    const bool swept = is_swept(s);
    const double time = swept                              ? swept_time(s, pair)
                        : rule_overlap(r, &first, &second) ? 0
                                                           : INFINITY;
    if (time > 1) return true;
    if (c->times.float32) {
        const double found = s->float64 ? c->times.float64[k] : c->times.float32[k];
        if (found != time || signbit(found))
            return record_fault(a, "(%u, %u) has the time %a, not %a", pair.i, pair.j, found, time);
    }
    if (c->shifts) {
        const npr_shift expected = swept ? swept_shift(s, pair) : rule_shift(r, &first, &second);
        const int32_t *n = c->shifts[k].periods, *m = expected.periods;
        if (memcmp(n, m, sizeof expected.periods) != 0)
            return record_fault(a, "(%u, %u) has the shift (%d, %d, %d), not (%d, %d, %d)", pair.i,
                                pair.j, n[0], n[1], n[2], m[0], m[1], m[2]);
    }
    if (c->distances.float32) {
        const double found = s->float64 ? c->distances.float64[k] : c->distances.float32[k];
        const double expected = rule_distance(r, &first, &second);
        if (found != expected || signbit(found))
            return record_fault(a, "(%u, %u) has the distance %a, not %a", pair.i, pair.j, found,
                                expected);
    }
    return true;
}

static bool read_piece(audit *a, const npr_chunk *c)
{
    if (!has_the_right_arrays(a, c)) return false;
    if (c->offsets && !read_lists(a, c)) return false;
    if (c->pairs) pair_list_append(&a->entries, c->pairs, c->count);
    if (!c->shifts && !c->distances.float32 && !c->times.float32) return true;
    const rule r = rule_of(a->scene);
    for (uint64_t k = 0; k < c->count; k++)
        if (!has_the_right_details(a, &r, c, k)) return false;
    return true;
}

bool audit_chunk(void *user, const npr_chunk *chunk)
{
    audit *a = user;
    const bool one_list = a->request.lists && chunk->row_count == 1;
    if (chunk->size != sizeof *chunk) return record_fault(a, "a chunk has the wrong size");
    if (a->request.capacity && chunk->count > a->request.capacity && !one_list)
        return record_fault(a, "a chunk of %ju passes the capacity", (uintmax_t)chunk->count);
    return read_piece(a, chunk);
}

/* ---- The whole ------------------------------------------------------------------------------ */

static bool has_each_pair_twice(const audit *a)
{
    return a->request.lists == NPR_LISTS_FULL && !a->scene->against;
}

static npr_chunk as_one_piece(const audit *a, const npr_result *result)
{
    return (npr_chunk){.count = has_each_pair_twice(a) ? 2 * result->count : result->count,
                       .pairs = a->request.lists ? NULL : result->pairs,
                       .shifts = result->shifts,
                       .distances = result->distances,
                       .times = result->times,
                       .row_count = a->scene->count,
                       .offsets = result->offsets,
                       .neighbours = result->neighbours};
}

static bool keeps_pairs(const npr_request *request)
{
    if (request->output == NPR_OUTPUT_COUNT || request->output == NPR_OUTPUT_CHUNKS) return false;
    return !request->lists || request->output == NPR_OUTPUT_BUFFER || request->history;
}

void audit_finish(audit *a, const npr_result *result)
{
    const scene *s = a->scene;
    const npr_request *request = &a->request;
    pair_list expected =
        oracle_entries(s, &(npr_request){.oriented_by_id = request->oriented_by_id});
    const uint64_t count = expected.count;
    if (keeps_pairs(request))
        expect_same_array(s, result->pairs, result->count, &expected, request->sorted);
    else
        ck_assert_msg(!result->pairs, "%s: there are pairs that were not asked for", s->name);

    if (request->output != NPR_OUTPUT_COUNT) {
        const npr_chunk whole = as_one_piece(a, result);
        if (request->output != NPR_OUTPUT_CHUNKS) read_piece(a, &whole);
        ck_assert_msg(!*a->fault, "%s: %s", s->name, a->fault);
        if (has_each_pair_twice(a)) add_reversed_pairs(&expected);
        expect_same(s, &a->entries, &expected, request->sorted);
        if (request->lists && request->output != NPR_OUTPUT_CHUNKS)
            ck_assert_uint_eq(result->entry_count, expected.count);
        ck_assert_msg(!request->lists || a->rows == s->count, "%s: only %u lists", s->name,
                      a->rows);
    }
    ck_assert_msg(result->count == count, "%s: the count is %ju, not %ju", s->name,
                  (uintmax_t)result->count, (uintmax_t)count);
    pair_list_free(&expected);
}

void expect_result(const scene *s, npr_request request, const npr_result *result)
{
    audit_finish(&(audit){.scene = s, .request = request}, result);
}

#include "image_results.h"

#include "lattice.h"
#include "memory.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool gives_lists(const npr_request *request)
{
    return request->lists || request->max_neighbours || request->output == NPR_OUTPUT_NEIGHBOURS;
}

static bool gives_distances(const npr_request *request)
{
    return request->distances || request->max_neighbours;
}

/* ---- Taking entries ------------------------------------------------------------------------- */

static double number_in(const scene *s, npr_numbers numbers, uint64_t k)
{
    return s->float64 ? numbers.float64[k] : numbers.float32[k];
}

/* Entry k of any kind of output, whose arrays are given as those of a result. */
static void take_entry(image_audit *a, const npr_result *arrays, uint64_t k, uint32_t i, uint32_t j)
{
    const scene *s = a->scene;
    const npr_request *request = &a->request;
    if (!arrays->shifts != !request->shifts ||
        !arrays->distances.float32 != !gives_distances(request) ||
        !arrays->vectors.float32 != !request->vectors || !arrays->edge_i != !request->edge_index ||
        !arrays->edge_j != !request->edge_index) {
        a->fault = "an array that is missing, or was not asked for";
        return;
    }
    image_pair p = {.i = i, .j = j};
    if (arrays->shifts) p.shift = arrays->shifts[k];
    if (arrays->distances.float32) p.distance = number_in(s, arrays->distances, k);
    for (uint32_t axis = 0; arrays->vectors.float32 && axis < s->dims; axis++)
        p.vector[axis] = number_in(s, arrays->vectors, k * s->dims + axis);
    if (arrays->edge_i && arrays->edge_j && (arrays->edge_i[k] != i || arrays->edge_j[k] != j))
        a->fault = "a wrong edge index";
    image_list_append(&a->found, p);
}

static void take_entries(image_audit *a, const npr_result *arrays, uint64_t count, uint32_t rows)
{
    if (!gives_lists(&a->request)) {
        for (uint64_t k = 0; k < count; k++)
            take_entry(a, arrays, k, arrays->pairs[k].i, arrays->pairs[k].j);
        return;
    }
    if (arrays->offsets[0] != 0 || arrays->offsets[rows] != count) a->fault = "wrong offsets";
    for (uint32_t row = 0; row < rows && !a->fault; row++, a->rows++)
        for (uint64_t k = arrays->offsets[row]; k < arrays->offsets[row + 1] && k < count; k++)
            take_entry(a, arrays, k, a->rows, arrays->neighbours[k]);
}

bool audit_image_chunk(void *user, const npr_chunk *chunk)
{
    image_audit *a = user;
    const bool is_one_list = gives_lists(&a->request) && chunk->row_count == 1;
    if (a->request.capacity && chunk->count > a->request.capacity && !is_one_list)
        a->fault = "a chunk above the capacity";
    if (gives_lists(&a->request) && chunk->first_row != a->rows) a->fault = "rows out of order";
    const npr_result arrays = {.pairs = chunk->pairs,
                               .offsets = chunk->offsets,
                               .neighbours = chunk->neighbours,
                               .shifts = chunk->shifts,
                               .distances = chunk->distances};
    take_entries(a, &arrays, chunk->count, chunk->row_count);
    return true;
}

bool audit_image_neighbours(void *user, const npr_neighbourhood *list)
{
    image_audit *a = user;
    const npr_result arrays = {.shifts = list->shifts, .distances = list->distances};
    pthread_mutex_lock(&a->lock);
    for (uint32_t k = 0; k < list->count; k++)
        take_entry(a, &arrays, k, list->row, list->neighbours[k]);
    a->rows++;
    pthread_mutex_unlock(&a->lock);
    return true;
}

/* Lists come to a callback in any order. */
static void put_lists_in_order(image_audit *a)
{
    image_list ordered = {0};
    for (uint32_t row = 0; row < a->scene->count; row++)
        for (uint64_t k = 0; k < a->found.count; k++)
            if (a->found.items[k].i == row) image_list_append(&ordered, a->found.items[k]);
    free(a->found.items);
    a->found = ordered;
}

/* ---- The right entries ---------------------------------------------------------------------- */

static int compare_numbers(double a, double b)
{
    return a == b ? 0 : a < b ? -1 : 1;
}

static int compare_rows(const image_pair *a, const image_pair *b)
{
    return a->i != b->i ? compare_numbers(a->i, b->i) : compare_numbers(a->j, b->j);
}

static int compare_entries(const void *first, const void *second)
{
    const image_pair *a = first, *b = second;
    int order = compare_rows(a, b);
    if (!order) order = compare_shifts(&a->shift, &b->shift);
    if (!order) order = compare_numbers(a->distance, b->distance);
    for (int axis = 0; axis < 3 && !order; axis++)
        order = compare_numbers(a->vector[axis], b->vector[axis]);
    return order;
}

static int compare_nearest(const void *first, const void *second)
{
    const image_pair *a = first, *b = second;
    const int order = compare_numbers(a->square, b->square);
    return a->i != b->i || !order ? compare_entries(a, b) : order;
}

static void sort(image_list *list, int (*compare)(const void *, const void *))
{
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare);
}

/* Whether no cell is sharply sheared, so that the images of one entity come in the order of their
 * shifts. */
static bool has_lexicographic_shifts(const scene *s)
{
    for (uint32_t group = 0; group == 0 || group < s->lattice_count; group++) {
        const scene own = scene_in_group(s, group);
        const lattice cell = lattice_of(&own);
        if (lattice_shear(&cell) > 1.99) return false;
    }
    return true;
}

/* The entries of `all` that the request asks for, with only the values that it asks for. */
static image_list wanted_entries(const scene *s, const npr_request *request, image_list *all)
{
    const bool is_full = s->against || request->lists == NPR_LISTS_FULL ||
                         request->max_neighbours || request->output == NPR_OUTPUT_NEIGHBOURS;
    if (request->max_neighbours) sort(all, compare_nearest);
    image_list wanted = {0};
    for (uint64_t k = 0, rank = 0; k < all->count; k++) {
        image_pair p = all->items[k];
        rank = k && all->items[k - 1].i == p.i ? rank + 1 : 0;
        if (request->max_neighbours && rank >= request->max_neighbours) continue;
        if (!is_full && !is_in_half_list(&p)) continue;
        if (!request->shifts) p.shift = (npr_shift){0};
        if (!gives_distances(request)) p.distance = 0;
        if (!request->vectors) memset(p.vector, 0, sizeof p.vector);
        image_list_append(&wanted, p);
    }
    return wanted;
}

/* ---- Comparing ------------------------------------------------------------------------------ */

static void expect_same_entries(const scene *s, const image_list *found, const image_list *right,
                                const char *how)
{
    uint64_t k = 0;
    while (k < found->count && k < right->count &&
           compare_entries(&found->items[k], &right->items[k]) == 0)
        k++;
    if (k == found->count && k == right->count) return;
    const image_pair none = {.i = UINT32_MAX};
    const image_pair *a = k < found->count ? &found->items[k] : &none;
    const image_pair *b = k < right->count ? &right->items[k] : &none;
    const int32_t *m = a->shift.periods, *n = b->shift.periods;
    ck_abort_msg("%s: %s, entry %ju of %ju is (%u, %u) by (%d, %d, %d) at %a, x %a, and should be "
                 "of %ju, and (%u, %u) by (%d, %d, %d) at %a, x %a",
                 s->name, how, (uintmax_t)k, (uintmax_t)found->count, a->i, a->j, m[0], m[1], m[2],
                 a->distance, a->vector[0], (uintmax_t)right->count, b->i, b->j, n[0], n[1], n[2],
                 b->distance, b->vector[0]);
}

/* Leaves what does not depend on the order among the images of one entity. */
static void forget_images(image_list *list, bool keeps_distances)
{
    for (image_pair *p = list->items; p && p < list->items + list->count; p++)
        *p = (image_pair){.i = p->i, .j = p->j, .distance = keeps_distances ? p->distance : 0};
}

static image_list copy_of(const image_list *list)
{
    return (image_list){copied_array(list->items, list->count, sizeof *list->items), list->count,
                        list->count};
}

static void expect_entries(const image_audit *a, image_list *all)
{
    const scene *s = a->scene;
    const npr_request *request = &a->request;
    image_list right = wanted_entries(s, request, all), found = copy_of(&a->found);
    if (!request->max_neighbours) {
        image_list right_set = copy_of(&right), found_set = copy_of(&found);
        sort(&right_set, compare_entries);
        sort(&found_set, compare_entries);
        expect_same_entries(s, &found_set, &right_set, "once sorted");
        free(right_set.items);
        free(found_set.items);
    }
    if (request->sorted || request->max_neighbours) {
        if (s->images == NPR_IMAGES_ALL && !has_lexicographic_shifts(s)) {
            forget_images(&right, request->max_neighbours);
            forget_images(&found, request->max_neighbours);
        }
        expect_same_entries(s, &found, &right, "in the order given");
    }
    free(right.items);
    free(found.items);
}

static void expect_reduction(const image_audit *a, const image_list *all, const npr_result *result)
{
    const bool counts = a->request.reduction == NPR_REDUCTION_COUNTS;
    const uint32_t slots = counts ? a->scene->count : a->request.bin_count;
    const double *edges = a->request.bin_edges;
    uint64_t *right = zeroed_array(slots, sizeof *right);
    for (uint64_t k = 0; k < all->count; k++) {
        const image_pair *p = &all->items[k];
        if (counts) {
            right[p->i]++;
        } else if (a->scene->against || is_in_half_list(p)) {
            uint32_t bin = 0;
            while (bin + 1 < slots && edges[bin + 1] <= p->distance) bin++;
            right[bin] += edges[0] <= p->distance && p->distance <= edges[slots];
        }
    }
    for (uint32_t k = 0; k < slots; k++) {
        const uint64_t found = counts ? result->counts[k] : result->histogram[k];
        ck_assert_msg(found == right[k], "%s: %s %u has %ju, not %ju", a->scene->name,
                      counts ? "row" : "bin", k, (uintmax_t)found, (uintmax_t)right[k]);
    }
    free(right);
}

void audit_images(image_audit *a, const npr_result *result)
{
    const scene *s = a->scene;
    const npr_request *request = &a->request;
    image_list all = oracle_images(s);
    uint64_t count = s->against ? all.count : all.count / 2;
    if (request->reduction) {
        expect_reduction(a, &all, result);
    } else if (request->output != NPR_OUTPUT_COUNT) {
        if (request->output == NPR_OUTPUT_NEIGHBOURS)
            put_lists_in_order(a);
        else if (request->output != NPR_OUTPUT_CHUNKS)
            take_entries(a, result, gives_lists(request) ? result->entry_count : result->count,
                         s->count);
        ck_assert_msg(!a->fault, "%s: %s", s->name, a->fault);
        expect_entries(a, &all);
        ck_assert_uint_eq(a->rows, gives_lists(request) ? s->count : 0);
        if (request->max_neighbours) count = a->found.count;
    }
    free(all.items);
    ck_assert_msg(result->count == count, "%s: a count of %ju, not %ju", s->name,
                  (uintmax_t)result->count, (uintmax_t)count);
}

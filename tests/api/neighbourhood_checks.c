#include "neighbourhood_checks.h"

#include "on_device.h"

#include <stdatomic.h>

/* A callback only notes a fault, since failing would jump out of the library. */
typedef struct visits {
    const neighbour_lists *right;
    const npr_request *request;
    uint32_t threads;
    atomic_uint *calls; /* For each row. */
    atomic_bool is_busy[NPR_MAX_THREADS];
    const char *_Atomic fault;
    atomic_uint faulty_row;
} visits;

static bool visit(void *user, const npr_neighbourhood *found)
{
    visits *v = user;
    const char *fault = "a wrong size or thread";
    if (found->size == sizeof *found && found->thread < v->threads &&
        !atomic_exchange(&v->is_busy[found->thread], true)) {
        fault = fault_in_list(v->right, v->request, found);
        v->is_busy[found->thread] = false;
    }
    if (fault) {
        v->fault = fault;
        v->faulty_row = found->row;
        return false;
    }
    v->calls[found->row]++;
    return true;
}

static bool visit_chunk(void *user, const npr_chunk *chunk)
{
    const visits *v = user;
    const char *distances = (const char *)chunk->distances.float32;
    for (uint32_t r = 0; r < chunk->row_count; r++) {
        const uint64_t first = chunk->offsets[r];
        const npr_neighbourhood found = {
            .size = sizeof found,
            .row = chunk->first_row + r,
            .count = (uint32_t)(chunk->offsets[r + 1] - first),
            .neighbours = chunk->neighbours ? chunk->neighbours + first : NULL,
            .shifts = chunk->shifts ? chunk->shifts + first : NULL,
            .distances = {
                distances ? (const void *)(distances + first * scene_value_bytes(v->right->scene))
                          : NULL}};
        if (!visit(user, &found)) return false;
    }
    return true;
}

static void expect_counts(const neighbour_lists *right, const uint32_t *counts)
{
    for (uint32_t i = 0; i < right->scene->count; i++) {
        if (counts[i] != list_length(right, i, 0))
            ck_abort_msg("%s: row %u has a count of %u, not %u", right->scene->name, i, counts[i],
                         list_length(right, i, 0));
    }
}

static void expect_histogram(const neighbour_lists *right, const npr_request *request,
                             const uint64_t *histogram)
{
    uint64_t *expected = oracle_histogram(right, request);
    for (uint32_t k = 0; k < request->bin_count; k++) {
        if (histogram[k] != expected[k])
            ck_abort_msg("%s: bin %u of %u, from %a to %a, has %ju, not %ju", right->scene->name, k,
                         request->bin_count, request->bin_edges[k], request->bin_edges[k + 1],
                         (uintmax_t)histogram[k], (uintmax_t)expected[k]);
    }
    free(expected);
}

static void expect_arrays(visits *v, const npr_result *r)
{
    const npr_reduction reduction = v->request->reduction;
    ck_assert(!r->pairs && !r->offsets == !!reduction);
    ck_assert(!r->counts == (reduction != NPR_REDUCTION_COUNTS));
    ck_assert(!r->histogram == (reduction != NPR_REDUCTION_HISTOGRAM));
    if (r->counts) expect_counts(v->right, r->counts);
    if (r->histogram) expect_histogram(v->right, v->request, r->histogram);
    if (!r->offsets) return;
    ck_assert_uint_eq(r->entry_count, r->count);
    visit_chunk(v, &(npr_chunk){.row_count = v->right->scene->count,
                                .offsets = r->offsets,
                                .neighbours = r->neighbours,
                                .shifts = r->shifts,
                                .distances = r->distances});
}

static void expect_arrays_on_device(visits *v, const finder *f)
{
    const scene *s = v->right->scene;
    const device_output out = output_of(f);
    const device_summary summary = summary_in(&out);
    const uint64_t count = f->result.count;
    ck_assert(summary.status == NPR_OK && summary.needed == count);
    const void *arrays[] = {out.counts,     out.histogram, out.offsets,
                            out.neighbours, out.shifts,    out.distances};
    const size_t bytes[] = {
        s->count * sizeof(uint32_t),       v->request->bin_count * sizeof(uint64_t),
        (s->count + 1) * sizeof(uint64_t), count * sizeof(uint32_t),
        count * sizeof(npr_shift),         count * scene_value_bytes(s)};
    void *copies[LENGTH(arrays)];
    for (size_t k = 0; k < LENGTH(arrays); k++)
        copies[k] = arrays[k] ? download(&out, arrays[k], bytes[k]) : NULL;
    expect_arrays(v, &(npr_result){.count = count,
                                   .entry_count = f->result.entry_count,
                                   .counts = copies[0],
                                   .histogram = copies[1],
                                   .offsets = copies[2],
                                   .neighbours = copies[3],
                                   .shifts = copies[4],
                                   .distances = {copies[5]}});
    for (size_t k = 0; k < LENGTH(arrays); k++) free(copies[k]);
}

static void expect_totals(const visits *v, uint64_t count)
{
    const scene *s = v->right->scene;
    uint64_t entries = 0;
    for (uint32_t i = 0; i < s->count && !v->request->reduction; i++) {
        if (v->calls[i] != 1) ck_abort_msg("%s: row %u came %u times", s->name, i, v->calls[i]);
        entries += list_length(v->right, i, v->request->max_neighbours);
    }
    const uint64_t expected = v->request->max_neighbours ? entries : v->right->pair_count;
    ck_assert_msg(count == expected, "%s: the count is %ju, not %ju", s->name, (uintmax_t)count,
                  (uintmax_t)expected);
}

npr_status try_neighbourhoods(finder *f, const neighbour_lists *right, npr_request request)
{
    const uint32_t threads = context_options().threads;
    visits v = {.right = right,
                .request = &request,
                .threads = threads ? threads : 1,
                .calls = zeroed_array(right->scene->count, sizeof *v.calls)};
    request.size = sizeof request;
    request.user = &v;
    if (request.output == NPR_OUTPUT_NEIGHBOURS) request.on_neighbours = visit;
    if (request.output == NPR_OUTPUT_CHUNKS) request.on_chunk = visit_chunk;
    f->result = (npr_result){.size = sizeof f->result};
    const npr_status status = npr_search_run(f->search, f->set, &request, &f->result);
    if (status == NPR_OK && request.output == NPR_OUTPUT_GROW) expect_arrays(&v, &f->result);
    if (status == NPR_OK && request.output == NPR_OUTPUT_DEVICE) expect_arrays_on_device(&v, f);
    ck_assert_msg(!v.fault, "%s: row %u has %s, for output %d and max_neighbours %u",
                  right->scene->name, v.faulty_row, v.fault, request.output,
                  request.max_neighbours);
    if (status == NPR_OK) expect_totals(&v, f->result.count);
    free(v.calls);
    return status;
}

void expect_neighbourhoods(finder *f, const neighbour_lists *right, npr_request request)
{
    const npr_status status = try_neighbourhoods(f, right, request);
    ck_assert_msg(status == NPR_OK, "%s: status %d: %.1500s", right->scene->name, status,
                  npr_message(f->context));
}

TCase *add_neighbourhood_group(Suite *suite)
{
    return add_group(suite, on_opencl() ? "slow" : on_cuda() ? "medium" : "small");
}

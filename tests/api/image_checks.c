#include "image_checks.h"

#include <stdio.h>

enum { BINS = 7 };

npr_request graph_of(const scene *s)
{
    npr_request request = everything_about(s);
    request.vectors = request.edge_index = !s->boxes && s->images == NPR_IMAGES_ALL;
    return request;
}

static image_audit audit_of(const scene *s, npr_request request)
{
    return (image_audit){.scene = s, .request = request, .lock = PTHREAD_MUTEX_INITIALIZER};
}

static void audit_device_output(const finder *f, image_audit *a)
{
    const device_output out = output_of(f);
    const device_summary summary = summary_in(&out);
    ck_assert(summary.status == NPR_OK && summary.needed == f->result.count);
    const scene *s = a->scene;
    const uint64_t entries = out.offsets ? f->result.entry_count : f->result.count;
    const size_t number = scene_value_bytes(s);
    npr_result copy = {.count = f->result.count, .entry_count = entries};
    void *arrays[10];
    size_t used = 0;
#define COPY(array, bytes) (arrays[used++] = (array) ? download(&out, array, bytes) : NULL)
    if (!out.offsets) copy.pairs = COPY(out.pairs, entries * sizeof(npr_pair));
    copy.offsets = COPY(out.offsets, (s->count + 1) * sizeof(uint64_t));
    copy.neighbours = COPY(out.neighbours, entries * sizeof(uint32_t));
    copy.shifts = COPY(out.shifts, entries * sizeof(npr_shift));
    copy.distances.float32 = COPY(out.distances, entries * number);
    copy.vectors.float32 = COPY(out.vectors, entries * s->dims * number);
    copy.edge_i = COPY(out.edge_i, entries * sizeof(int64_t));
    copy.edge_j = COPY(out.edge_j, entries * sizeof(int64_t));
    copy.counts = COPY(out.counts, s->count * sizeof(uint32_t));
    copy.histogram = COPY(out.histogram, a->request.bin_count * sizeof(uint64_t));
    audit_images(a, &copy);
    while (used) free(arrays[--used]);
}

/* Searches the finder's set, which has been updated. Returns the entries, for the caller to free.
 */
static image_list search(finder *f, const scene *s, npr_request request, const npr_queries *queries)
{
    image_audit a = audit_of(s, request);
    request.size = sizeof request;
    request.queries = queries;
    request.user = &a;
    if (request.output == NPR_OUTPUT_CHUNKS) request.on_chunk = audit_image_chunk;
    if (request.output == NPR_OUTPUT_NEIGHBOURS) request.on_neighbours = audit_image_neighbours;
    f->result = (npr_result){.size = sizeof f->result};
    npr_status status = npr_search_run(f->search, f->set, &request, &f->result);
    if (request.output == NPR_OUTPUT_BUFFER && status == NPR_ERROR_CAPACITY) {
        request.capacity = f->result.count;
        request.buffer = zeroed_array(request.capacity, sizeof *request.buffer);
        status = npr_search_run(f->search, f->set, &request, &f->result);
    }
    ck_assert_msg(status == NPR_OK, "%s: status %d: %.1500s", s->name, status,
                  npr_message(f->context));
    if (request.output == NPR_OUTPUT_DEVICE)
        audit_device_output(f, &a);
    else
        audit_images(&a, &f->result);
    free(request.buffer);
    return a.found;
}

static image_list run_frame(finder *f, const scene *s, npr_request request)
{
    npr_shapes shapes = scene_shapes(s);
    void *rows = request.output == NPR_OUTPUT_DEVICE ? upload(f->context, s, &shapes) : NULL;
    const npr_status status = npr_set_update(f->set, &shapes);
    ck_assert_msg(status == NPR_OK, "%s: status %d: %.1500s", s->name, status,
                  npr_message(f->context));
    const image_list found = search(f, s, request, NULL);
    if (rows) device()->release(f->context, rows);
    return found;
}

void expect_images(finder *f, const scene *s, npr_request request)
{
    free(run_frame(f, s, request).items);
}

void expect_image_queries(finder *f, const scene *asking, npr_request request)
{
    const npr_shapes rows = scene_shapes(asking);
    const npr_queries queries = {.size = sizeof queries,
                                 .kind = NPR_QUERY_SPHERE,
                                 .count = rows.count,
                                 .dims = rows.dims,
                                 .type = rows.type,
                                 .points = {rows.centres[0]},
                                 .limits = rows.radii,
                                 .masks = rows.masks,
                                 .groups = rows.groups};
    if (request.output != NPR_OUTPUT_COUNT) request.lists = NPR_LISTS_FULL;
    finder_update(f, f->set, asking->against);
    free(search(f, asking, request, &queries).items);
}

/* ---- Seeded combinations -------------------------------------------------------------------- */

static npr_request choose_reduction(rng *random, const scene *s, double edges[BINS + 1])
{
    if (s->boxes || one_in(random, 2)) return (npr_request){.reduction = NPR_REDUCTION_COUNTS};
    const double step = fmax(crystal_reach(s), 0x1p-40) / BINS;
    edges[0] = step * random_int(random, 0, 1);
    for (int k = 0; k < BINS; k++) edges[k + 1] = edges[k] + step * random_real(random, 0.5, 1.5);
    return (npr_request){
        .reduction = NPR_REDUCTION_HISTOGRAM, .bin_count = BINS, .bin_edges = edges};
}

static npr_request choose_request(rng *random, const scene *s, double edges[BINS + 1])
{
    static const npr_output outputs[] = {
        NPR_OUTPUT_GROW,   NPR_OUTPUT_GROW,   NPR_OUTPUT_DEVICE,
        NPR_OUTPUT_DEVICE, NPR_OUTPUT_CHUNKS, NPR_OUTPUT_CHUNKS,
        NPR_OUTPUT_BUFFER, NPR_OUTPUT_COUNT,  NPR_OUTPUT_NEIGHBOURS};
    npr_output output = outputs[random_below(random, LENGTH(outputs))];
    if (output == NPR_OUTPUT_DEVICE && !on_a_device()) output = NPR_OUTPUT_GROW;
    if (output == NPR_OUTPUT_COUNT) return (npr_request){.output = output};
    const bool is_whole = output == NPR_OUTPUT_GROW || output == NPR_OUTPUT_DEVICE;
    npr_request request = {.output = output};
    if (is_whole && one_in(random, 5)) {
        request = choose_reduction(random, s, edges);
        request.output = output;
        return request;
    }
    request.sorted = one_in(random, 2);
    request.lists = output == NPR_OUTPUT_NEIGHBOURS ? NPR_LISTS_FULL : random_below(random, 3);
    request.shifts = !one_in(random, 4);
    request.distances = !s->boxes && one_in(random, 2);
    if (is_whole && graph_of(s).vectors) {
        request.vectors = one_in(random, 2);
        request.edge_index = one_in(random, 2);
    }
    if (!s->boxes && request.lists == NPR_LISTS_FULL && output != NPR_OUTPUT_BUFFER &&
        one_in(random, 3))
        request.max_neighbours = 1 + random_below(random, 40);
    if (output != NPR_OUTPUT_BUFFER && output != NPR_OUTPUT_NEIGHBOURS && one_in(random, 2))
        request.capacity = on_a_device() ? 300 : 1 + random_below(random, 300);
    return request;
}

static void choose_labels(rng *random, scene *s)
{
    if (!s->lattices && one_in(random, 5)) s->groups = scene_labels(s, 2, random->state);
    if (one_in(random, 6)) scene_give_keys(s, 1 + random_below(random, 3), random->state);
    if (one_in(random, 5)) s->masks = scene_labels(s, 4, random->state);
    if (one_in(random, 5)) s->categories = scene_labels(s, 4, random->state);
}

static npr_set_options choose_set_options(rng *random, scene *s)
{
    npr_set_options options = {.method = NPR_METHOD_GRID};
    if (!on_a_device()) options.method = random_below(random, NPR_METHOD_SWEEP + 1);
    if (one_in(random, 3)) options.margin = crystal_reach(s) * random_real(random, 0.01, 0.4);
    options.skip_invalid = s->count && one_in(random, 6);
    return options;
}

static void spoil_an_entity(rng *random, scene *s)
{
    const uint32_t row = random_below(random, s->count);
    scene_set(s, row, random_below(random, s->dims), one_in(random, 2) ? NAN : INFINITY);
}

/* The order among the images of one entity is the library's, but that of every backend. */
static void expect_order_of_c_path(const scene *s, npr_request request, const image_list *found)
{
    npr_context *context = open_context((npr_context_options){.size = sizeof(npr_context_options),
                                                              .backend = NPR_BACKEND_CPU,
                                                              .simd = NPR_SIMD_PORTABLE});
    const npr_set_options options = {.skip_invalid = true};
    finder f = finder_open_on(context, options);
    if (s->against) request.against = finder_add_set(&f, s->against, options);
    request.output = NPR_OUTPUT_GROW;
    if (request.max_neighbours) request.lists = NPR_LISTS_FULL;
    const image_list right = run_frame(&f, s, request);
    for (uint64_t k = 0; k < right.count; k++) {
        if (compare_shifts(&found->items[k].shift, &right.items[k].shift) != 0)
            ck_abort_msg("%s: entry %ju is not the C path's", s->name, (uintmax_t)k);
    }
    free(right.items);
    npr_context_destroy(context);
}

uint64_t expect_any_crystal(crystal_plan plan, uint64_t seed)
{
    rng random = {~seed};
    plan.count = random_below(&random, one_in(&random, 4) ? 60 : 12);
    scene s = scene_crystal(plan, seed), second = {0};
    choose_labels(&random, &s);
    const npr_set_options options = choose_set_options(&random, &s);
    if (options.skip_invalid) spoil_an_entity(&random, &s);
    finder f = finder_open_on(shared_context(), options);
    npr_set *against = NULL;
    if (one_in(&random, 4)) {
        second = scene_split(&s, random_below(&random, s.count + 1));
        s.against = &second;
        if (s.keys) scene_give_keys(&second, 1, seed);
        against = finder_add_set(&f, &second, options);
    }
    uint64_t pairs = 0;
    for (int frame = 0; frame < (options.margin > 0 ? 4 : 2); frame++) {
        double edges[BINS + 1];
        npr_request request = choose_request(&random, &s, edges);
        request.against = against;
        const image_list found = run_frame(&f, &s, request);
        if (request.shifts && (request.sorted || request.max_neighbours) && one_in(&random, 2))
            expect_order_of_c_path(&s, request, &found);
        free(found.items);
        pairs += f.result.count;
        scene_drift(&s, 0.2 * options.margin, seed);
    }
    npr_set_destroy(against);
    finder_close(&f);
    scene_free(&s);
    scene_free(&second);
    return pairs;
}

variants image_variants(void)
{
    return plain_variants();
}

TCase *add_image_group(Suite *suite)
{
    TCase *group = add_group(suite, "small");
    if (on_opencl()) tcase_set_tags(group, on_gpu_profile() ? "medium" : "slow");
    if (context_options().threads) tcase_set_tags(group, "medium");
    return group;
}

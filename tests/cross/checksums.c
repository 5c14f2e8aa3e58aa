/* Prints what fixed scenes give on the C path, which is the same on every processor. */
#include "../support/extreme_scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCENES = 50, VARIANTS = 2 * VARIANTS_PER_TYPE };

static const double lattice[3][3] = {{12.1, 0, 0}, {5.5, 11.3, 0}, {-4.2, 3.3, 10.7}};

/* A large scene, a periodic one that spans many cells, and then extreme ones. */
static scene nth_scene(variant kind, uint64_t n)
{
    if (n == 0) return scene_block(kind, 50000, (float[3]){150, 150, 2}, 1);
    if (n > 1) return scene_extreme(kind, n);
    scene s = scene_block(kind, 1500, (float[3]){900, 900, 900}, 1);
    scene_scale(&s, 1.1); /* This fills the bits of a float64. */
    memcpy(s.lattice, lattice, sizeof lattice);
    return s;
}

/* FNV-1a. */
static uint64_t hash(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t k = 0; k < size; k++) sum = (sum ^ bytes[k]) * UINT64_C(0x100000001b3);
    return sum;
}

static npr_status print_checksums(npr_context *context, const scene *s)
{
    const bool periodic = s->lattice[0][0] != 0;
    const npr_shapes shapes = scene_shapes(s);
    const npr_request request = {.size = sizeof request,
                                 .sorted = periodic,
                                 .shifts = periodic,
                                 .distances = periodic && !s->boxes};
    npr_result result = {.size = sizeof result};
    const npr_status status = npr_find_pairs(context, &shapes, &request, &result);
    if (status != NPR_OK) return status;
    printf("%s: %" PRIu64 " pairs, checksum %016" PRIx64, s->name, result.count,
           npr_checksum(result.pairs, result.count));
    if (request.shifts)
        printf(", shifts %016" PRIx64, hash(result.shifts, result.count * sizeof(npr_shift)));
    if (request.distances) {
        printf(", distances %016" PRIx64,
               hash(result.distances.float32, result.count * scene_value_bytes(s)));
    }
    putchar('\n');
    return NPR_OK;
}

/* Each entity but the last asks from its own place, and a ray's direction is the next one's. */
static npr_status print_answers(npr_search *search, npr_set *set, const scene *s,
                                npr_query_kind kind)
{
    const npr_shapes shapes = scene_shapes(s);
    npr_queries queries = {.size = sizeof queries,
                           .kind = kind,
                           .count = s->count - 1,
                           .dims = s->dims,
                           .type = shapes.type,
                           .points = {s->boxes ? shapes.min[0] : shapes.centres[0]},
                           .k = kind == NPR_QUERY_NEAREST ? 4 : 0};
    if (kind == NPR_QUERY_RAY) {
        queries.directions[0] = queries.points[0];
        queries.directions[0].offset += queries.points[0].stride;
    }
    const npr_request request = {
        .size = sizeof request, .sorted = true, .distances = true, .queries = &queries};
    npr_result result = {.size = sizeof result};
    const npr_status status = npr_search_run(search, set, &request, &result);
    if (status != NPR_OK) return status;
    printf(", kind %d: rows %016" PRIx64 ", distances %016" PRIx64, kind,
           hash(result.neighbours, result.count * sizeof(uint32_t)),
           hash(result.distances.float32, result.count * scene_value_bytes(s)));
    return NPR_OK;
}

/* The context keeps the set and the search until it is destroyed. */
static npr_status print_tree_checksums(npr_context *context, const scene *s)
{
    const npr_set_options options = {.size = sizeof options, .method = NPR_METHOD_TREE};
    const npr_shapes shapes = scene_shapes(s);
    npr_set *set = NULL;
    npr_search *search = NULL;
    npr_result result = {.size = sizeof result};
    npr_status status = npr_set_create(context, &options, &set);
    if (status == NPR_OK) status = npr_search_create(context, &search);
    if (status == NPR_OK) status = npr_set_update(set, &shapes);
    if (status == NPR_OK) status = npr_search_run(search, set, NULL, &result);
    if (status != NPR_OK) return status;
    printf("%s in a tree: checksum %016" PRIx64, s->name, npr_checksum(result.pairs, result.count));
    status = print_answers(search, set, s, NPR_QUERY_NEAREST);
    if (status == NPR_OK) status = print_answers(search, set, s, NPR_QUERY_RAY);
    putchar('\n');
    return status;
}

int main(void)
{
    npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CPU};
    npr_context *context;
    npr_status status = npr_context_create(&options, &context);
    for (uint32_t k = 0; k < SCENES * VARIANTS && status == NPR_OK; k++) {
        scene s = nth_scene(k % VARIANTS, k / VARIANTS);
        status = print_checksums(context, &s);
        scene_free(&s);
    }
    for (variant kind = 0; kind < (variant)VARIANTS && status == NPR_OK; kind++) {
        scene s = scene_block(kind, 500, (float[3]){30, 30, 3}, 1);
        scene_scale(&s, 1.1);
        status = print_tree_checksums(context, &s);
        scene_free(&s);
    }
    if (status != NPR_OK) fprintf(stderr, "%s\n", npr_message(context));
    npr_context_destroy(context);
    return status == NPR_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

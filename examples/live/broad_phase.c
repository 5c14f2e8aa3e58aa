#include "broad_phase.h"

#include "scene.h"

#include <stdio.h>
#include <string.h>

static npr_status open_backend(Backend *backend, BackendKind kind, const char *device_name)
{
    npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CPU};
    if (kind == ALL_CORES) options.threads = npr_host_cores();
    if (kind == OPENCL) {
        options.backend = NPR_BACKEND_OPENCL;
        options.device = device_name;
        options.tuning = "stage_times=1"; /* Time every frame. */
    }
    backend->device.size = sizeof backend->device;
    npr_status status = npr_context_create(&options, &backend->context);
    if (status == NPR_OK) status = npr_context_describe(backend->context, &backend->device);
    if (status == NPR_OK) status = npr_search_create(backend->context, &backend->pairs);
    if (status == NPR_OK) status = npr_search_create(backend->context, &backend->rays);
    return status;
}

/* A set keeps the options that it was made with, so other options take another set. */
static npr_status configure_set(Backend *backend, Settings settings)
{
    npr_set_options options = {
        .size = sizeof options,
        .method = settings.brute           ? NPR_METHOD_BRUTE
                  : settings.cell_size > 0 ? NPR_METHOD_GRID
                                           : settings.scene->method,
        .cell_size = settings.cell_size,
    };
    if (backend->set && options.method == backend->set_options.method &&
        options.cell_size == backend->set_options.cell_size)
        return NPR_OK;
    npr_set_destroy(backend->set);
    backend->set_options = options;
    return npr_set_create(backend->context, &options, &backend->set);
}

/* The library reads the bodies where they are, through strided views. */
static npr_status submit_pairs(Backend *backend, const World *world, float search_radius)
{
    npr_shapes shapes = {
        .size = sizeof shapes,
        .count = world->count,
        .dims = 2,
        .centres = {{.data = &world->bodies[0].centre, .stride = sizeof(Body)}},
        .radii = {.data = &world->bodies[0].radius, .stride = sizeof(Body)},
    };
    if (search_radius > 0) {
        shapes.one_radius = true;
        shapes.radii = (npr_view){.data = &search_radius};
    }
    npr_status status = npr_set_update(backend->set, &shapes);
    return status == NPR_OK ? npr_search_submit(backend->pairs, backend->set, NULL) : status;
}

static npr_status submit_rays(Backend *backend, const World *world)
{
    npr_queries queries = {
        .size = sizeof queries,
        .kind = NPR_QUERY_FIRST_HIT,
        .count = world->ray_count,
        .dims = 2,
        .points = {{.data = &world->rays[0].origin, .stride = sizeof(Ray)}},
        .directions = {{.data = &world->rays[0].direction, .stride = sizeof(Ray)}},
    };
    npr_request request = {.size = sizeof request, .queries = &queries, .distances = true};
    return npr_search_submit(backend->rays, backend->set, &request);
}

static npr_status submit(Finder *finder, Frame *frame)
{
    Settings settings = frame->settings;
    Backend *backend = &finder->backends[settings.backend];
    npr_status status =
        backend->context ? NPR_OK : open_backend(backend, settings.backend, finder->device_name);
    frame->device = backend->device;
    if (status == NPR_OK) status = configure_set(backend, settings);
    if (status == NPR_OK)
        status = submit_pairs(backend, &frame->world, settings.scene->search_radius);
    if (status == NPR_OK && frame->world.ray_count) status = submit_rays(backend, &frame->world);
    return status;
}

/* npr_set_grid waits for the device, so the time to ask is between two searches. */
static Vec2 cell_size_in_use(npr_set *set)
{
    npr_grid_info grid = {.size = sizeof grid};
    for (uint32_t index = 0; npr_set_grid(set, index, &grid) == NPR_OK; index++)
        if (grid.entities > 0) return (Vec2){grid.cell_size[0], grid.cell_size[1]};
    return (Vec2){0, 0};
}

static double milliseconds_from(npr_stage first, const npr_result *result)
{
    double sum = 0;
    for (int stage = first; stage < NPR_STAGE_SLOTS; stage++) sum += result->stage_ms[stage];
    return sum;
}

static void record_pairs(Frame *frame, const npr_result *result)
{
    memset(frame->in_pair, 0, frame->world.count * sizeof *frame->in_pair);
    for (uint64_t k = 0; k < result->count; k++)
        frame->in_pair[result->pairs[k].i] = frame->in_pair[result->pairs[k].j] = true;
    frame->pairs = result->pairs;
    frame->pair_count = result->count;
    frame->tests = result->tests;
    frame->possible_pairs = result->possible_pairs;
    frame->method = result->method;
    /* The rays' result also has the time to build the tree, which must count once. */
    bool shares_tree = frame->world.ray_count && result->method == NPR_METHOD_TREE;
    frame->broad_phase_ms =
        milliseconds_from(shares_tree ? NPR_STAGE_SCAN : NPR_STAGE_UPLOAD, result);
}

/* Each ray has a list, of one hit or none. */
static void record_hits(Frame *frame, const npr_result *result)
{
    for (uint32_t ray = 0; ray < frame->world.ray_count; ray++) {
        uint64_t first = result->offsets[ray];
        frame->hits[ray] = first < result->offsets[ray + 1]
                               ? (Hit){result->neighbours[first], result->distances.float32[first]}
                               : (Hit){.body = NO_BODY};
    }
    frame->broad_phase_ms += milliseconds_from(NPR_STAGE_UPLOAD, result);
}

static npr_status collect(Backend *backend, Frame *frame, bool wait)
{
    npr_status (*finish)(npr_search *, npr_result *) = wait ? npr_search_wait : npr_search_poll;
    npr_result pairs = {.size = sizeof pairs}, hits = {.size = sizeof hits};
    bool has_rays = frame->world.ray_count > 0;
    npr_status status = finish(backend->pairs, &pairs);
    if (status == NPR_OK && has_rays) status = finish(backend->rays, &hits);
    if (status != NPR_OK) return status;
    record_pairs(frame, &pairs);
    if (has_rays) record_hits(frame, &hits);
    frame->cell_size = cell_size_in_use(backend->set);
    return NPR_OK;
}

/* A failure of OpenCL also turns it off. */
static void report_failure(Finder *finder, BackendKind kind)
{
    const char *message = npr_message(finder->backends[kind].context);
    fprintf(stderr, "live: %s\n", message);
    if (kind == OPENCL)
        snprintf(finder->opencl_failure, sizeof finder->opencl_failure, "OpenCL is off: %.*s",
                 (int)strcspn(message, "\n"), message);
}

bool start_search(Finder *finder, Frame *frame, Settings wanted)
{
    frame->settings = wanted;
    frame->note[0] = '\0';
    if (wanted.brute && frame->world.count > MAX_BRUTE_BODIES) {
        frame->settings.brute = false;
        snprintf(frame->note, sizeof frame->note, "Brute force stops at %d circles",
                 MAX_BRUTE_BODIES);
    }
    if (wanted.backend == OPENCL && !finder->opencl_failure[0]) {
        if (submit(finder, frame) == NPR_OK) return true;
        report_failure(finder, OPENCL);
    }
    if (wanted.backend == OPENCL) {
        snprintf(frame->note, sizeof frame->note, "%s", finder->opencl_failure);
        frame->settings.backend = ONE_THREAD;
    }
    if (submit(finder, frame) == NPR_OK) return true;
    report_failure(finder, frame->settings.backend);
    return false;
}

npr_status finish_search(Finder *finder, Frame *frame, bool wait)
{
    BackendKind kind = frame->settings.backend;
    npr_status status = collect(&finder->backends[kind], frame, wait);
    if (status == NPR_OK || status == NPR_PENDING) return status;
    report_failure(finder, kind);
    return kind == OPENCL && start_search(finder, frame, frame->settings) ? NPR_PENDING : status;
}

void close_finder(Finder *finder)
{
    for (int kind = 0; kind < BACKEND_COUNT; kind++)
        npr_context_destroy(finder->backends[kind].context);
}

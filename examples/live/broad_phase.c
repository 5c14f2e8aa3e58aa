#include "broad_phase.h"

#include <stdio.h>
#include <string.h>

static npr_status open_backend(Backend *backend, npr_backend kind, const char *device_name)
{
    if (backend->context) return NPR_OK;
    npr_context_options options = {.size = sizeof options, .backend = kind, .device = device_name};
    backend->device.size = sizeof backend->device;
    npr_status status = npr_context_create(&options, &backend->context);
    if (status == NPR_OK) status = npr_context_describe(backend->context, &backend->device);
    if (status == NPR_OK) status = npr_search_create(backend->context, &backend->search);
    return status;
}

/* A set keeps the options that it was made with, so other options take another set. */
static npr_status configure_set(Backend *backend, Settings settings)
{
    npr_set_options options = {
        .size = sizeof options,
        .method = settings.brute ? NPR_METHOD_BRUTE : NPR_METHOD_GRID,
        .cell_size = settings.cell_size,
    };
    if (backend->set && options.method == backend->set_options.method &&
        options.cell_size == backend->set_options.cell_size)
        return NPR_OK;
    npr_set_destroy(backend->set);
    backend->set_options = options;
    return npr_set_create(backend->context, &options, &backend->set);
}

static npr_status submit(Backend *backend, Frame *frame)
{
    static const float radius = RADIUS;
    npr_shapes shapes = {
        .size = sizeof shapes,
        .count = frame->world.count,
        .dims = 2,
        .centres = {{.data = &frame->world.circles[0].centre, .stride = sizeof(Circle)}},
        .one_radius = true,
        .radii = {.data = &radius},
    };
    frame->device = backend->device;
    npr_status status = configure_set(backend, frame->settings);
    if (status == NPR_OK) status = npr_set_update(backend->set, &shapes);
    if (status == NPR_OK) status = npr_search_submit(backend->search, backend->set, NULL);
    return status;
}

static void record_result(Frame *frame, const npr_result *result)
{
    memset(frame->overlaps, 0, frame->world.count * sizeof *frame->overlaps);
    for (uint64_t k = 0; k < result->count; k++)
        frame->overlaps[result->pairs[k].i] = frame->overlaps[result->pairs[k].j] = true;
    frame->pairs = result->count;
    frame->tests = result->tests;
    frame->possible_pairs = result->possible_pairs;
    frame->broad_phase_ms = 0;
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++)
        frame->broad_phase_ms += result->stage_ms[stage];
}

/* npr_set_grid waits for the device, so the time to ask is between two searches. */
static SDL_FPoint cell_size_in_use(npr_set *set)
{
    npr_grid_info grid = {.size = sizeof grid};
    for (uint32_t index = 0; npr_set_grid(set, index, &grid) == NPR_OK; index++)
        if (grid.entities > 0) return (SDL_FPoint){grid.cell_size[0], grid.cell_size[1]};
    return (SDL_FPoint){0, 0};
}

static void give_up_opencl(Finder *finder)
{
    const char *message = npr_message(finder->opencl.context);
    fprintf(stderr, "live: %s\n", message);
    snprintf(finder->opencl_failure, sizeof finder->opencl_failure, "OpenCL is off: %.*s",
             (int)strcspn(message, "\n"), message);
}

bool start_search(Finder *finder, Frame *frame, Settings wanted)
{
    frame->settings = wanted;
    frame->note[0] = '\0';
    if (wanted.brute && frame->world.count > MAX_BRUTE_CIRCLES) {
        frame->settings.brute = false;
        snprintf(frame->note, sizeof frame->note, "Brute force stops at %d circles",
                 MAX_BRUTE_CIRCLES);
    }
    if (wanted.opencl && !finder->opencl_failure[0]) {
        if (open_backend(&finder->opencl, NPR_BACKEND_OPENCL, finder->device_name) == NPR_OK &&
            submit(&finder->opencl, frame) == NPR_OK)
            return true;
        give_up_opencl(finder);
    }
    if (wanted.opencl) snprintf(frame->note, sizeof frame->note, "%s", finder->opencl_failure);
    frame->settings.opencl = false;
    if (open_backend(&finder->cpu, NPR_BACKEND_CPU, NULL) == NPR_OK &&
        submit(&finder->cpu, frame) == NPR_OK)
        return true;
    fprintf(stderr, "live: %s\n", npr_message(finder->cpu.context));
    return false;
}

npr_status finish_search(Finder *finder, Frame *frame, bool wait)
{
    Backend *backend = frame->settings.opencl ? &finder->opencl : &finder->cpu;
    npr_result result = {.size = sizeof result};
    npr_status status = wait ? npr_search_wait(backend->search, &result)
                             : npr_search_poll(backend->search, &result);
    if (status == NPR_PENDING) return status;
    if (status == NPR_OK) {
        record_result(frame, &result);
        frame->cell_size = cell_size_in_use(backend->set);
    } else if (frame->settings.opencl) {
        give_up_opencl(finder);
        if (start_search(finder, frame, frame->settings)) return NPR_PENDING;
    } else {
        fprintf(stderr, "live: %s\n", npr_message(backend->context));
    }
    return status;
}

void close_finder(Finder *finder)
{
    npr_context_destroy(finder->cpu.context);
    npr_context_destroy(finder->opencl.context);
}

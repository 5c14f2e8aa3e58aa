#include "on_device.h"

enum { HEADER_VALUES = 5 };

static npr_view append(npr_context *context, void *buffer, size_t *end, const void *values,
                       size_t count, size_t stride)
{
    if (!values) return (npr_view){0};
    npr_view view = {.buffer = buffer, .stride = stride, .offset = *end};
    if (count) device()->write(context, buffer, *end, values, count * stride);
    *end += count * stride;
    return view;
}

void *upload(npr_context *context, const scene *s, npr_shapes *shapes)
{
    const size_t bytes = scene_value_bytes(s), stride = s->width * bytes, label = sizeof(uint32_t);
    const size_t labels = (s->groups != NULL) + (s->categories != NULL) + (s->masks != NULL) +
                          (s->types != NULL) + s->key_count;
    const size_t moves = s->displacements ? s->dims * bytes : 0;
    const size_t each = stride + moves + (s->ids ? sizeof *s->ids : 0) + labels * label;
    size_t end = HEADER_VALUES * bytes;
    void *buffer = device()->allocate(context, end + s->count * each);
    npr_view first = append(context, buffer, &end, s->rows, s->count, stride), second = first;
    second.offset += s->dims * bytes;
    *shapes = scene_shapes(s);
    *(s->boxes ? shapes->min : shapes->centres) = first;
    *(s->boxes ? shapes->max : &shapes->radii) = second;
    *shapes->displacements = append(context, buffer, &end, s->displacements, s->count, moves);
    shapes->ids = append(context, buffer, &end, s->ids, s->count, sizeof *s->ids);
    shapes->groups = append(context, buffer, &end, s->groups, s->count, label);
    shapes->categories = append(context, buffer, &end, s->categories, s->count, label);
    shapes->masks = append(context, buffer, &end, s->masks, s->count, label);
    shapes->exclusions = append(context, buffer, &end, s->keys, s->count, s->key_count * label);
    shapes->types = append(context, buffer, &end, s->types, s->count, label);
    if (s->types) shapes->radii = (npr_view){0};
    return buffer;
}

void *download(const device_output *output, const void *array, size_t bytes)
{
    void *copy = zeroed_array(bytes, 1);
    if (bytes) device()->read(output, array, copy, bytes);
    return copy;
}

device_output output_of(const finder *f)
{
    device_output output = {.context = f->context};
    expect_status(f->context, device()->find_output(f->search, &output), NPR_OK);
    return output;
}

device_summary summary_in(const device_output *output)
{
    device_summary summary;
    device()->read(output, output->summary, &summary, sizeof summary);
    return summary;
}

/* NULL where there is no array. */
static void *copy_of(downloads *c, const void *array, size_t bytes)
{
    return c->arrays[c->count++] = array ? download(&c->output, array, bytes) : NULL;
}

void downloads_free(downloads *c)
{
    for (int k = 0; k < c->count; k++) free(c->arrays[k]);
}

npr_result download_result(const finder *f, const scene *s, npr_request request, downloads *c)
{
    const device_output out = c->output = output_of(f);
    const device_summary summary = summary_in(&out);
    ck_assert(summary.status == NPR_OK && summary.needed == summary.written);
    const uint64_t pairs = summary.written;
    const uint64_t entries = request.lists == NPR_LISTS_FULL && !s->against ? 2 * pairs : pairs;

    npr_result copy = {.count = pairs,
                       .entry_count = entries,
                       .began_count = summary.began,
                       .ended_count = summary.ended,
                       .rebuilt = out.rebuilt};
    if (!request.lists || request.history)
        copy.pairs = copy_of(c, out.pairs, pairs * sizeof(npr_pair));
    copy.offsets = copy_of(c, out.offsets, (s->count + 1) * sizeof(uint64_t));
    copy.neighbours = copy_of(c, out.neighbours, entries * sizeof(uint32_t));
    copy.shifts = copy_of(c, out.shifts, entries * sizeof(npr_shift));
    copy.distances.float32 = copy_of(c, out.distances, entries * scene_value_bytes(s));
    copy.times.float32 = copy_of(c, out.times, entries * scene_value_bytes(s));
    copy.previous_slots = copy_of(c, out.previous_slots, pairs * sizeof(uint32_t));
    copy.began = copy_of(c, out.began, summary.began * sizeof(npr_contact));
    copy.ended = copy_of(c, out.ended, summary.ended * sizeof(npr_contact));
    return copy;
}

void expect_output_on_device(const finder *f, const scene *s, npr_request request,
                             contacts *previous)
{
    downloads c = {0};
    const npr_result copy = download_result(f, s, request, &c);
    expect_result(s, request, &copy);
    if (request.history) expect_changes(previous, s, &copy);
    downloads_free(&c);
}

void expect_frame_on_device(finder *f, const scene *s, npr_request request, contacts *previous)
{
    npr_shapes shapes;
    void *rows = upload(f->context, s, &shapes);
    request.size = sizeof request;
    request.output = NPR_OUTPUT_DEVICE;
    f->result = (npr_result){.size = sizeof f->result};
    expect_status(f->context, npr_set_update(f->set, &shapes), NPR_OK);
    expect_status(f->context, npr_search_run(f->search, f->set, &request, &f->result), NPR_OK);
    device()->release(f->context, rows);
    const npr_result *r = &f->result;
    ck_assert(!r->pairs && !r->offsets && !r->neighbours && !r->shifts && !r->distances.float32);
    expect_output_on_device(f, s, request, previous);
}

uint64_t expect_batch_on_device(finder *f, const scene *s, const batch *b, npr_request request)
{
    request.output = NPR_OUTPUT_DEVICE;
    expect_status(f->context, finder_run_batch(f, s, b, request), NPR_OK);
    const npr_result *r = &f->result;
    ck_assert(!r->pairs && !r->offsets && !r->neighbours && !r->distances.float32);
    const device_output out = output_of(f);
    downloads c = {.output = out};
    const device_summary summary = summary_in(&out);
    ck_assert(summary.status == NPR_OK && summary.needed == r->count &&
              summary.written == r->count);

    npr_result copy = {.count = r->count, .entry_count = r->count};
    copy.offsets = copy_of(&c, out.offsets, (b->count + 1) * sizeof(uint64_t));
    copy.neighbours = copy_of(&c, out.neighbours, r->count * sizeof(uint32_t));
    copy.distances.float32 = copy_of(&c, out.distances, r->count * scene_value_bytes(s));
    expect_answers(s, b, request, &copy);
    downloads_free(&c);
    return r->count;
}

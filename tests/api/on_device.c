#include "on_device.h"

enum { HEADER_VALUES = 5 };

cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

cl_command_queue another_queue(void)
{
    cl_command_queue model = npr_cl_queue(shared_context());
    cl_device_id device = NULL;
    clGetCommandQueueInfo(model, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return clCreateCommandQueue(context_of(model), device, 0, NULL);
}

static npr_view append(cl_command_queue queue, cl_mem buffer, size_t *end, const void *values,
                       size_t count, size_t stride)
{
    if (!values) return (npr_view){0};
    npr_view view = {.buffer = buffer, .stride = stride, .offset = *end};
    if (count == 0) return view;
    ck_assert_int_eq(
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, *end, count * stride, values, 0, NULL, NULL),
        CL_SUCCESS);
    *end += count * stride;
    return view;
}

cl_mem upload(cl_command_queue queue, const scene *s, npr_shapes *shapes)
{
    const size_t bytes = scene_value_bytes(s), stride = s->width * bytes, label = sizeof(uint32_t);
    const size_t labels = (s->groups != NULL) + (s->categories != NULL) + (s->masks != NULL);
    const size_t each = stride + (s->ids ? sizeof *s->ids : 0) + labels * label;
    size_t end = HEADER_VALUES * bytes;
    cl_mem buffer =
        clCreateBuffer(context_of(queue), CL_MEM_READ_ONLY, end + s->count * each, NULL, NULL);
    npr_view first = append(queue, buffer, &end, s->rows, s->count, stride), second = first;
    second.offset += s->dims * bytes;
    *shapes = scene_shapes(s);
    *(s->boxes ? shapes->min : shapes->centres) = first;
    *(s->boxes ? shapes->max : &shapes->radii) = second;
    shapes->ids = append(queue, buffer, &end, s->ids, s->count, sizeof *s->ids);
    shapes->groups = append(queue, buffer, &end, s->groups, s->count, label);
    shapes->categories = append(queue, buffer, &end, s->categories, s->count, label);
    shapes->masks = append(queue, buffer, &end, s->masks, s->count, label);
    return buffer;
}

void *download(cl_command_queue queue, cl_mem buffer, size_t bytes, cl_event after)
{
    void *copy = zeroed_array(bytes, 1);
    if (bytes == 0) return copy;
    ck_assert_int_eq(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, copy, 1, &after, NULL),
                     CL_SUCCESS);
    return copy;
}

npr_cl_output output_of(const finder *f)
{
    npr_cl_output output = {.size = sizeof output};
    expect_status(f->context, npr_cl_search_output(f->search, &output), NPR_OK);
    return output;
}

npr_cl_summary summary_in(cl_command_queue queue, const npr_cl_output *output)
{
    npr_cl_summary *copy = download(queue, output->summary, sizeof *copy, output->done);
    const npr_cl_summary summary = *copy;
    free(copy);
    return summary;
}

typedef struct copies {
    cl_command_queue queue;
    cl_event after;
    void *arrays[8];
    int count;
} copies;

/* NULL where there is no buffer. */
static void *copy_of(copies *c, cl_mem buffer, size_t bytes)
{
    return c->arrays[c->count++] = buffer ? download(c->queue, buffer, bytes, c->after) : NULL;
}

void expect_output_on_device(const finder *f, const scene *s, npr_request request,
                             contacts *previous)
{
    const npr_cl_output out = output_of(f);
    copies c = {.queue = npr_cl_queue(f->context), .after = out.done};
    const npr_cl_summary summary = summary_in(c.queue, &out);
    ck_assert(summary.status == NPR_OK && summary.needed == summary.written);
    const uint64_t pairs = summary.written;
    const uint64_t entries = request.lists == NPR_LISTS_FULL && !s->against ? 2 * pairs : pairs;

    npr_result copy = {.count = pairs,
                       .entry_count = entries,
                       .began_count = summary.began,
                       .ended_count = summary.ended};
    if (!request.lists || request.history)
        copy.pairs = copy_of(&c, out.pairs, pairs * sizeof(npr_pair));
    copy.offsets = copy_of(&c, out.offsets, (s->count + 1) * sizeof(uint64_t));
    copy.neighbours = copy_of(&c, out.neighbours, entries * sizeof(uint32_t));
    copy.shifts = copy_of(&c, out.shifts, entries * sizeof(npr_shift));
    copy.distances.float32 = copy_of(&c, out.distances, entries * scene_value_bytes(s));
    copy.previous_slots = copy_of(&c, out.previous_slots, pairs * sizeof(uint32_t));
    copy.began = copy_of(&c, out.began, summary.began * sizeof(npr_contact));
    copy.ended = copy_of(&c, out.ended, summary.ended * sizeof(npr_contact));
    expect_result(s, request, &copy);
    if (request.history) expect_events(previous, s, &copy);
    for (int k = 0; k < c.count; k++) free(c.arrays[k]);
}

void expect_frame_on_device(finder *f, const scene *s, npr_request request, contacts *previous)
{
    npr_shapes shapes;
    cl_mem rows = upload(npr_cl_queue(f->context), s, &shapes);
    request.size = sizeof request;
    request.output = NPR_OUTPUT_DEVICE;
    f->result = (npr_result){.size = sizeof f->result};
    expect_status(f->context, npr_set_update(f->set, &shapes), NPR_OK);
    expect_status(f->context, npr_search_run(f->search, f->set, &request, &f->result), NPR_OK);
    clReleaseMemObject(rows);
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
    const npr_cl_output out = output_of(f);
    copies c = {.queue = npr_cl_queue(f->context), .after = out.done};
    const npr_cl_summary summary = summary_in(c.queue, &out);
    ck_assert(summary.status == NPR_OK && summary.needed == r->count &&
              summary.written == r->count);

    npr_result copy = {.count = r->count, .entry_count = r->count};
    copy.offsets = copy_of(&c, out.offsets, (b->count + 1) * sizeof(uint64_t));
    copy.neighbours = copy_of(&c, out.neighbours, r->count * sizeof(uint32_t));
    copy.distances.float32 = copy_of(&c, out.distances, r->count * scene_value_bytes(s));
    expect_answers(s, b, request, &copy);
    for (int k = 0; k < c.count; k++) free(c.arrays[k]);
    return r->count;
}

#include "resident.h"

#include "shape_rows.h"

#include <stdlib.h>

static bool write_bytes(cl_command_queue queue, cl_mem buffer, size_t offset, const void *data,
                        size_t bytes, failure *why)
{
    if (bytes == 0) return true;
    cl_int error =
        opencl.EnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes, data, 0, NULL, NULL);
    return opencl_check(error, "copy the shapes to the device", why);
}

static void point_at_buffer(npr_view *view, cl_mem buffer)
{
    if (view->data) view->buffer = buffer;
    view->data = NULL;
}

/* The buffer holds the rows, then the one radius where they share it, and then any ids. */
bool resident_upload(cl_command_queue queue, npr_shapes *shapes, cl_mem *buffer, failure *why)
{
    span rows = shapes_rows(shapes);
    size_t ids_offset = (rows.length / sizeof(uint64_t) + 1) * sizeof(uint64_t);
    size_t id_bytes = shapes->ids.data ? shapes->count * sizeof(uint64_t) : 0;
    if (!*buffer) *buffer = opencl_buffer(queue, ids_offset + id_bytes, why);
    if (!*buffer || !write_bytes(queue, *buffer, 0, rows.text, rows.length, why)) return false;
    if (shapes->one_radius) {
        if (!write_bytes(queue, *buffer, rows.length, shapes->radii.data,
                         shapes_value_bytes(shapes), why))
            return false;
        shapes->radii.offset = rows.length;
    }
    if (!write_bytes(queue, *buffer, ids_offset, shapes->ids.data, id_bytes, why)) return false;
    if (id_bytes) shapes->ids.offset = ids_offset;
    point_at_buffer(&shapes->ids, *buffer);
    point_at_buffer(shapes->centres, *buffer);
    point_at_buffer(&shapes->radii, *buffer);
    point_at_buffer(shapes->min, *buffer);
    point_at_buffer(shapes->max, *buffer);
    return true;
}

bool resident_checksum(cl_command_queue queue, npr_search *search, uint64_t count,
                       uint64_t *checksum, failure *why)
{
    enum { PAIRS_A_READ = 1 << 20 };
    npr_pair *pairs = malloc(PAIRS_A_READ * sizeof *pairs);
    if (!pairs) return FAIL_NO_MEMORY(why);
    npr_cl_output output = {.size = sizeof output};
    cl_int error = npr_cl_search_output(search, &output) ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
    *checksum = 0;
    for (uint64_t first = 0; !error && first < count; first += PAIRS_A_READ) {
        uint64_t some = count - first < PAIRS_A_READ ? count - first : PAIRS_A_READ;
        error = opencl.EnqueueReadBuffer(queue, output.pairs, CL_TRUE, first * sizeof *pairs,
                                         some * sizeof *pairs, pairs, 0, NULL, NULL);
        if (!error) *checksum += npr_checksum(pairs, some);
    }
    free(pairs);
    return opencl_check(error, "read the pairs from the device", why);
}

/* NULL on failure. */
static void *read_copy(cl_command_queue queue, cl_mem buffer, size_t bytes, failure *why)
{
    void *copy = malloc(bytes + 1);
    cl_int error = CL_SUCCESS;
    if (copy && bytes)
        error = opencl.EnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, copy, 0, NULL, NULL);
    if (copy ? opencl_check(error, "read the lists from the device", why) : FAIL_NO_MEMORY(why))
        return copy;
    free(copy);
    return NULL;
}

bool resident_lists(cl_command_queue queue, npr_search *search, uint64_t rows, uint64_t **offsets,
                    uint32_t **neighbours, failure *why)
{
    npr_cl_output output = {.size = sizeof output};
    if (npr_cl_search_output(search, &output) != NPR_OK)
        return FAIL_WITH(why, STATUS_RESOURCE, "the search left no lists on the device");
    *offsets = read_copy(queue, output.offsets, (rows + 1) * sizeof **offsets, why);
    if (!*offsets) return false;
    *neighbours = read_copy(queue, output.neighbours, (*offsets)[rows] * sizeof **neighbours, why);
    return *neighbours != NULL;
}

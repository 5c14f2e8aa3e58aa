#include "resident.h"

#include "shape_rows.h"

#include <stdlib.h>

static bool write_bytes(const device_memory *device, void *buffer, size_t offset, const void *data,
                        size_t bytes, failure *why)
{
    return bytes == 0 || device->api->write(device->queue, buffer, offset, data, bytes, why);
}

static void point_at_buffer(npr_view *view, void *buffer)
{
    if (view->data) view->buffer = buffer;
    view->data = NULL;
}

/* The buffer holds the rows, then the one radius where they share it, and then any ids. */
bool resident_upload(const device_memory *device, npr_shapes *shapes, void **buffer, failure *why)
{
    span rows = shapes_rows(shapes);
    size_t ids_offset = (rows.length / sizeof(uint64_t) + 1) * sizeof(uint64_t);
    size_t id_bytes = shapes->ids.data ? shapes->count * sizeof(uint64_t) : 0;
    if (!*buffer && !device->api->allocate(device->queue, ids_offset + id_bytes, buffer, why))
        return false;
    if (!write_bytes(device, *buffer, 0, rows.text, rows.length, why)) return false;
    if (shapes->one_radius) {
        if (!write_bytes(device, *buffer, rows.length, shapes->radii.data,
                         shapes_value_bytes(shapes), why))
            return false;
        shapes->radii.offset = rows.length;
    }
    if (!write_bytes(device, *buffer, ids_offset, shapes->ids.data, id_bytes, why)) return false;
    if (id_bytes) shapes->ids.offset = ids_offset;
    point_at_buffer(&shapes->ids, *buffer);
    point_at_buffer(shapes->centres, *buffer);
    point_at_buffer(&shapes->radii, *buffer);
    point_at_buffer(shapes->min, *buffer);
    point_at_buffer(shapes->max, *buffer);
    return true;
}

static bool find_output(const device_memory *device, npr_search *search, device_output *output,
                        failure *why)
{
    return device->api->output(search, output) == NPR_OK ||
           FAIL_WITH(why, STATUS_RESOURCE, "the search left no results on the device");
}

bool resident_checksum(const device_memory *device, npr_search *search, uint64_t count,
                       uint64_t *checksum, failure *why)
{
    enum { PAIRS_A_READ = 1 << 20 };
    npr_pair *pairs = malloc(PAIRS_A_READ * sizeof *pairs);
    if (!pairs) return FAIL_NO_MEMORY(why);
    device_output output;
    bool ok = find_output(device, search, &output, why);
    *checksum = 0;
    for (uint64_t first = 0; ok && first < count; first += PAIRS_A_READ) {
        uint64_t some = count - first < PAIRS_A_READ ? count - first : PAIRS_A_READ;
        ok = device->api->read(device->queue, output.pairs, first * sizeof *pairs, pairs,
                               some * sizeof *pairs, why);
        if (ok) *checksum += npr_checksum(pairs, some);
    }
    free(pairs);
    return ok;
}

/* NULL on failure. */
static void *read_copy(const device_memory *device, const void *buffer, size_t bytes, failure *why)
{
    void *copy = malloc(bytes + 1);
    bool ok = copy || FAIL_NO_MEMORY(why);
    if (ok && (bytes == 0 || device->api->read(device->queue, buffer, 0, copy, bytes, why)))
        return copy;
    free(copy);
    return NULL;
}

bool resident_lists(const device_memory *device, npr_search *search, uint64_t rows,
                    uint64_t **offsets, uint32_t **neighbours, failure *why)
{
    device_output output;
    if (!find_output(device, search, &output, why)) return false;
    *offsets = read_copy(device, output.offsets, (rows + 1) * sizeof **offsets, why);
    if (!*offsets) return false;
    *neighbours = read_copy(device, output.neighbours, (*offsets)[rows] * sizeof **neighbours, why);
    return *neighbours != NULL;
}

#include "pairs_csv.h"

#include "csv_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, LONGEST_ROW = 256 + 2 * CSV_TEXT_ROOM(LONGEST_ID) };

bool pairs_csv_header(output *file, const input_frame *first, const options *chosen, failure *why)
{
    const char *shifts =
        first->data.shapes.dims == 2 ? ",shift_x,shift_y" : ",shift_x,shift_y,shift_z";
    char header[96];
    snprintf(header, sizeof header, "i,j%s%s%s%s%s%s\n",
             *first->data.label ? ",frame,frame_label" : "",
             input_first(first)->data.id_text ? ",id_i" : "",
             input_second(first)->data.id_text ? ",id_j" : "", chosen->events ? ",event" : "",
             chosen->shifts ? shifts : "", chosen->distances ? ",distance" : "");
    return output_write(file, header, strlen(header), why);
}

/* printf would take several times as long as finding the pairs. */
static char *put_index(char *to, uint32_t index)
{
    char *end = to + 1;
    for (uint64_t limit = 10; limit <= index; limit *= 10) end++;
    for (char *digit = end; digit != to; index /= 10) *--digit = (char)('0' + index % 10);
    return end;
}

static char *put_id(char *to, const char *text)
{
    *to++ = ',';
    return csv_put_text(to, text);
}

static char *put_shift(char *to, const npr_shift *shift, uint32_t dims)
{
    for (uint32_t axis = 0; axis < dims; axis++) {
        int32_t periods = shift->periods[axis];
        to = put_index(stpcpy(to, periods < 0 ? ",-" : ","), (uint32_t)abs(periods));
    }
    return to;
}

/* With enough digits to read back as the same value. */
static char *put_distance(char *to, npr_distances distances, uint64_t k, npr_type type)
{
    if (type == NPR_FLOAT64) return to + sprintf(to, ",%.17g", distances.float64[k]);
    return to + sprintf(to, ",%.9g", (double)distances.float32[k]);
}

typedef struct frame_cells {
    char text[80];
} frame_cells;

static frame_cells cells_of(const frame *data)
{
    frame_cells cells = {""};
    if (*data->label)
        snprintf(cells.text, sizeof cells.text, ",%" PRIu64 ",%s", data->index, data->label);
    return cells;
}

bool pairs_csv_rows(output *file, const input_frame *item, const npr_chunk *chunk,
                    const uint32_t *previous_slots, failure *why)
{
    const npr_pair *pairs = chunk->pairs;
    const uint64_t count = chunk->count;
    const frame *first = &input_first(item)->data;
    const frame *second = &input_second(item)->data;
    frame_cells cells = cells_of(&item->data);
    char block[BLOCK_BYTES + LONGEST_ROW];
    for (uint64_t k = 0; k < count;) {
        char *to = block;
        for (; k < count && to < block + BLOCK_BYTES; k++) {
            to = put_index(to, pairs[k].i);
            *to++ = ',';
            to = put_index(to, pairs[k].j);
            if (*cells.text) to = stpcpy(to, cells.text);
            if (first->id_text) to = put_id(to, frame_id(first, pairs[k].i));
            if (second->id_text) to = put_id(to, frame_id(second, pairs[k].j));
            if (previous_slots)
                to = stpcpy(to, previous_slots[k] == NPR_NO_SLOT ? ",began" : ",stayed");
            if (chunk->shifts) to = put_shift(to, &chunk->shifts[k], first->shapes.dims);
            if (chunk->distances.float32)
                to = put_distance(to, chunk->distances, k, first->shapes.type);
            *to++ = '\n';
        }
        if (!output_write(file, block, (size_t)(to - block), why)) return false;
    }
    return true;
}

bool pairs_csv_ended(output *file, const input_frame *item, const options *chosen,
                     const npr_result *result, failure *why)
{
    const npr_contact *ended = result->ended;
    int empty_cells = (chosen->shifts ? (int)item->data.shapes.dims : 0) + chosen->distances;
    const char *const *first_ids = item->id_texts;
    const char *const *second_ids = input_second(item)->id_texts;
    frame_cells cells = cells_of(&item->data);
    for (uint64_t k = 0; k < result->ended_count; k++) {
        char row[LONGEST_ROW];
        char *to = first_ids ? row : put_index(row, (uint32_t)ended[k].a);
        *to++ = ',';
        if (!second_ids) to = put_index(to, (uint32_t)ended[k].b);
        to = stpcpy(to, cells.text);
        if (first_ids) to = put_id(to, first_ids[ended[k].a]);
        if (second_ids) to = put_id(to, second_ids[ended[k].b]);
        to += sprintf(to, ",ended%.*s\n", empty_cells, ",,,,");
        if (!output_write(file, row, (size_t)(to - row), why)) return false;
    }
    return true;
}

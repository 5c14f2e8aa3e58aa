#include "pairs_csv.h"

#include "csv_text.h"

#include <inttypes.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, LONGEST_ROW = 128 + 2 * CSV_TEXT_ROOM(LONGEST_ID) };

bool pairs_csv_header(output *file, const frame *first, failure *why)
{
    char header[64];
    snprintf(header, sizeof header, "i,j%s%s\n", *first->label ? ",frame,frame_label" : "",
             first->id_text ? ",id_i,id_j" : "");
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

static char *put_id(char *to, const frame *data, uint32_t row)
{
    *to++ = ',';
    return csv_put_text(to, data->id_text + data->origins[row].id_offset);
}

bool pairs_csv_rows(output *file, const frame *data, const npr_pair *pairs, uint64_t count,
                    failure *why)
{
    char frame_cells[80] = "";
    if (*data->label)
        snprintf(frame_cells, sizeof frame_cells, ",%" PRIu64 ",%s", data->index, data->label);
    char block[BLOCK_BYTES + LONGEST_ROW];
    for (uint64_t k = 0; k < count;) {
        char *to = block;
        for (; k < count && to < block + BLOCK_BYTES; k++) {
            to = put_index(to, pairs[k].i);
            *to++ = ',';
            to = put_index(to, pairs[k].j);
            if (*frame_cells) to = stpcpy(to, frame_cells);
            if (data->id_text) to = put_id(put_id(to, data, pairs[k].i), data, pairs[k].j);
            *to++ = '\n';
        }
        if (!output_write(file, block, (size_t)(to - block), why)) return false;
    }
    return true;
}

/* Text files in which each frame is a header and then a declared number of rows. They stream: only
 * one frame is held. A format reads the headers, and the rest is here. */
#ifndef NEARPAIRS_TRAJECTORY_H
#define NEARPAIRS_TRAJECTORY_H

#include "columns.h"

typedef struct frame_header {
    uint64_t count;
    char label[LABEL_BYTES]; /* Empty for the frame's index. */
    world_box box;

    /* One for each word of a row: x, y, z, radius, diameter, id, or anything else to skip it. They
     * are valid until the stream is next read. */
    span names[MAX_COLUMNS];
    size_t width;
    bool is_scaled[MAX_COLUMNS]; /* The column is a share of one of the box's edges. */
    bool is_plain_xyz;           /* A species comes first, and any words may follow z. */
} frame_header;

typedef struct trajectory_format {
    /* Whether the line, which has no padding, opens a header. */
    bool (*starts_frame)(span line);
    /* From such a line up to the first row. `header` starts as zeros. */
    bool (*read_header)(byte_stream *in, frame_header *header, failure *why);
    /* Whatever follows the last row and belongs to the frame. It may be NULL. */
    bool (*read_footer)(byte_stream *in, frame_header *header, failure *why);
} trajectory_format;

/* Passes over blank lines, comments and text with no digits. True if any line is left, which is
 * then in `line`, and unread. */
bool trajectory_seek(const trajectory_format *format, byte_stream *in, span *line);

/* NULL on failure. */
source *trajectory_open(const trajectory_format *format, byte_stream *in,
                        const read_options *options, failure *why);

/* Sets the label, if the word is a number that fits. */
bool header_set_label(frame_header *header, span word);

#endif

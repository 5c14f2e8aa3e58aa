/* A file's bytes and lines, in order. It may be gzipped, and UTF-16 arrives as UTF-8. Memory
 * follows the most that is asked for at once, and a line has a limit.
 *
 * A span is valid until the next call. An error looks like the end of the file, until
 * stream_check names it. */
#ifndef NEARPAIRS_STREAM_H
#define NEARPAIRS_STREAM_H

#include "failure.h"
#include "span.h"

#include <iconv.h>
#include <stdint.h>
#include <zlib.h>

enum { LONGEST_LINE = 16 << 20 }; /* In bytes, without the line's end. */
#define LINE_TOO_LONG "the line is longer than the limit of 16 MiB"

typedef struct byte_stream {
    gzFile file;
    char *buffer; /* The bytes from `at` to `end` are unread, and a zero follows them. */
    size_t at, end, capacity;
    bool is_drained;
    const char *fault;

    uint64_t bytes_read;                            /* Once unpacked. */
    uint64_t file_bytes;                            /* As stored; zero for a pipe. */
    void (*on_block)(const struct byte_stream *in); /* If set, called as each block is read. */

    uint64_t line; /* The number of the latest line, from 1. */
    size_t line_start;
    bool line_is_ended; /* False if the file stops inside the latest line. */
    bool line_goes_on;  /* stream_words has given only a part of it. */
    bool may_be_cut;    /* Inside its last number: see words.h. */

    iconv_t from_utf16; /* NULL for other encodings. */
    char undecoded[4];
    size_t undecoded_length;
} byte_stream;

/* Takes over `descriptor`. Close the stream also after a failure. */
bool stream_open(byte_stream *in, int descriptor, failure *why);

/* The same for a file's name, or - for standard input. */
bool stream_open_path(byte_stream *in, const char *path, failure *why);

/* A stream that is zeroed or closed is safe to close. */
void stream_close(byte_stream *in);

/* Fails if reading has stopped for any reason but the end of the file. */
bool stream_check(const byte_stream *in, failure *why);

/* Adds that reason, if there is one, to a failure that it may have caused. */
void stream_explain(const byte_stream *in, failure *why);

/* How much of a file with `file_bytes` has been read, from 0 to 1. */
double stream_share_read(const byte_stream *in);

/* The first 64 KiB of a stream that has not been read. */
span stream_head(const byte_stream *in);

/* A stream of just those bytes, for looking ahead. It is not closed, and is
 * valid until `in` is read. */
byte_stream stream_preview(const byte_stream *in);

/* The next `count` bytes, or all that are left. They stay unread. */
span stream_peek(byte_stream *in, size_t count);

/* The same bytes, which are then read. */
span stream_bytes(byte_stream *in, size_t count);

/* Passes over bytes, even beyond the end. A plain file's are not read. */
void stream_skip(byte_stream *in, uint64_t count);

/* The next line without its LF, CRLF or CR. False at the end. */
bool stream_line(byte_stream *in, span *line);

/* As stream_line, but a line that is too long comes in parts, which end between words. */
bool stream_words(byte_stream *in, span *words);

/* Straight after a stream_line that succeeded, leaves that line unread. */
void stream_put_back(byte_stream *in);

#endif

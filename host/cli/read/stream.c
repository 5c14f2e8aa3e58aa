#include "stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

static const char NO_MEMORY[] = "out of memory";
static const char TOO_LONG[] = LINE_TOO_LONG;
static const char BAD_UTF16[] = "the UTF-16 text cannot be decoded: save it as UTF-8";

static void stop(byte_stream *in, const char *fault)
{
    in->is_drained = true;
    if (!in->fault) in->fault = fault;
}

static const char *zlib_fault(gzFile file)
{
    int code = Z_OK;
    gzerror(file, &code);
    if (code == Z_OK) return NULL;
    if (code == Z_ERRNO) return strerror(errno);
    if (code == Z_MEM_ERROR) return NO_MEMORY;
    return code == Z_BUF_ERROR ? "the gzip stream is truncated" : "the gzip stream is damaged";
}

static size_t read_block(byte_stream *in, char *to)
{
    int length = gzread(in->file, to, BLOCK_BYTES);
    if (length < BLOCK_BYTES) stop(in, zlib_fault(in->file));
    if (length <= 0) return 0;
    in->bytes_read += (size_t)length;
    if (in->on_block) in->on_block(in);
    return (size_t)length;
}

/* Appends the text as UTF-8, and keeps half a character for the next block. */
static void decode(byte_stream *in, char *utf16, size_t length)
{
    char *to = in->buffer + in->end;
    size_t room = 2 * BLOCK_BYTES;
    iconv(in->from_utf16, &utf16, &length, &to, &room);
    in->end = (size_t)(to - in->buffer);
    if (length >= sizeof in->undecoded || (length && in->is_drained))
        stop(in, BAD_UTF16);
    else
        memcpy(in->undecoded, utf16, in->undecoded_length = length);
}

/* A block of UTF-16 waits behind the room for its UTF-8. */
static char *utf16_place(const byte_stream *in)
{
    return in->buffer + in->end + 2 * BLOCK_BYTES;
}

static bool make_room(byte_stream *in)
{
    if (in->at) memmove(in->buffer, in->buffer + in->at, in->end - in->at + 1);
    in->end -= in->at;
    in->at = 0;
    size_t needed = in->end + 3 * BLOCK_BYTES + sizeof in->undecoded;
    if (needed <= in->capacity) return true;
    char *grown = realloc(in->buffer, needed + needed / 2);
    if (!grown) {
        stop(in, NO_MEMORY);
        return false;
    }
    in->buffer = grown;
    in->capacity = needed + needed / 2;
    return true;
}

/* False once nothing more can come. */
static bool fill(byte_stream *in)
{
    if (in->is_drained || !make_room(in)) return false;
    if (in->from_utf16) {
        size_t kept = in->undecoded_length;
        char *utf16 = memcpy(utf16_place(in), in->undecoded, kept);
        decode(in, utf16, kept + read_block(in, utf16 + kept));
    } else {
        in->end += read_block(in, in->buffer + in->end);
    }
    in->buffer[in->end] = '\0';
    return true;
}

/* UTF-16 is what PowerShell and a spreadsheet's "Unicode text" write. */
static void take_byte_order_mark(byte_stream *in)
{
    span head = {in->buffer, in->end};
    if (span_starts(head, "\xEF\xBB\xBF")) in->at = 3;
    if (!span_starts(head, "\xFF\xFE") && !span_starts(head, "\xFE\xFF")) return;
    in->end = 0;
    in->from_utf16 = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)in->from_utf16 == -1) {
        in->from_utf16 = NULL;
        stop(in, BAD_UTF16);
    } else {
        decode(in, memcpy(utf16_place(in), head.text, head.length), head.length);
    }
    in->buffer[in->end] = '\0';
}

bool stream_open(byte_stream *in, int descriptor, failure *why)
{
    *in = (byte_stream){.file = gzdopen(descriptor, "rb")};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        in->file_bytes = (uint64_t)status.st_size;
    if (!in->file) close(descriptor);
    if (!in->file || !fill(in)) return FAIL_NO_MEMORY(why);
    take_byte_order_mark(in);
    return true;
}

bool stream_open_path(byte_stream *in, const char *path, failure *why)
{
    *in = (byte_stream){0};
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? FAIL(why, "%s", strerror(errno)) : stream_open(in, descriptor, why);
}

void stream_close(byte_stream *in)
{
    if (in->file) gzclose(in->file);
    if (in->from_utf16) iconv_close(in->from_utf16);
    free(in->buffer);
    *in = (byte_stream){0};
}

bool stream_check(const byte_stream *in, failure *why)
{
    return !in->fault ||
           FAIL_WITH(why, in->fault == NO_MEMORY ? STATUS_MEMORY : STATUS_INPUT, "%s", in->fault);
}

void stream_explain(const byte_stream *in, failure *why)
{
    if (!in->fault || in->at < in->end || strstr(why->message, in->fault)) return;
    failure symptom = *why;
    if (in->fault == NO_MEMORY)
        (void)FAIL_NO_MEMORY(why);
    else if (in->fault == TOO_LONG)
        (void)FAIL(why, "%s", TOO_LONG);
    else
        (void)FAIL(why, "%s (%s)", symptom.message, in->fault);
}

double stream_share_read(const byte_stream *in)
{
    return (double)gzoffset(in->file) / (double)in->file_bytes;
}

span stream_head(const byte_stream *in)
{
    return span_between(in->buffer + in->at, in->buffer + in->end);
}

byte_stream stream_preview(const byte_stream *in)
{
    return (byte_stream){.buffer = in->buffer, .at = in->at, .end = in->end, .is_drained = true};
}

span stream_peek(byte_stream *in, size_t count)
{
    while (in->end - in->at < count)
        if (!fill(in)) count = in->end - in->at;
    return (span){in->buffer + in->at, count};
}

span stream_bytes(byte_stream *in, size_t count)
{
    const span bytes = stream_peek(in, count);
    in->at += bytes.length;
    return bytes;
}

void stream_skip(byte_stream *in, uint64_t count)
{
    const size_t held = in->end - in->at;
    in->at += count < held ? count : held;
    if (count <= held || in->is_drained) return;
    if (count - held > INT64_MAX || gzseek(in->file, (z_off_t)(count - held), SEEK_CUR) < 0)
        stop(in, "cannot seek to this rank's slice");
}

/* Reads on until a byte follows the line's end, which tells a CR from a CRLF, or until the line is
 * known to be too long. */
static size_t line_length(byte_stream *in)
{
    for (size_t length = 0;;) {
        length += strcspn(in->buffer + in->at + length, "\r\n");
        size_t left = in->end - in->at - length;
        if (left > 0 && in->buffer[in->at + length] == '\0')
            length++;
        else if (left > 1 || length > LONGEST_LINE || !fill(in))
            return length;
    }
}

static bool take_line(byte_stream *in, size_t length, span *line)
{
    if (in->at == in->end) return false;
    in->line += !in->line_goes_on;
    in->line_goes_on = false;
    if (length > LONGEST_LINE) {
        in->at = in->end;
        stop(in, TOO_LONG);
        return false;
    }
    *line = (span){in->buffer + in->at, length};
    in->line_start = in->at;
    in->at += length;
    in->line_is_ended = in->at < in->end;
    if (in->buffer[in->at] == '\r') in->at++;
    if (in->buffer[in->at] == '\n') in->at++;
    return true;
}

bool stream_line(byte_stream *in, span *line)
{
    return take_line(in, line_length(in), line);
}

bool stream_words(byte_stream *in, span *words)
{
    const size_t length = line_length(in);
    size_t part = length > LONGEST_LINE ? LONGEST_LINE : 0;
    while (part && !is_one_of(in->buffer[in->at + part], " \t")) part--;
    if (!take_line(in, part ? part : length, words)) return false;
    in->line_goes_on = part > 0;
    return true;
}

void stream_put_back(byte_stream *in)
{
    in->at = in->line_start;
    in->line--;
}

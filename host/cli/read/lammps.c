/* A header is a series of lines that start with "ITEM:", each followed by its values. The last,
 * "ITEM: ATOMS", names the columns. The LAMMPS manual describes them under "dump" and
 * "Triclinic (non-orthogonal) simulation boxes". */
#include "lammps.h"

#include "trajectory.h"
#include "words.h"

#include <ctype.h>
#include <math.h>

static const char ITEM[] = "ITEM:";

/* Also what is left of an item in a truncated file. */
static bool starts_frame(span line)
{
    size_t length = line.length < strlen(ITEM) ? line.length : strlen(ITEM);
    return strncasecmp(line.text, ITEM, length) == 0;
}

/* If `rest` starts with these words, cuts them from it. */
static bool take_words(span *rest, const char *words)
{
    span ahead = *rest;
    span wanted = span_of(words);
    while (wanted.length)
        if (!span_equals(word_next(&ahead), word_next(&wanted))) return false;
    *rest = ahead;
    return true;
}

static bool next_line(byte_stream *in, const char *what, span *line, failure *why)
{
    return (words_next_line(in, line) && in->line_is_ended) ||
           FAIL(why, "truncated: the file ends before the end of %s", what);
}

static bool read_timestep(byte_stream *in, frame_header *header, failure *why)
{
    span line;
    if (*header->label) return FAIL(why, "truncated: it has no ITEM: ATOMS");
    return next_line(in, "the timestep", &line, why) &&
           (header_set_label(header, word_next(&(span){line.text, line.length})) ||
            FAIL(why, "'%.*s' is not a timestep", EXCERPT(line)));
}

static bool read_count(byte_stream *in, frame_header *header, failure *why)
{
    span line;
    return next_line(in, "the number of atoms", &line, why) &&
           (word_to_count(word_next(&(span){line.text, line.length}), &header->count) ||
            FAIL(why, "'%.*s' is not a number of atoms", EXCERPT(line)));
}

static bool read_flags(span rest, world_box *box, failure *why)
{
    span flags[3];
    size_t count = words_split(rest, flags, 3);
    bool ok = count == 0 || count == 3;
    box->lacks_flags = count == 0;
    for (size_t axis = 0; ok && axis < count; axis++) {
        box->is_periodic[axis] = span_among(flags[axis], "pp p");
        ok = box->is_periodic[axis] || span_among(flags[axis], "ff fs fm sf ss sm mf ms mm f s m");
    }
    return ok || FAIL(why, "'%.*s' is not three boundary flags such as pp pp ff",
                      EXCERPT(span_trim(rest, " \t")));
}

static bool read_box_line(byte_stream *in, size_t width, double *values, failure *why)
{
    span line;
    span words[4];
    if (!next_line(in, "the box's bounds", &line, why)) return false;
    if (words_split(line, words, COUNT_OF(words)) != width)
        return FAIL(why, "expected %zu numbers of the box but found '%.*s'", width, EXCERPT(line));
    for (size_t k = 0; k < width; k++) {
        if (!word_to_number(words[k], &values[k], why)) return false;
        if (!isfinite(values[k])) return FAIL(why, "the box is not finite");
    }
    return true;
}

/* Each line is a low bound, a high bound and a tilt: xy, then xz, then yz. The bounds are those of
 * the upright box around the tilted one. */
static bool box_from_bounds(double lines[3][4], world_box *box, failure *why)
{
    box->edges[1][0] = lines[0][2];
    box->edges[2][0] = lines[1][2];
    box->edges[2][1] = lines[2][2];
    for (size_t axis = 0; axis < 3; axis++) {
        double below = 0;
        double above = 0;
        for (size_t edge = axis + 1; edge < 3; edge++) {
            below += fmin(0, box->edges[edge][axis]);
            above += fmax(0, box->edges[edge][axis]);
        }
        box->origin[axis] = lines[axis][0] - below;
        box->edges[axis][axis] = (lines[axis][1] - above) - box->origin[axis];
        if (box->edges[axis][axis] < 0)
            return FAIL(why, "the box's bounds give it a negative length in %c", "xyz"[axis]);
    }
    return true;
}

static bool read_box(byte_stream *in, span rest, world_box *box, failure *why)
{
    bool is_general = take_words(&rest, "abc origin");
    size_t width = is_general ? 4 : 2 + take_words(&rest, "xy xz yz");
    double lines[3][4] = {{0}};
    if (!read_flags(rest, box, why)) return false;
    for (size_t axis = 0; axis < 3; axis++)
        if (!read_box_line(in, width, lines[axis], why)) return false;
    if (!is_general) return box_from_bounds(lines, box, why);
    for (size_t k = 0; k < 3; k++) {
        memcpy(box->edges[k], lines[k], sizeof box->edges[k]);
        box->origin[k] = lines[k][3];
    }
    return true;
}

/* The ways to give a coordinate, best first. Those with a u are not wrapped into the box. */
enum { PLAIN, UNWRAPPED, SCALED, SCALED_UNWRAPPED, FORMS };
static const char *const COORDINATES[FORMS] = {"x y z", "xu yu zu", "xs ys zs", "xsu ysu zsu"};

static size_t form_of(span name)
{
    size_t form = 0;
    while (form < FORMS && !span_among(name, COORDINATES[form])) form++;
    return form;
}

static size_t axis_of(span coordinate)
{
    return (size_t)((coordinate.text[0] | ' ') - 'x');
}

/* Renames the best column for each axis to x, y or z, and hides those that are not used. */
static bool name_columns(span rest, frame_header *header, failure *why)
{
    size_t best[3] = {FORMS, FORMS, FORMS};
    header->width = words_split(rest, header->names, MAX_COLUMNS);
    span *end = header->names + (header->width < MAX_COLUMNS ? header->width : MAX_COLUMNS);
    for (const span *name = header->names; name < end; name++) {
        size_t form = form_of(*name);
        if (form < FORMS && form < best[axis_of(*name)]) best[axis_of(*name)] = form;
    }
    for (span *name = header->names; name < end; name++) {
        size_t form = form_of(*name);
        bool is_scaled = form == SCALED || form == SCALED_UNWRAPPED;
        if (is_scaled && !box_is_given(&header->box))
            return FAIL(why, "'%.*s' is scaled, but there is no ITEM: BOX BOUNDS", EXCERPT(*name));
        header->is_scaled[name - header->names] = is_scaled;
        if (form < FORMS && form == best[axis_of(*name)])
            name->length = 1;
        else if (!span_among(*name, "id radius diameter"))
            *name = span_of("-");
    }
    bool is_mixed = best[0] != best[1] || (best[2] != FORMS && best[2] != best[0]);
    return !is_mixed || !box_is_tilted(&header->box) ||
           FAIL(why, "in a tilted box, x, y and z must be scaled and wrapped alike");
}

/* Such as UNITS and TIME. A name of several words could be a misspelt item that matters. */
static bool skip_item(byte_stream *in, span name, failure *why)
{
    name = span_trim(name, " \t");
    for (size_t i = 0; i < name.length; i++)
        if (!isalpha((unsigned char)name.text[i]))
            return FAIL(why, "'%.*s' is not an item of a dump of atoms", EXCERPT(name));
    for (span line; words_next_line(in, &line);)
        if (starts_frame(line)) {
            stream_put_back(in);
            break;
        }
    return true;
}

static bool read_header(byte_stream *in, frame_header *header, failure *why)
{
    bool has_count = false;
    for (bool ok = true; ok;) {
        span line;
        if (!next_line(in, "the header, which is ITEM: ATOMS", &line, why)) return false;
        if (line.length < strlen(ITEM) || !starts_frame(line))
            return FAIL(why, "expected an ITEM: but found '%.*s'", EXCERPT(line));
        span rest = span_after(line, strlen(ITEM));
        if (take_words(&rest, "ATOMS"))
            return has_count ? name_columns(rest, header, why)
                             : FAIL(why, "it has no ITEM: NUMBER OF ATOMS");
        if (take_words(&rest, "TIMESTEP"))
            ok = read_timestep(in, header, why);
        else if (take_words(&rest, "NUMBER OF ATOMS"))
            ok = has_count = read_count(in, header, why);
        else if (take_words(&rest, "BOX BOUNDS"))
            ok = read_box(in, rest, &header->box, why);
        else
            ok = skip_item(in, rest, why);
    }
    return false;
}

static const trajectory_format FORMAT = {starts_frame, read_header, NULL};

bool lammps_recognise(byte_stream preview)
{
    span line;
    if (!trajectory_seek(&FORMAT, &preview, &line) || line.length < strlen(ITEM) ||
        !starts_frame(line))
        return false;
    span rest = span_after(line, strlen(ITEM));
    return span_among(word_next(&rest), "TIMESTEP TIME UNITS NUMBER");
}

source *lammps_open(byte_stream *in, const read_options *options, failure *why)
{
    return trajectory_open(&FORMAT, in, options, why);
}

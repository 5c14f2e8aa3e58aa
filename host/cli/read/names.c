#include "names.h"

#include "failure.h"

#include <ctype.h>

static const char UNITS[] = "m mm cm dm km um µm μm nm pm Å angstrom angstroms bohr au pc kpc px "
                            "pixel pixels in inch inches ft feet metre metres meter meters "
                            "micron microns s ms us ns ps fs sec seconds";

/* In lower case and without punctuation, best first. '*' stands for an axis's letter and '#' for
 * its number. */
static const struct {
    column_role role;
    const char *spellings;
} NAMES[] = {
    {ROLE_X, "* pos* position* points# *pos *position pos# position# coord* *coord coordinate* "
             "*coordinate coordinates# centre* center* *centre *center c* *0 *1 *2"},
    {ROLE_MIN_X, "*min min* *lo lo* lower*"},
    {ROLE_MAX_X, "*max max* *hi hi* upper*"},
    {ROLE_RADIUS, "radius r radii rad particleradius"},
    {ROLE_DIAMETER, "diameter d diam particlediameter"},
    {ROLE_ID, "id particleid particleidentifier atomid"},
    {ROLE_FRAME, "frame fr frameid step timestep t time"},
};

span unit_without_brackets(span text)
{
    return span_trim(text, "[]() \t");
}

bool is_unit(span text)
{
    bool bracketed = text.length > 2 && is_one_of(text.text[0], "[(");
    return (bracketed && !isdigit((unsigned char)text.text[1])) || span_among(text, UNITS);
}

/* Cuts the unit from "x [m]", "x (m)", "x/m" and "x_mm", but not the axis from "pos[0]". */
static span take_unit(span *name)
{
    for (size_t i = 1; i < name->length; i++) {
        span rest = span_after(*name, i + 1);
        span unit = unit_without_brackets(rest);
        bool bracketed = is_one_of(name->text[i], "[(");
        bool is_axis = span_among(unit, "0 1 2 x y z");
        bool suffix = is_one_of(name->text[i], "/_ ") && span_among(unit, UNITS);
        if ((bracketed && !is_axis) || suffix) {
            name->length = i;
            return unit;
        }
    }
    return span_of("");
}

static bool spells(span spelling, size_t axis, span name)
{
    size_t matched = 0;
    for (size_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.text[i];
        if (is_one_of((char)c, " \t_-.:'\"#[]()")) continue;
        if (matched == spelling.length) return false;
        char wanted = spelling.text[matched++];
        if (wanted == '*') wanted = "xyz"[axis];
        if (wanted == '#') wanted = "012"[axis];
        if (tolower(c) != wanted) return false;
    }
    return matched == spelling.length;
}

column_name name_parse(span text)
{
    enum { LONGEST_NAME = 80 };
    if (text.length > LONGEST_NAME) return (column_name){ROLE_NONE, 0, span_of("")};
    span unit = take_unit(&text);
    for (size_t k = 0; k < COUNT_OF(NAMES); k++) {
        size_t axes = NAMES[k].role < ROLE_RADIUS ? 3 : 1;
        const char *at = NAMES[k].spellings;
        for (size_t rank = 0; *at; rank++) {
            span spelling = {at, strcspn(at, " ")};
            for (size_t axis = 0; axis < axes; axis++)
                if (spells(spelling, axis, text))
                    return (column_name){(column_role)(NAMES[k].role + axis), rank, unit};
            at += spelling.length + (at[spelling.length] == ' ');
        }
    }
    return (column_name){ROLE_NONE, 0, unit};
}

bool names_have_axes(const span *names, size_t count)
{
    bool seen[3] = {false};
    for (size_t i = 0; i < count; i++) {
        column_role role = name_parse(names[i]).role;
        if (role < ROLE_RADIUS) seen[role % 3] = true;
    }
    return seen[0] && seen[1];
}

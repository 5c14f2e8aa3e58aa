#include "names.h"

#include "failure.h"

#include <ctype.h>

static const char UNITS[] = "m mm cm dm km um µm μm nm pm Å angstrom angstroms bohr au pc kpc px "
                            "pixel pixels in inch inches ft feet metre metres meter meters "
                            "micron microns s ms us ns ps fs sec seconds";

/* In lower case and without punctuation, best first. '*' stands for an axis's letter and '#' for
 * its number. */
typedef struct role_names {
    column_role role;
    const char *spellings;
} role_names;

static const role_names NAMES[] = {
    {ROLE_X, "* pos* position* points# *pos *position pos# position# coord* *coord coordinate* "
             "*coordinate coordinates# centre* center* *centre *center c* *0 *1 *2"},
    {ROLE_MIN_X, "*min min* *lo lo* lower*"},
    {ROLE_MAX_X, "*max max* *hi hi* upper*"},
    {ROLE_RADIUS, "radius r radii rad particleradius"},
    {ROLE_DIAMETER, "diameter d diam particlediameter"},
    {ROLE_ID,
     "id particleid particleidentifier atomid trackid trackingid trackerid trackletid "
     "trajectoryid trajid tracknumber trackno persid personid pedid pedestrianid agentid "
     "walkerid vehicleid vehid objectid objid targetid entityid bodyid individualid animalid "
     "idp pid uid ids track trajectory particle person pers pedestrian ped agent individual"},
    {ROLE_FRAME,
     "frame fr frameid step timestep t time framenumber framenum frameno framenr frameindex "
     "frameidx"},
};

/* For rays these come first, so that t is not the frame. */
static const role_names RAY_NAMES[] = {
    {ROLE_X, "o* origin* *origin origin# orig* org* rayorigin* start*"},
    {ROLE_DIRECTION_X,
     "d* dir* direction* *dir *direction dir# direction# raydir* raydirection* v*"},
    {ROLE_GREATEST_T, "tmax maxt greatestt tfar far limit maxdistance maxdist maxlength length "
                      "range distance t"},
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

static column_name look_up(span text, const role_names *known, size_t count)
{
    span unit = take_unit(&text);
    for (size_t k = 0; k < count; k++) {
        size_t axes = known[k].role < ROLE_RADIUS ? 3 : 1;
        const char *at = known[k].spellings;
        for (size_t rank = 0; *at; rank++) {
            span spelling = {at, strcspn(at, " ")};
            for (size_t axis = 0; axis < axes; axis++)
                if (spells(spelling, axis, text))
                    return (column_name){(column_role)(known[k].role + axis), rank, unit};
            at += spelling.length + (at[spelling.length] == ' ');
        }
    }
    return (column_name){ROLE_NONE, 0, unit};
}

/* Such as m00, M11, vp_15 or m[3][2], whose digits are its rank. */
static column_name parse_element(span text)
{
    column_name name = {span_among(text, "m") ? ROLE_ELEMENT : ROLE_NONE, 0, span_of("")};
    for (size_t i = 1; i < text.length && isalpha((unsigned char)text.text[0]); i++) {
        if (!isdigit((unsigned char)text.text[i])) continue;
        name.role = ROLE_ELEMENT;
        name.rank = 10 * name.rank + (size_t)(text.text[i] - '0');
    }
    return name;
}

column_name name_parse(span text, row_kind rows)
{
    enum { LONGEST_NAME = 80 };
    column_name name = {ROLE_NONE, 0, span_of("")};
    if (text.length > LONGEST_NAME) return name;
    if (rows == ROWS_OF_MATRICES) name = parse_element(text);
    if (rows == ROWS_OF_RAYS) name = look_up(text, RAY_NAMES, COUNT_OF(RAY_NAMES));
    return name.role == ROLE_NONE ? look_up(text, NAMES, COUNT_OF(NAMES)) : name;
}

bool names_are_usable(const span *names, size_t count, row_kind rows)
{
    bool seen[3] = {false};
    size_t elements = 0;
    for (size_t i = 0; i < count; i++) {
        column_role role = name_parse(names[i], rows).role;
        if (role < ROLE_RADIUS) seen[role % 3] = true;
        elements += role == ROLE_ELEMENT;
    }
    return rows == ROWS_OF_MATRICES ? elements >= 4 : seen[0] && seen[1];
}

#include "columns.h"

#include "names.h"

#define ASK_FOR_COLUMNS "name the columns with --columns, such as --columns id,x,y,-,r"

typedef struct role_holder {
    size_t column;
    size_t rival; /* Another column with as good a claim. */
    column_name name;
} role_holder;

/* Boxes may name their corners x y z x y z, or x1 y1 x2 y2: the first of each is the min. */
static column_role corner_role(const role_holder *roles, column_role axis)
{
    bool min_taken = roles[ROLE_MIN_X + axis].column != NO_COLUMN;
    return (column_role)((min_taken ? ROLE_MAX_X : ROLE_MIN_X) + axis);
}

static bool has_column(const column_header *header, const char *name)
{
    for (size_t column = 0; column < header->width; column++)
        if (span_among(header->names[column], name)) return true;
    return false;
}

static void assign_roles(const column_header *header, bool boxes, role_holder *roles)
{
    enum { WORST_RANK = 1000 };
    for (size_t role = 0; role < ROLE_NONE; role++)
        roles[role] = (role_holder){NO_COLUMN, NO_COLUMN, {.rank = SIZE_MAX}};
    bool r_is_red = has_column(header, "g") && has_column(header, "b");
    for (size_t column = 0; column < header->width; column++) {
        if (r_is_red && span_among(header->names[column], "r")) continue;
        column_name name = name_parse(header->names[column]);
        if (name.role == ROLE_NONE) continue;
        if (header->units && !name.unit.length)
            name.unit = unit_without_brackets(header->units[column]);
        if (boxes && name.role <= ROLE_Z) {
            name.role = corner_role(roles, name.role);
            name.rank = WORST_RANK;
        }
        role_holder *holder = &roles[name.role];
        if (name.rank == holder->name.rank) holder->rival = column;
        if (name.rank < holder->name.rank) *holder = (role_holder){column, NO_COLUMN, name};
    }
}

static bool check_unrivalled(const role_holder *holder, const span *names, failure *why)
{
    return holder->rival == NO_COLUMN ||
           FAIL(why, "columns %zu and %zu both mean '%.*s': " ASK_FOR_COLUMNS, holder->column + 1,
                holder->rival + 1, EXCERPT(names[holder->column]));
}

static bool check_same_unit(const role_holder *a, const role_holder *b, failure *why)
{
    span first = a->name.unit;
    span second = b->name.unit;
    return !first.length || !second.length || span_equals(first, second) ||
           FAIL(why,
                "column %zu is in '%.*s' but column %zu is in '%.*s': convert one, or take the "
                "numbers as they are with --columns",
                a->column + 1, EXCERPT(first), b->column + 1, EXCERPT(second));
}

/* Sets the map's dims, size and count, and lists the roles of its values. */
static void plan_values(const role_holder *roles, const read_options *options, column_map *map,
                        size_t *wanted)
{
    size_t first = options->boxes ? ROLE_MIN_X : ROLE_X;
    bool has_z = roles[first + 2].column != NO_COLUMN ||
                 (options->boxes && roles[ROLE_MAX_Z].column != NO_COLUMN);
    *map = (column_map){.dims = has_z ? 3 : 2};
    if (options->dims) map->dims = options->dims;
    for (size_t axis = 0; axis < map->dims; axis++) wanted[map->count++] = first + axis;
    if (options->boxes) {
        map->size = SIZE_MAX_CORNER;
        for (size_t axis = 0; axis < map->dims; axis++) wanted[map->count++] = ROLE_MAX_X + axis;
    } else if (!options->has_radius) {
        bool halve =
            roles[ROLE_RADIUS].column == NO_COLUMN && roles[ROLE_DIAMETER].column != NO_COLUMN;
        map->size = halve ? SIZE_DIAMETER : SIZE_RADIUS;
        wanted[map->count++] = halve ? ROLE_DIAMETER : ROLE_RADIUS;
    }
}

static bool fail_missing(const role_holder *roles, size_t role, failure *why)
{
    static const char *const TITLES[] = {"x",    "y",    "z",    "xmin", "ymin",
                                         "zmin", "xmax", "ymax", "zmax"};
    if (role >= ROLE_RADIUS)
        return FAIL(why, "no column is a radius or a diameter: give --radius or --cutoff, "
                         "or " ASK_FOR_COLUMNS);
    if (role == ROLE_X && roles[ROLE_MIN_X].column != NO_COLUMN)
        return FAIL(why, "the columns are the corners of boxes: give --boxes");
    return FAIL(why, "no column is named %s: " ASK_FOR_COLUMNS, TITLES[role]);
}

static bool by_names(const column_header *header, const read_options *options, column_map *map,
                     failure *why)
{
    role_holder roles[ROLE_NONE];
    size_t wanted[MAX_VALUES] = {0};
    assign_roles(header, options->boxes, roles);
    plan_values(roles, options, map, wanted);
    for (size_t k = 0; k < map->count; k++) {
        const role_holder *holder = &roles[wanted[k]];
        if (holder->column == NO_COLUMN) return fail_missing(roles, wanted[k], why);
        if (!check_unrivalled(holder, header->names, why)) return false;
        if (!check_same_unit(&roles[wanted[0]], holder, why)) return false;
        map->values[k] = holder->column;
    }
    map->id = roles[ROLE_ID].column;
    map->frame = roles[ROLE_FRAME].column;
    return check_unrivalled(&roles[ROLE_ID], header->names, why) &&
           check_unrivalled(&roles[ROLE_FRAME], header->names, why);
}

static bool by_list(const char *list, const column_header *header, const read_options *options,
                    column_map *map, failure *why)
{
    span names[MAX_COLUMNS];
    size_t count = 0;
    for (; count < header->indent; count++) names[count] = span_of("-");
    for (const char *at = list; at; count++) {
        const char *end = strchrnul(at, ',');
        span name = span_trim(span_between(at, end), " ");
        if (!span_among(name, "-") && name_parse(name).role == ROLE_NONE)
            return FAIL(why, "--columns: '%.*s' is not one of x y z r d id frame, or - to skip",
                        EXCERPT(name));
        if (count < MAX_COLUMNS) names[count] = name;
        at = *end ? end + 1 : NULL;
    }
    if (count != header->width)
        return FAIL(why, "--columns names %zu columns but the file has %zu: write - to skip one",
                    count - header->indent, header->width - header->indent);
    return by_names(&(column_header){.width = count, .names = names}, options, map, why);
}

/* What unnamed columns mean, or NULL where that would be a guess. */
static const char *list_for_width(size_t width, const read_options *options)
{
    bool flat = options->dims == 2;
    if (options->boxes && width == 4) return "x,y,x,y";
    if (options->boxes) return width == 6 ? "x,y,z,x,y,z" : NULL;
    if (options->has_radius && width == 2) return "x,y";
    if (options->has_radius) return width == 3 && !flat ? "x,y,z" : NULL;
    if (flat) return width == 3 ? "x,y,r" : NULL;
    return width == 4 ? "x,y,z,r" : NULL;
}

static const char *widths_expected(const read_options *options)
{
    bool flat = options->dims == 2;
    if (options->boxes) return "boxes have 4 or 6";
    if (options->has_radius) return flat ? "2D centres have 2" : "centres have 2 or 3";
    if (flat) return "circles have 3 (x y r), or 2 with --radius";
    return "spheres have 4 (x y z r), or 3 with --radius or --dims 2";
}

size_t columns_listed(const char *list)
{
    size_t count = 1;
    for (; *list; list++) count += *list == ',';
    return count;
}

bool columns_choose(const column_header *header, const read_options *options, column_map *map,
                    failure *why)
{
    if (options->columns) return by_list(options->columns, header, options, map, why);
    if (header->names) return by_names(header, options, map, why);
    size_t width = header->width - header->indent;
    const char *list = list_for_width(width, options);
    if (list) return by_list(list, header, options, map, why);
    return FAIL(why, "there are %zu unnamed columns, but %s: " ASK_FOR_COLUMNS, width,
                widths_expected(options));
}

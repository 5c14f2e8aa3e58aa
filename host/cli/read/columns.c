#include "columns.h"

/* How messages teach --columns, for each kind of row. */
static const struct {
    const char *names, *example;
} LESSONS[] = {
    [ROWS_OF_SHAPES] = {"x y z r d id frame", "id,x,y,-,r"},
    [ROWS_OF_RAYS] = {"x y z dx dy dz tmax id frame", "id,x,y,dx,dy,-,tmax"},
    [ROWS_OF_MATRICES] = {"m id frame", "-,m,m,m,m"},
};

#define ASK_FOR_COLUMNS "name the columns with %s, such as %s %s"
#define LESSON(options)                                                                            \
    columns_option(options), columns_option(options), LESSONS[(options)->rows].example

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

static void assign_roles(const column_header *header, const read_options *options,
                         role_holder *roles)
{
    enum { WORST_RANK = 1000 };
    for (size_t role = 0; role < ROLE_NONE; role++)
        roles[role] = (role_holder){NO_COLUMN, NO_COLUMN, {.rank = SIZE_MAX}};
    bool r_is_red = has_column(header, "g") && has_column(header, "b");
    for (size_t column = 0; column < header->width; column++) {
        if (r_is_red && span_among(header->names[column], "r")) continue;
        column_name name = name_parse(header->names[column], options->rows);
        if (name.role == ROLE_NONE) continue;
        if (header->units && !name.unit.length)
            name.unit = unit_without_brackets(header->units[column]);
        if (options->boxes && name.role <= ROLE_Z) {
            name.role = corner_role(roles, name.role);
            name.rank = WORST_RANK;
        }
        role_holder *holder = &roles[name.role];
        if (name.rank == holder->name.rank) holder->rival = column;
        if (name.rank < holder->name.rank) *holder = (role_holder){column, NO_COLUMN, name};
    }
}

static bool check_unrivalled(const role_holder *holder, const span *names,
                             const read_options *options, failure *why)
{
    return holder->rival == NO_COLUMN ||
           FAIL(why, "columns %zu and %zu both mean '%.*s': " ASK_FOR_COLUMNS, holder->column + 1,
                holder->rival + 1, EXCERPT(names[holder->column]), LESSON(options));
}

static bool check_same_unit(const role_holder *a, const role_holder *b, const read_options *options,
                            failure *why)
{
    span first = a->name.unit;
    span second = b->name.unit;
    return !first.length || !second.length || span_equals(first, second) ||
           FAIL(why,
                "column %zu is in '%.*s' but column %zu is in '%.*s': convert one, or take the "
                "numbers as they are with %s",
                a->column + 1, EXCERPT(first), b->column + 1, EXCERPT(second),
                columns_option(options));
}

/* Sets the map's dims, size and count, and lists the roles of its values. */
static void plan_values(const role_holder *roles, const read_options *options, column_map *map,
                        size_t *wanted)
{
    size_t first = options->boxes ? ROLE_MIN_X : ROLE_X;
    bool has_z = roles[first + 2].column != NO_COLUMN ||
                 (options->boxes && roles[ROLE_MAX_Z].column != NO_COLUMN) ||
                 roles[ROLE_DIRECTION_Z].column != NO_COLUMN;
    *map = (column_map){.dims = has_z ? 3 : 2};
    if (options->dims) map->dims = options->dims;
    for (size_t axis = 0; axis < map->dims; axis++) wanted[map->count++] = first + axis;
    if (options->rows == ROWS_OF_RAYS) {
        for (size_t axis = 0; axis < map->dims; axis++)
            wanted[map->count++] = ROLE_DIRECTION_X + axis;
        if (roles[ROLE_GREATEST_T].column != NO_COLUMN) wanted[map->count++] = ROLE_GREATEST_T;
    } else if (options->boxes) {
        map->size = SIZE_MAX_CORNER;
        for (size_t axis = 0; axis < map->dims; axis++) wanted[map->count++] = ROLE_MAX_X + axis;
    } else if (!options->has_radius) {
        bool halve =
            roles[ROLE_RADIUS].column == NO_COLUMN && roles[ROLE_DIAMETER].column != NO_COLUMN;
        map->size = halve ? SIZE_DIAMETER : SIZE_RADIUS;
        wanted[map->count++] = halve ? ROLE_DIAMETER : ROLE_RADIUS;
    }
}

static bool fail_missing(const role_holder *roles, size_t role, const read_options *options,
                         failure *why)
{
    static const char *const TITLES[] = {"x",    "y",    "z",    "xmin", "ymin", "zmin",
                                         "xmax", "ymax", "zmax", "dx",   "dy",   "dz"};
    if (role >= ROLE_RADIUS)
        return FAIL(why, "no column is a radius or a diameter: give %s, or " ASK_FOR_COLUMNS,
                    radius_options(options), LESSON(options));
    if (role == ROLE_X && roles[ROLE_MIN_X].column != NO_COLUMN)
        return FAIL(why, "the columns are the corners of boxes: give %s",
                    options->are_queries ? "them to --in-boxes" : "--boxes");
    return FAIL(why, "no column is named %s: " ASK_FOR_COLUMNS, TITLES[role], LESSON(options));
}

/* A greatest t under a name that is not known would silently leave the rays endless, and a
 * time that is called t would cut them short. */
static bool check_no_stray_limit(const column_header *header, const role_holder *roles,
                                 const read_options *options, failure *why)
{
    size_t last_axis =
        roles[ROLE_DIRECTION_Z].column == NO_COLUMN ? ROLE_DIRECTION_Y : ROLE_DIRECTION_Z;
    size_t next = roles[last_axis].column + 1;
    size_t limit = roles[ROLE_GREATEST_T].column;
    if (options->columns) return true;
    if (limit != NO_COLUMN) {
        return limit == next || !span_among(header->names[limit], "t") ||
               FAIL(why, "column %zu, 't', could be a time or the greatest t: call it time or tmax",
                    limit + 1);
    }
    if (next == header->width) return true;
    column_role role = name_parse(header->names[next], options->rows).role;
    return role < ROLE_RADIUS || role == ROLE_ID || role == ROLE_FRAME ||
           FAIL(why,
                "column %zu, '%.*s', could be the greatest t: call it tmax, or " ASK_FOR_COLUMNS,
                next + 1, EXCERPT(header->names[next]), LESSON(options));
}

static bool choose_values(const column_header *header, const role_holder *roles,
                          const read_options *options, column_map *map, failure *why)
{
    size_t wanted[MAX_VALUES] = {0};
    plan_values(roles, options, map, wanted);
    size_t lengths = options->rows == ROWS_OF_RAYS ? map->dims : map->count;
    for (size_t k = 0; k < map->count; k++) {
        const role_holder *holder = &roles[wanted[k]];
        if (holder->column == NO_COLUMN) return fail_missing(roles, wanted[k], options, why);
        if (!check_unrivalled(holder, header->names, options, why)) return false;
        if (k < lengths && !check_same_unit(&roles[wanted[0]], holder, options, why)) return false;
        map->values[k] = holder->column;
    }
    return options->rows != ROWS_OF_RAYS || check_no_stray_limit(header, roles, options, why);
}

/* A row is a whole matrix, or one of its four rows. Libraries number the elements in different
 * ways, so names can cast doubt on the file's order, but cannot replace it. */
static bool choose_elements(const column_header *header, const read_options *options,
                            column_map *map, failure *why)
{
    *map = (column_map){.dims = 3};
    size_t found = 0;
    for (size_t column = 0, last_rank = 0; column < header->width; column++) {
        column_name name = name_parse(header->names[column], options->rows);
        if (name.role != ROLE_ELEMENT) continue;
        if (name.rank < last_rank)
            return FAIL(why,
                        "column %zu, '%.*s', is out of order: sort the elements, or take them as "
                        "they stand, perhaps with --column-major, and " ASK_FOR_COLUMNS,
                        column + 1, EXCERPT(header->names[column]), LESSON(options));
        last_rank = name.rank;
        if (found++ < MAX_VALUES) map->values[map->count++] = column;
    }
    return found == 4 || found == 16 ||
           FAIL(why,
                "%zu columns are elements of a matrix, which has 16, or 4 on each of four "
                "rows: " ASK_FOR_COLUMNS,
                found, LESSON(options));
}

static bool by_names(const column_header *header, const read_options *options, column_map *map,
                     failure *why)
{
    role_holder roles[ROLE_NONE];
    assign_roles(header, options, roles);
    bool are_matrices = options->rows == ROWS_OF_MATRICES;
    if (are_matrices ? !choose_elements(header, options, map, why)
                     : !choose_values(header, roles, options, map, why))
        return false;
    /* An id is a row's, so a matrix of four rows has none. */
    map->id = are_matrices && map->count == 4 ? NO_COLUMN : roles[ROLE_ID].column;
    map->frame = roles[ROLE_FRAME].column;
    return check_unrivalled(&roles[ROLE_ID], header->names, options, why) &&
           check_unrivalled(&roles[ROLE_FRAME], header->names, options, why);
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
        if (!span_among(name, "-") && name_parse(name, options->rows).role == ROLE_NONE)
            return FAIL(why, "%s: '%.*s' is not one of %s, or - to skip", columns_option(options),
                        EXCERPT(name), LESSONS[options->rows].names);
        if (count < MAX_COLUMNS) names[count] = name;
        at = *end ? end + 1 : NULL;
    }
    if (count != header->width)
        return FAIL(why, "%s names %zu columns but the file has %zu: write - to skip one",
                    columns_option(options), count - header->indent,
                    header->width - header->indent);
    return by_names(&(column_header){.width = count, .names = names}, options, map, why);
}

static const char *list_for_rays(size_t width)
{
    static const char *const LISTS[] = {[4] = "x,y,dx,dy",
                                        [5] = "x,y,dx,dy,tmax",
                                        [6] = "x,y,z,dx,dy,dz",
                                        [7] = "x,y,z,dx,dy,dz,tmax"};
    return width < COUNT_OF(LISTS) ? LISTS[width] : NULL;
}

static const char *list_for_matrices(size_t width)
{
    if (width == 4) return "m,m,m,m";
    return width == 16 ? "m,m,m,m,m,m,m,m,m,m,m,m,m,m,m,m" : NULL;
}

/* What unnamed columns mean, or NULL where that would be a guess. */
static const char *list_for_width(size_t width, const read_options *options)
{
    bool flat = options->dims == 2;
    if (options->rows == ROWS_OF_RAYS) return list_for_rays(width);
    if (options->rows == ROWS_OF_MATRICES) return list_for_matrices(width);
    if (options->boxes && width == 4) return "x,y,x,y";
    if (options->boxes) return width == 6 ? "x,y,z,x,y,z" : NULL;
    if (options->has_radius && width == 2) return "x,y";
    if (options->has_radius) return width == 3 && !flat ? "x,y,z" : NULL;
    /* Queries must have the dimensions of the entities, which catches a wrong guess. */
    if (options->are_queries && !options->dims && width == 3) return "x,y,r";
    if (flat) return width == 3 ? "x,y,r" : NULL;
    return width == 4 ? "x,y,z,r" : NULL;
}

static const char *widths_expected(const read_options *options)
{
    bool flat = options->dims == 2;
    if (options->rows == ROWS_OF_RAYS)
        return "rays have 7 (origin, direction, greatest t) or 6, and in 2D 5 or 4";
    if (options->rows == ROWS_OF_MATRICES) return "matrices have 16, or 4 on each of four rows";
    if (options->boxes) return "boxes have 4 or 6";
    if (options->has_radius) return flat ? "2D centres have 2" : "centres have 2 or 3";
    if (options->are_queries)
        return flat ? "circles have 3 (x y r), or 2 with --within"
                    : "spheres have 4 (x y z r), or 3 with --within";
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
    if (!list)
        return FAIL(why, "there are %zu unnamed columns, but %s: " ASK_FOR_COLUMNS, width,
                    widths_expected(options), LESSON(options));
    if (!by_list(list, header, options, map, why)) return false;
    map->assumed = list;
    return true;
}

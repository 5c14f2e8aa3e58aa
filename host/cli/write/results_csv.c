#include "results_csv.h"

#include "csv_text.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

/* NULL if memory runs out. */
static json_t *flattened(json_t *result)
{
    json_t *flat = json_object();
    const char *field;
    const char *inner_field;
    json_t *value;
    json_t *inner_value;
    json_object_foreach (result, field, value) {
        if (!json_is_object(value) && !json_is_array(value)) json_object_set(flat, field, value);
        json_object_foreach (value, inner_field, inner_value) {
            json_t *name = json_sprintf("%s.%s", field, inner_field);
            json_object_set(flat, json_string_value(name), inner_value);
            json_decref(name);
        }
    }
    return flat;
}

static bool write_text(output *file, const char *text, failure *why)
{
    char *cell = malloc(CSV_TEXT_ROOM(strlen(text)));
    if (!cell) return FAIL_NO_MEMORY(why);
    bool ok = output_write(file, cell, (size_t)(csv_put_text(cell, text) - cell), why);
    free(cell);
    return ok;
}

static bool write_value(output *file, const json_t *value, failure *why)
{
    if (json_is_string(value)) return write_text(file, json_string_value(value), why);
    char cell[32] = "";
    if (json_is_number(value) || json_is_boolean(value))
        json_dumpb(value, cell, sizeof cell - 1, JSON_ENCODE_ANY | JSON_DIGITS);
    return output_write(file, cell, strlen(cell), why);
}

/* The header, if `row` is NULL. */
static bool write_row(output *file, json_t *columns, const json_t *row, failure *why)
{
    const char *separator = "";
    const char *column;
    const json_t *first_value;
    json_object_foreach (columns, column, first_value) {
        if (!output_write(file, separator, strlen(separator), why) ||
            !(row ? write_value(file, json_object_get(row, column), why)
                  : write_text(file, column, why)))
            return false;
        separator = ",";
    }
    return output_write(file, "\n", 1, why);
}

/* Joined runs may differ in their fields. NULL if memory runs out. */
static json_t *all_columns(const json_t *results)
{
    json_t *columns = json_object();
    for (size_t index = 0; index < json_array_size(results); index++)
        columns = json_merged(columns, flattened(json_array_get(results, index)));
    return columns;
}

bool results_csv_write(output *file, const json_t *results, failure *why)
{
    json_t *columns = all_columns(results);
    bool ok = columns ? write_row(file, columns, NULL, why) : FAIL_NO_MEMORY(why);
    for (size_t index = 0; ok && index < json_array_size(results); index++) {
        json_t *row = flattened(json_array_get(results, index));
        ok = row ? write_row(file, columns, row, why) : FAIL_NO_MEMORY(why);
        json_decref(row);
    }
    json_decref(columns);
    return ok;
}

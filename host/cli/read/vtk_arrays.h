/* The words and arrays of a legacy VTK file. An array is text, or big-endian binary that starts on
 * the line after its heading. */
#ifndef NEARPAIRS_VTK_ARRAYS_H
#define NEARPAIRS_VTK_ARRAYS_H

#include "binary.h"
#include "stream.h"

/* How a file begins. It is the one comment that counts as a word. */
#define VTK_MARK "# vtk DataFile"

typedef struct vtk_cursor {
    byte_stream *in;
    bool is_binary;
    span rest;           /* Of the latest line. */
    uint64_t components; /* Of the latest array, which its metadata may name. */
} vtk_cursor;

/* Only numbers can be kept. An array of an unknown type cannot even be passed over. */
typedef enum vtk_content {
    VTK_NUMBERS,
    VTK_BITS,
    VTK_STRINGS,
    VTK_VARIANTS,
    VTK_UNKNOWN
} vtk_content;

typedef struct vtk_array {
    char name[32];
    vtk_content content;
    binary_type type; /* Of numbers. */
    uint64_t tuples, components;
    double *values; /* Of an array that was kept. The caller frees them. */
} vtk_array;

/* The next word on any line, valid until the next call. Empty at the end of the file. */
span vtk_word(vtk_cursor *cursor);

/* Whether the latest word may have been cut short. */
bool vtk_word_ends_file(const vtk_cursor *cursor);

/* These read the next word of a heading. */
bool vtk_count(vtk_cursor *cursor, uint64_t *count, failure *why);
bool vtk_name(vtk_cursor *cursor, vtk_array *array, failure *why);
bool vtk_type(vtk_cursor *cursor, vtk_array *array, failure *why);

/* Reads the array's values, or passes over them. Memory follows the values that arrive. */
bool vtk_values(vtk_cursor *cursor, vtk_array *array, bool keep, failure *why);

/* Passes over what follows the word METADATA. */
void vtk_skip_metadata(vtk_cursor *cursor);

#endif

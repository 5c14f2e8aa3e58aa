/* Formats that the command does not read, and knows only in order to name them. */
#ifndef NEARPAIRS_FOREIGN_H
#define NEARPAIRS_FOREIGN_H

#include "span.h"

typedef struct foreign_format {
    const char *name;    /* With its article. */
    const char *advice;  /* How to get a file that is read. */
    const char *endings; /* Extensions and whole names of files, separated by spaces. */
    const char *pattern; /* A POSIX extended regular expression for the start of a text, or NULL. */
    span magic;          /* The bytes at `magic_offset`; it may be empty. */
    size_t magic_offset;
} foreign_format;

/* `head` is the start of a file. NULL if it looks like none of them. */
const foreign_format *foreign_by_content(span head);

/* Likewise by the file's name, less any .gz. */
const foreign_format *foreign_by_name(const char *path);

#endif

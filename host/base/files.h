/* The operating system's files, as far as a cache needs them. Paths are UTF-8. */
#ifndef NPR_FILES_H
#define NPR_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_PATH_BYTES 4096

/* Copies an environment variable. False if it is unset, empty or too long. */
bool npr_path_in_variable(const char *name, char path[MAX_PATH_BYTES]);

/* Where the user's programs keep their caches. False if there is no such place. */
bool npr_user_cache_folder(char path[MAX_PATH_BYTES]);

/* Makes the folder and those above it, for the user alone. True if it can then be written to. */
bool npr_make_folder(const char *path);

/* Opens a file for reading, and gives its length. NULL for anything but a regular file. */
FILE *npr_open_regular_file(const char *path, uint64_t *bytes);

/* Writes a file under another name and then renames it, so that no reader sees a part of it. A
 * failure leaves all as it was. */
void npr_replace_file(const char *path, const void *head, size_t head_bytes, const void *body,
                      size_t body_bytes);

#endif

/* Temporary folders, and the files in them. */
#ifndef TESTS_FOLDERS_H
#define TESTS_FOLDERS_H

#include <stddef.h>

typedef struct path {
    char text[1024];
} path;

path new_folder(void);

/* With all that is in it. */
void remove_folder(const path *folder);

path path_in(const path *folder, const char *name);

/* Lists up to `room` of a folder's entries, in the order of their names, and counts them all. */
size_t list_folder(const path *folder, path *entries, size_t room);

#endif

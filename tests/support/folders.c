#define _XOPEN_SOURCE 700

#include "folders.h"

#include <check.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

path path_in(const path *folder, const char *name)
{
    path joined;
    const int length = snprintf(joined.text, sizeof joined.text, "%s/%s", folder->text, name);
    ck_assert_uint_lt(length, sizeof joined.text);
    return joined;
}

path new_folder(void)
{
    const char *above = getenv("TMPDIR");
    path folder;
    snprintf(folder.text, sizeof folder.text, "%s/nearpairs-XXXXXX", above ? above : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder.text));
    return folder;
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(name);
}

void remove_folder(const path *folder)
{
    ck_assert_int_eq(nftw(folder->text, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

size_t list_folder(const path *folder, path *entries, size_t room)
{
    const path pattern = path_in(folder, "*");
    glob_t found;
    if (glob(pattern.text, 0, NULL, &found) != 0) return 0;
    const size_t count = found.gl_pathc;
    for (size_t k = 0; k < count && k < room; k++)
        snprintf(entries[k].text, sizeof entries[k].text, "%s", found.gl_pathv[k]);
    globfree(&found);
    return count;
}

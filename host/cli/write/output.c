#include "output.h"

#include "progress.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static, so that a signal handler can remove the drafts. A free one is empty. */
static char draft_paths[2][PATH_MAX];

static void remove_drafts_and_die(int signal_number)
{
    unlink(draft_paths[0]);
    unlink(draft_paths[1]);
    raise(signal_number);
}

static void remove_drafts_on_signals(void)
{
    static const int SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGXCPU, SIGABRT, SIGSEGV, SIGBUS};
    struct sigaction action = {.sa_handler = remove_drafts_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction before;
        sigaction(SIGNALS[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) sigaction(SIGNALS[i], &action, NULL);
    }
}

static bool fail_errno(const output *self, failure *why)
{
    return FAIL(why, "cannot write %s: %s", self->name, strerror(errno));
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* `existing` is NULL for a new file. A symbolic link keeps pointing at the result. */
static bool open_draft(output *self, const struct stat *existing, failure *why)
{
    if (existing && access(self->name, W_OK) != 0) return fail_errno(self, why);
    self->target = existing ? realpath(self->name, NULL) : strdup(self->name);
    if (!self->target) return fail_errno(self, why);

    int folder_length = (int)(basename(self->target) - self->target);
    remove_drafts_on_signals();
    self->draft = draft_paths[draft_paths[0][0] != '\0'];
    snprintf(self->draft, PATH_MAX, "%.*s.nearpairs-XXXXXX", folder_length, self->target);
    int descriptor = mkstemp(self->draft);
    if (descriptor < 0) {
        self->draft[0] = '\0';
        return fail_errno(self, why);
    }
    fchmod(descriptor, existing ? existing->st_mode & 0777 : new_file_mode());
    self->stream = fdopen(descriptor, "wb");
    if (self->stream) return true;
    close(descriptor);
    return FAIL_NO_MEMORY(why);
}

static bool is_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return !S_ISCHR(file->st_mode) && fstat(STDOUT_FILENO, &standard) == 0 &&
           is_same_inode(file, &standard);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           is_same_inode(&first, &second);
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool output_open(output *self, const char *path, failure *why)
{
    *self = (output){.name = path, .is_npy = has_extension(path, ".npy")};
    if (!*path) return FAIL(why, "-o needs a file's name");
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || (exists && is_standard_output(&existing))) {
        self->name = "standard output";
        self->stream = stdout;
    } else if (!exists || S_ISREG(existing.st_mode)) {
        return open_draft(self, exists ? &existing : NULL, why);
    } else {
        self->stream = fopen(path, "wb");
        if (!self->stream) return fail_errno(self, why);
    }
    self->is_terminal = isatty(fileno(self->stream));
    return true;
}

bool output_write(output *self, const void *bytes, size_t count, failure *why)
{
    if (self->is_terminal) progress_clear();
    return count == 0 || fwrite(bytes, 1, count, self->stream) == count || fail_errno(self, why);
}

bool output_npy_header(output *self, const char *type, uint64_t rows, size_t columns, failure *why)
{
    enum { PREFIX_BYTES = 10, DICTIONARY_BYTES = 128 - PREFIX_BYTES };
    static const unsigned char PREFIX[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, DICTIONARY_BYTES,
                                           0};
    char dictionary[DICTIONARY_BYTES];
    size_t used =
        (size_t)snprintf(dictionary, sizeof dictionary,
                         "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRIu64 ", %zu), }",
                         __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', type, rows, columns);
    memset(dictionary + used, ' ', sizeof dictionary - used);
    dictionary[sizeof dictionary - 1] = '\n';
    return output_write(self, PREFIX, sizeof PREFIX, why) &&
           output_write(self, dictionary, sizeof dictionary, why);
}

bool output_rewind(output *self, failure *why)
{
    return fseek(self->stream, 0, SEEK_SET) == 0 || fail_errno(self, why);
}

bool output_commit(output *self, failure *why)
{
    FILE *stream = self->stream;
    self->stream = NULL;
    if ((stream == stdout ? fflush(stream) : fclose(stream)) != 0) return fail_errno(self, why);
    if (self->target && rename(self->draft, self->target) != 0) return fail_errno(self, why);
    if (self->draft) self->draft[0] = '\0';
    return true;
}

void output_discard(output *self)
{
    if (self->stream && self->stream != stdout) fclose(self->stream);
    if (self->draft) {
        unlink(self->draft);
        self->draft[0] = '\0';
    }
    free(self->target);
    *self = (output){0};
}

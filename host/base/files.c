#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool join(char path[MAX_PATH_BYTES], const char *first, const char *second)
{
    const int length = snprintf(path, MAX_PATH_BYTES, "%s%s", first, second);
    return length > 0 && length < MAX_PATH_BYTES;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define SEPARATORS "/\\"

typedef struct {
    wchar_t text[MAX_PATH_BYTES];
} WidePath;

/* Empty, which names no file, if the path is not UTF-8. */
static WidePath widened(const char *path)
{
    WidePath wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text, MAX_PATH_BYTES))
        wide.text[0] = 0;
    return wide;
}

bool npr_path_in_variable(const char *name, char path[MAX_PATH_BYTES])
{
    const wchar_t *value = _wgetenv(widened(name).text);
    return value &&
           WideCharToMultiByte(CP_UTF8, 0, value, -1, path, MAX_PATH_BYTES, NULL, NULL) > 1;
}

bool npr_user_cache_folder(char path[MAX_PATH_BYTES])
{
    return npr_path_in_variable("LOCALAPPDATA", path);
}

static void make_one_folder(const char *path)
{
    CreateDirectoryW(widened(path).text, NULL);
}

static bool is_writable_folder(const char *path)
{
    const DWORD attributes = GetFileAttributesW(widened(path).text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

FILE *npr_open_regular_file(const char *path, uint64_t *bytes)
{
    struct _stat64 status;
    FILE *file = _wfopen(widened(path).text, L"rb");
    if (!file) return NULL;
    if (_fstat64(_fileno(file), &status) == 0 && (status.st_mode & _S_IFMT) == _S_IFREG) {
        *bytes = (uint64_t)status.st_size;
        return file;
    }
    fclose(file);
    return NULL;
}

/* No other thread of the system has this one's id. */
static FILE *create_beside(const char *path, char name[MAX_PATH_BYTES])
{
    char suffix[16];
    snprintf(suffix, sizeof suffix, ".%lx", (unsigned long)GetCurrentThreadId());
    return join(name, path, suffix) ? _wfopen(widened(name).text, L"wb") : NULL;
}

static bool move_file(const char *from, const char *to)
{
    return MoveFileExW(widened(from).text, widened(to).text, MOVEFILE_REPLACE_EXISTING);
}

static void remove_file(const char *path)
{
    DeleteFileW(widened(path).text);
}

#else

#include <fcntl.h>
#include <unistd.h>

#define SEPARATORS "/"

bool npr_path_in_variable(const char *name, char path[MAX_PATH_BYTES])
{
    const char *value = getenv(name);
    return value && join(path, value, "");
}

bool npr_user_cache_folder(char path[MAX_PATH_BYTES])
{
#ifdef __APPLE__
    const char *in_home = "/Library/Caches";
#else
    const char *in_home = "/.cache";
    if (npr_path_in_variable("XDG_CACHE_HOME", path) && *path == '/') return true;
#endif
    const char *home = getenv("HOME");
    return home && *home == '/' && join(path, home, in_home);
}

static void make_one_folder(const char *path)
{
    mkdir(path, S_IRWXU);
}

static bool is_writable_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, W_OK | X_OK) == 0;
}

/* Opening a named pipe would otherwise wait for a writer. */
FILE *npr_open_regular_file(const char *path, uint64_t *bytes)
{
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    const bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_regular ? fdopen(descriptor, "rb") : NULL;
    if (file)
        *bytes = (uint64_t)status.st_size;
    else
        close(descriptor);
    return file;
}

static FILE *create_beside(const char *path, char name[MAX_PATH_BYTES])
{
    const int descriptor = join(name, path, ".XXXXXX") ? mkstemp(name) : -1;
    if (descriptor < 0) return NULL;
    FILE *file = fdopen(descriptor, "wb");
    if (file) return file;
    close(descriptor);
    unlink(name);
    return NULL;
}

static bool move_file(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

static void remove_file(const char *path)
{
    unlink(path);
}

#endif

bool npr_make_folder(const char *path)
{
    char above[MAX_PATH_BYTES];
    if (is_writable_folder(path)) return true;
    if (!join(above, path, "")) return false;
    for (char *end = strpbrk(above + 1, SEPARATORS); end; end = strpbrk(end + 1, SEPARATORS)) {
        const char separator = *end;
        *end = '\0';
        make_one_folder(above);
        *end = separator;
    }
    make_one_folder(path);
    return is_writable_folder(path);
}

void npr_replace_file(const char *path, const void *head, size_t head_bytes, const void *body,
                      size_t body_bytes)
{
    char name[MAX_PATH_BYTES];
    FILE *file = create_beside(path, name);
    if (!file) return;
    const bool is_written = fwrite(head, 1, head_bytes, file) == head_bytes &&
                            fwrite(body, 1, body_bytes, file) == body_bytes;
    if (fclose(file) != 0 || !is_written || !move_file(name, path)) remove_file(name);
}

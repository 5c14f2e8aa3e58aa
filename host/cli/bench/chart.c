#include "chart.h"

#include "chart_script.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool chart_open(output *file, const char *path, failure *why)
{
    if (has_extension(path, ".png") || has_extension(path, ".svg"))
        return output_open(file, path, why);
    return FAIL(why, "--plot: '%s' does not end in .png or .svg", path);
}

/* Returns an error number, or zero. */
static int start_gnuplot(FILE *script, int picture, pid_t *child)
{
    char *arguments[] = {(char[]){"gnuplot"}, (char[]){"--default-settings"}, NULL};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, picture, STDOUT_FILENO);
    const int error = posix_spawnp(child, arguments[0], &streams, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    return error;
}

static bool copy_picture(int from, output *file, failure *why)
{
    char block[4096];
    for (ssize_t length; (length = read(from, block, sizeof block)) != 0;) {
        if (length < 0) return FAIL(why, "cannot read from gnuplot: %s", strerror(errno));
        if (!output_write(file, block, (size_t)length, why)) return false;
    }
    return true;
}

/* gnuplot does not report a failed write, so the picture comes here through a pipe. */
static bool run_gnuplot(FILE *script, output *file, failure *why)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return FAIL(why, "cannot run gnuplot: %s", strerror(errno));
    pid_t child = 0;
    const int error = start_gnuplot(script, ends[1], &child);
    close(ends[1]);
    const bool is_copied = !error && copy_picture(ends[0], file, why);
    close(ends[0]);
    if (error)
        return FAIL(why,
                    "cannot run gnuplot: %s. Install it, or save --json and draw elsewhere with "
                    "'nearpairs report'",
                    strerror(error));
    int status = 0;
    const bool is_drawn = waitpid(child, &status, 0) == child && status == 0;
    return is_copied && (is_drawn || FAIL(why, "gnuplot could not draw the charts"));
}

bool chart_draw(output *file, const json_t *results, failure *why)
{
    FILE *script = tmpfile();
    if (script) chart_script_write(script, results, has_extension(file->name, ".svg"));
    bool ok = script && fseek(script, 0, SEEK_SET) == 0 && !ferror(script)
                  ? run_gnuplot(script, file, why)
                  : FAIL(why, "cannot write a temporary file: %s", strerror(errno));
    if (script) fclose(script);
    return ok;
}

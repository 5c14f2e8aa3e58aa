#include "chart.h"

#include "chart_script.h"

#include <errno.h>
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

static bool run_gnuplot(FILE *script, FILE *picture, failure *why)
{
    char *arguments[] = {(char[]){"gnuplot"}, (char[]){"--default-settings"}, NULL};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(picture), STDOUT_FILENO);
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], &streams, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    if (error)
        return FAIL(why,
                    "cannot run gnuplot: %s. Install it, or save --json and draw elsewhere with "
                    "'nearpairs report'",
                    strerror(error));
    int status = 0;
    return (waitpid(child, &status, 0) == child && status == 0) ||
           FAIL(why, "gnuplot could not draw the charts");
}

bool chart_draw(output *file, const json_t *results, failure *why)
{
    FILE *script = tmpfile();
    if (script) chart_script_write(script, results, has_extension(file->name, ".svg"));
    bool ok = script && fseek(script, 0, SEEK_SET) == 0 && !ferror(script)
                  ? run_gnuplot(script, file->stream, why)
                  : FAIL(why, "cannot write a temporary file: %s", strerror(errno));
    if (script) fclose(script);
    return ok;
}

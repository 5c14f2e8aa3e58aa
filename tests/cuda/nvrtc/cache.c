#define _GNU_SOURCE

#include "cache.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* FNV-1a, with the text's terminator. */
static uint64_t hash_in(uint64_t hash, const char *text)
{
    do hash = (hash ^ (unsigned char)*text) * 0x100000001B3;
    while (*text++);
    return hash;
}

static bool succeeds(const char *const *command, FILE *input, FILE *errors)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    pid_t child = 0;
    int status = 1;
    if (posix_spawn(&child, *command, &actions, NULL, (char *const *)command, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

static bool compile(const char *source, const char *const *options, const char *path,
                    char log[LOG_BYTES])
{
    const char *command[3 + MOST_OPTIONS + 1] = {COMPILE_SCRIPT, path, CXX_COMPILER};
    for (int k = 0; options[k]; k++) command[3 + k] = options[k];
    FILE *input = tmpfile();
    FILE *errors = tmpfile();
    if (!input || !errors) abort();
    fputs(source, input);
    rewind(input);
    const bool has_compiled = succeeds(command, input, errors);
    rewind(errors);
    log[fread(log, 1, LOG_BYTES - 1, errors)] = '\0';
    fclose(input);
    fclose(errors);
    return has_compiled;
}

bool find_or_compile(const char *source, const char *const *options, char path[PATH_BYTES],
                     char log[LOG_BYTES])
{
    uint64_t hash = hash_in(hash_in(0xCBF29CE484222325, TOOLS_HASH), source);
    for (int k = 0; options[k]; k++) hash = hash_in(hash, options[k]);
    mkdir(CACHE_FOLDER, 0777);
    snprintf(path, PATH_BYTES, "%s/%016" PRIx64 ".so", CACHE_FOLDER, hash);
    return access(path, R_OK) == 0 || compile(source, options, path, log);
}

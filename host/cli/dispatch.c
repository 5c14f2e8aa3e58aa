#include "dispatch.h"

#include "progress.h"
#include "report.h"
#include "write/output.h"

#include <signal.h>
#include <string.h>

void program_print_overview(const program *self, FILE *stream)
{
    fprintf(stream, "%s %s.\n\nUsage: %s COMMAND [options]\n\n", self->name, self->purpose,
            self->name);
    for (const command *c = self->commands; c < self->commands + self->command_count; c++)
        fprintf(stream, "  %-9s%-8s%s\n", c->name, c->operands, c->summary);
    fprintf(
        stream,
        "\n%s'%s COMMAND --help' lists its options; '%s --version' gives the version.\n"
        "Exit status: 0 success, 1 pair sets differ, 2 bad usage or input, 3 device or memory.\n",
        self->files, self->name, self->name);
}

static void print_help(const program *self, const command *which)
{
    printf("Usage: %s %s %s%s[options]\n%s.\n\n", self->name, which->name, which->operands,
           *which->operands ? " " : "", which->summary);
    options_print_help(which->groups);
    if (which->groups & GROUP_SIZE) {
        puts("\nScenes:");
        for (size_t i = 0; scene_at(i); i++)
            printf("  %-13s%s\n", scene_at(i)->name, scene_at(i)->summary);
    }
    for (const char *const *note = which->notes; *note; note++) printf("\n%s", *note);
    printf("\nExample: %s %s %s\n", self->name, which->name, which->example);
}

static bool run_command(const program *self, const command *which, int argc, char **argv,
                        failure *why)
{
    options chosen;
    if (!options_parse(self->name, argc, argv, which->groups, &chosen, why)) return false;
    const char *inputs[] = {chosen.operand, chosen.against, chosen.query.file};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i] && chosen.output && is_same_file(inputs[i], chosen.output))
            return FAIL(why, "-o %s would overwrite the input", chosen.output);
    if (!(chosen.given & GROUP_HELP)) return which->run(&chosen, why);
    print_help(self, which);
    return true;
}

static bool dispatch(const program *self, int argc, char **argv, failure *why)
{
    for (const command *c = self->commands; c < self->commands + self->command_count; c++)
        if (strcmp(argv[0], c->name) == 0) return run_command(self, c, argc, argv, why);
    if (strcmp(argv[0], "--version") == 0)
        printf("%s %s\n", self->name, npr_version());
    else if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
        program_print_overview(self, stdout);
    else
        return FAIL(why, "unknown command '%s'; see '%s --help'", argv[0], self->name);
    return true;
}

bool program_run(const program *self, int argc, char **argv, failure *why)
{
    signal(SIGXFSZ, SIG_IGN); /* A file size limit then reads as a failed write. */
    bool ok = dispatch(self, argc, argv, why) && report_flush(why);
    progress_clear();
    return ok;
}

int program_fail(const failure *why)
{
    fflush(stdout);
    report_failure(why);
    return why->status == STATUS_MEMORY ? STATUS_RESOURCE : (int)why->status;
}

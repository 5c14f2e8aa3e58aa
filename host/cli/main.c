#include "commands/commands.h"
#include "report.h"
#include "write/output.h"

#include <signal.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *example;
    unsigned groups;
    bool (*run)(const options *chosen, failure *why);
} command;

enum {
    FILE_GROUPS = GROUP_INPUT | GROUP_WORLD | GROUP_ENGINE | GROUP_JSON,
    PAIR_GROUPS = FILE_GROUPS | GROUP_PAIRING
};

static const command COMMANDS[] = {
    {"pairs", "FILE", "Find the overlapping pairs of every frame",
     "particles.csv --radius 0.5 -o pairs.csv",
     PAIR_GROUPS | GROUP_RESULT | GROUP_SHIFTS | GROUP_DISTANCES | GROUP_OUTPUT, command_pairs},
    {"query", "FILE", "Answer range, nearest, ray or frustum queries, as pairs (query, entity)",
     "crowd.csv --radius 0.3 --nearest 8 --points asking.csv -o near.csv",
     FILE_GROUPS | GROUP_QUERY | GROUP_RESULT | GROUP_DISTANCES | GROUP_OUTPUT, command_query},
    {"verify", "[FILE]", "Run the C path and every device, and compare the pair sets",
     "--scene gas3d --n 1M", PAIR_GROUPS | GROUP_SCENE | GROUP_SIZE, command_verify},
    {"bench", "[FILE]", "Time frames, on a file or on built-in scenes",
     "--scene gas3d,fluid3d --n 10k,100k,1M",
     PAIR_GROUPS | GROUP_SCENE | GROUP_SIZE | GROUP_RESULT | GROUP_TIMING | GROUP_OUTPUT |
         GROUP_PLOT,
     command_bench},
    {"report", "FILE", "Summarise, tabulate or draw the saved lines of 'bench --json'",
     "results.jsonl --plot scaling.png", GROUP_OUTPUT | GROUP_PLOT | GROUP_JSON, command_report},
    {"generate", "SCENE", "Write a built-in scene to a file", "gas3d --n 100k -o gas.npy",
     GROUP_SIZE | GROUP_OUTPUT, command_generate},
    {"devices", "", "List the C path and the OpenCL devices", "--json", GROUP_JSON,
     command_devices},
};

static void print_overview(FILE *stream)
{
    fputs("nearpairs finds every overlapping pair among spheres or boxes, on a GPU or a CPU.\n\n"
          "Usage: nearpairs COMMAND [options]\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-9s%-8s%s\n", COMMANDS[i].name, COMMANDS[i].operands,
                COMMANDS[i].summary);
    fputs("\nA FILE is .npy, delimited text, a LAMMPS or LIGGGHTS dump, XYZ or legacy VTK.\n"
          "It may be gzipped, and - is standard input.\n"
          "'nearpairs COMMAND --help' lists its options; 'nearpairs --version' gives the version.\n"
          "Exit status: 0 success, 1 pair sets differ, 2 bad usage or input, 3 device or memory.\n",
          stream);
}

static void print_help(const command *which)
{
    printf("Usage: nearpairs %s %s%s[options]\n%s.\n\n", which->name, which->operands,
           *which->operands ? " " : "", which->summary);
    options_print_help(which->groups);
    if (which->groups & GROUP_SIZE) {
        puts("\nScenes:");
        for (size_t i = 0; scene_at(i); i++)
            printf("  %-13s%s\n", scene_at(i)->name, scene_at(i)->summary);
    }
    printf("\nExample: nearpairs %s %s\n", which->name, which->example);
}

static bool run_command(const command *which, int argc, char **argv, failure *why)
{
    options chosen;
    if (!options_parse(argc, argv, which->groups, &chosen, why)) return false;
    const char *inputs[] = {chosen.operand, chosen.against, chosen.query.file};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i] && chosen.output && is_same_file(inputs[i], chosen.output))
            return FAIL(why, "-o %s would overwrite the input", chosen.output);
    if (!(chosen.given & GROUP_HELP)) return which->run(&chosen, why);
    print_help(which);
    return true;
}

static bool run(int argc, char **argv, failure *why)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(argv[0], COMMANDS[i].name) == 0)
            return run_command(&COMMANDS[i], argc, argv, why);
    if (strcmp(argv[0], "--version") == 0)
        printf("nearpairs %s\n", npr_version());
    else if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
        print_overview(stdout);
    else
        return FAIL(why, "unknown command '%s'; see 'nearpairs --help'", argv[0]);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_INPUT;
    }
    signal(SIGXFSZ, SIG_IGN); /* A file size limit then reads as a failed write. */
    failure why;
    bool ok = run(argc - 1, argv + 1, &why) && report_flush(&why);
    progress_clear();
    if (ok) return STATUS_OK;
    fflush(stdout);
    report_failure(&why);
    return why.status == STATUS_MEMORY ? STATUS_RESOURCE : (int)why.status;
}

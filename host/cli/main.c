#include "commands/commands.h"
#include "dispatch.h"
#include "help_notes.h"

enum {
    RESULT_GROUPS = GROUP_COUNT | GROUP_SORTED,
    FILE_GROUPS =
        GROUP_INPUT | GROUP_WORLD | GROUP_IMAGES | GROUP_ENGINE | GROUP_ALL_CORES | GROUP_JSON,
    PAIR_GROUPS = FILE_GROUPS | GROUP_PAIRING | GROUP_REACH
};

static const command COMMANDS[] = {
    {"pairs", "FILE", "Find the overlapping pairs of every frame",
     "particles.csv --radius 0.5 -o pairs.csv",
     PAIR_GROUPS | RESULT_GROUPS | GROUP_SHIFTS | GROUP_DISTANCES | GROUP_OUTPUT, command_pairs,
     PAIRS_NOTES},
    {"query", "FILE", "Answer range, nearest, ray or frustum queries, as pairs (query, entity)",
     "crowd.csv --radius 0.3 --nearest 8 --points asking.csv -o near.csv",
     FILE_GROUPS | GROUP_QUERY | RESULT_GROUPS | GROUP_SHIFTS | GROUP_DISTANCES | GROUP_OUTPUT,
     command_query, QUERY_NOTES},
    {"verify", "[FILE]", "Run the C path and every OpenCL device, and compare the pair sets",
     "--scene gas3d --n 1M", PAIR_GROUPS | GROUP_SCENE | GROUP_SIZE, command_verify, VERIFY_NOTES},
    {"bench", "[FILE]", "Time frames, on a file or on built-in scenes",
     "--scene gas3d,fluid3d --n 10k,100k,1M",
     PAIR_GROUPS | GROUP_SCENE | GROUP_SIZE | RESULT_GROUPS | GROUP_TIMING | GROUP_FRAMES |
         GROUP_DISTANCES | GROUP_OUTPUT | GROUP_PLOT,
     command_bench, BENCH_NOTES},
    {"report", "FILE", "Summarise, tabulate or draw the saved lines of 'bench --json'",
     "results.jsonl --plot scaling.png", GROUP_OUTPUT | GROUP_PLOT | GROUP_JSON, command_report,
     REPORT_NOTES},
    {"generate", "SCENE", "Write a built-in scene to a file", "gas3d --n 100k -o gas.npy",
     GROUP_SIZE | GROUP_OUTPUT, command_generate, GENERATE_NOTES},
    {"devices", "", "List the C path, and the OpenCL and CUDA devices", "--backend cuda --json",
     GROUP_BACKEND | GROUP_JSON, command_devices, DEVICES_NOTES},
};

static const program NEARPAIRS = {
    "nearpairs", "finds every overlapping pair among spheres or boxes, on a GPU or a CPU",
    "A FILE is .npy, delimited text, a LAMMPS or LIGGGHTS dump, XYZ or legacy VTK.\n"
    "It may be gzipped, and - is standard input.\n",
    COMMANDS, COUNT_OF(COMMANDS)};

int main(int argc, char **argv)
{
    if (argc < 2) {
        program_print_overview(&NEARPAIRS, stderr);
        return STATUS_INPUT;
    }
    failure why;
    return program_run(&NEARPAIRS, argc - 1, argv + 1, &why) ? STATUS_OK : program_fail(&why);
}

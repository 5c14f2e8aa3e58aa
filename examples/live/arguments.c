#include "arguments.h"

#include "scene.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: live [OPTION...]\n"
    "  --scene NAME       grid (default), flow, crowd or rays\n"
    "  --count N          circles, from 100 to 1000000 (each scene has a default)\n"
    "  --cell-size S      auto (default), or in diameters, from 1 to 8\n"
    "  --backend NAME     cpu (default: one thread), threads (all cores) or opencl\n"
    "  --device DEVICE    the OpenCL device: its index, or part of its name\n"
    "  --brute            test every pair\n"
    "  --zoom Z           magnify the whole world Z times\n"
    "  --frames N         quit after N frames of 1/60 s\n"
    "  --screenshot FILE  save the last frame as a PNG\n";

static double number(const char *option, double min, double max, bool whole)
{
    char *end;
    double value = strtod(optarg, &end);
    if (!*end && value >= min && value <= max && (!whole || value == (uint32_t)value)) return value;
    fprintf(stderr, "live: %s takes a %snumber from %.10g to %.10g, not '%s'\n", option,
            whole ? "whole " : "", min, max, optarg);
    exit(EXIT_USAGE);
}

static float cell_size(void)
{
    if (strcmp(optarg, "auto") == 0) return 0;
    return (float)number("--cell-size", 1, MAX_CELL_SIZE, false);
}

static BackendKind backend(void)
{
    if (strcmp(optarg, "cpu") == 0) return ONE_THREAD;
    if (strcmp(optarg, "threads") == 0) return ALL_CORES;
    if (strcmp(optarg, "opencl") == 0) return OPENCL;
    fprintf(stderr, "live: --backend takes cpu, threads or opencl, not '%s'\n", optarg);
    exit(EXIT_USAGE);
}

static const Scene *scene(void)
{
    for (int index = 0; index < SCENE_COUNT; index++)
        if (strcmp(optarg, scenes[index]->name) == 0) return scenes[index];
    fprintf(stderr, "live: there is no scene '%s'\n%s", optarg, usage);
    exit(EXIT_USAGE);
}

Options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"count", required_argument, NULL, 'n'},
        {"cell-size", required_argument, NULL, 'c'},
        {"backend", required_argument, NULL, 'b'},
        {"device", required_argument, NULL, 'd'},
        {"brute", no_argument, NULL, 'g'},
        {"zoom", required_argument, NULL, 'z'},
        {"frames", required_argument, NULL, 'f'},
        {"screenshot", required_argument, NULL, 's'},
        {"scene", required_argument, NULL, 'S'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Options options = {.settings = {.scene = scenes[0]}};
    Settings *settings = &options.settings;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'S':
            settings->scene = scene();
            break;
        case 'n':
            settings->count = (uint32_t)number("--count", MIN_BODIES, MAX_BODIES, true);
            break;
        case 'c':
            settings->cell_size = cell_size();
            break;
        case 'b':
            settings->backend = backend();
            break;
        case 'd':
            options.device = optarg;
            break;
        case 'g':
            settings->brute = true;
            break;
        case 'z':
            options.zoom = (float)number("--zoom", 0.1, 1000, false);
            break;
        case 'f':
            options.frames = (uint32_t)number("--frames", 1, 1e9, true);
            break;
        case 's':
            options.screenshot = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            fputs(usage, stderr);
            exit(EXIT_USAGE);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "live: unexpected argument '%s'\n%s", argv[optind], usage);
        exit(EXIT_USAGE);
    }
    if (settings->count == 0) settings->count = settings->scene->default_count;
    if (options.zoom == 0) options.zoom = settings->scene->default_zoom;
    return options;
}

#include "arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: live [OPTION...]\n"
    "  --count N          circles, from 100 to 1000000 (default 2000)\n"
    "  --cell-size S      in diameters, from 1 to 8 (default 2), or auto\n"
    "  --backend NAME     cpu (default) or opencl\n"
    "  --device DEVICE    the OpenCL device: its index, or part of its name\n"
    "  --brute            test every pair\n"
    "  --zoom Z           magnify the whole world Z times (default 1)\n"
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

static bool names_opencl(const char *backend)
{
    if (strcmp(backend, "opencl") == 0) return true;
    if (strcmp(backend, "cpu") == 0) return false;
    fprintf(stderr, "live: --backend takes cpu or opencl, not '%s'\n", backend);
    exit(EXIT_USAGE);
}

Options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"count", required_argument, NULL, 'n'},   {"cell-size", required_argument, NULL, 'c'},
        {"backend", required_argument, NULL, 'b'}, {"device", required_argument, NULL, 'd'},
        {"brute", no_argument, NULL, 'g'},         {"zoom", required_argument, NULL, 'z'},
        {"frames", required_argument, NULL, 'f'},  {"screenshot", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    Options options = {.settings = {.count = 2000, .cell_size = 2}, .zoom = 1};
    Settings *settings = &options.settings;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'n':
            settings->count = (uint32_t)number("--count", MIN_CIRCLES, MAX_CIRCLES, true);
            break;
        case 'c':
            settings->cell_size = cell_size();
            break;
        case 'b':
            settings->opencl = names_opencl(optarg);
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
    return options;
}

/* A program that is a table of commands: finding the one asked for, and help. */
#ifndef NEARPAIRS_DISPATCH_H
#define NEARPAIRS_DISPATCH_H

#include "options.h"

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *example;
    unsigned groups;
    bool (*run)(const options *chosen, failure *why);
    const char *const *notes; /* Paragraphs for --help, up to a NULL. */
} command;

typedef struct program {
    const char *name;
    const char *purpose; /* Follows the name in a sentence. */
    const char *files;   /* Lines that say what a FILE is. */
    const command *commands;
    size_t command_count;
} program;

void program_print_overview(const program *self, FILE *stream);

/* `argv[0]` is the command's name, or an option such as --help. */
bool program_run(const program *self, int argc, char **argv, failure *why);

/* Prints the failure, and returns the exit status. */
int program_fail(const failure *why);

#endif

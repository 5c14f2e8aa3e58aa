/* The subcommands, one a file. */
#ifndef NEARPAIRS_COMMANDS_H
#define NEARPAIRS_COMMANDS_H

#include "options.h"

bool command_pairs(const options *chosen, failure *why);
bool command_query(const options *chosen, failure *why);
bool command_verify(const options *chosen, failure *why);
bool command_bench(const options *chosen, failure *why);
bool command_report(const options *chosen, failure *why);
bool command_generate(const options *chosen, failure *why);
bool command_devices(const options *chosen, failure *why);

#endif

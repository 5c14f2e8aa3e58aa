// The report, as Markdown on standard output.
#pragma once

#include "trial.hpp"

void print_conditions(const Options &options);
void print_heading(const std::string &title, const std::vector<Workload> &workloads);
void print_row(const std::string &label, const std::vector<std::string> &cells);

// The time and what went wrong. A sound trial also shows its ratio to a sound `baseline`.
std::string cell_for(const Trial &trial, const Trial *baseline, const Digest &expected,
                     const Options &options);

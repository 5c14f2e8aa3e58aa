#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct Options {
    std::vector<std::string> scenes;
    std::vector<std::string> contests;
    std::vector<std::string> left_out; // Parts of the names of systems.
    uint32_t count = 1'000'000;
    std::string device = "0";
    unsigned frames = 3;
    unsigned limit_seconds = 60;
};

// Exits after --help or a mistake.
Options parse_options(int argc, char **argv);

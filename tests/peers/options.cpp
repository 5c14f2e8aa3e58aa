#include "options.hpp"

#include "contests.hpp"

extern "C" {
#include <scenes.h>
}

#include <CLI/CLI.hpp>

namespace
{

const char NOTES[] =
    R"(A frame builds the index from nothing, and stores every pair or answer. Its shapes and results are
in host memory, except in the contest `resident`, where they stay on the device. Each system runs
each scene in a process of its own, and every frame is compared with the C path's. A cell may say:

  drops N pairs, adds N pairs   The count differs
  wrong pairs                   Only the checksum differs
  60 s limit                    No timed frame ended within --limit
  crashes, fails                A signal ended it, or it reported an error on standard error

The exit status is 1 if any of these happened to nearpairs.)";

// `names` arrives holding every choice, which is also the default.
void add_list(CLI::App &app, const char *flag, std::vector<std::string> &names, const char *help)
{
    app.add_option(flag, names, help)->delimiter(',')->check(CLI::IsMember(names));
}

} // namespace

Options parse_options(int argc, char **argv)
{
    Options options;
    for (size_t i = 0; scene_at(i); i++) options.scenes.push_back(scene_at(i)->name);
    for (const Contest &contest : CONTESTS) options.contests.push_back(contest.name);

    CLI::App app("Times nearpairs beside other libraries, and prints the results as Markdown.");
    add_list(app, "--scene", options.scenes, "Scenes, with commas between; all by default");
    add_list(app, "--contest", options.contests, "Tables, with commas between; all by default");
    app.add_option("--without", options.left_out, "Leave out systems with any of these in the name")
        ->delimiter(',');
    app.footer(NOTES);
    app.option_defaults()->always_capture_default();
    app.add_option("--n", options.count, "Entities in each scene, and queries")
        ->check(CLI::Range(uint64_t{2}, NPR_MAX_ENTITIES));
    app.add_option("--device", options.device, "The OpenCL device, by index or part of its name");
    app.add_option("--frames", options.frames, "Timed frames, after one that is not")
        ->check(CLI::Range(1, 100'000));
    app.add_option("--limit", options.limit_seconds, "Seconds for one system on one scene")
        ->check(CLI::Range(1, 100'000));
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError &error) {
        std::exit(app.exit(error) == 0 ? 0 : 2);
    }
    return options;
}

// Times nearpairs beside other libraries: see docs/peers.md.
#include "contests.hpp"
#include "table.hpp"

#include <fmt/core.h>

namespace
{

// Prints the entrant's row. `baseline` is empty for a contest's first entrant.
std::vector<Trial> run_entrant(const Entrant &entrant, const std::vector<Workload> &workloads,
                               const std::vector<Trial> &baseline, const Options &options)
{
    std::vector<Trial> trials;
    std::vector<std::string> cells;
    for (size_t i = 0; i < workloads.size(); i++) {
        trials.push_back(run_trial(entrant.make, workloads[i], options));
        const Trial *first = baseline.empty() ? nullptr : &baseline[i];
        cells.push_back(cell_for(trials[i], first, workloads[i].expected, options));
    }
    print_row(entrant.name, cells);
    return trials;
}

// Prints the contest's table, and returns whether every trial of nearpairs was sound.
bool run_contest(const Contest &contest, const Options &options)
{
    std::vector<Workload> workloads;
    for (const std::string &scene : options.scenes)
        if (scene_has_shape(scene, contest.shape))
            workloads.emplace_back(scene, contest.shape, contest.query_kind, options.count);
    if (workloads.empty()) {
        fmt::print(stderr, "The contest '{}' needs a scene of spheres.\n", contest.name);
        return true;
    }
    print_heading(contest.title, workloads);

    bool sound = true;
    std::vector<Trial> baseline;
    for (const Entrant &entrant : contest.entrants) {
        auto names_it = [&](const std::string &part) {
            return entrant.name.find(part) != part.npos;
        };
        if (std::ranges::any_of(options.left_out, names_it)) continue;
        std::vector<Trial> trials = run_entrant(entrant, workloads, baseline, options);
        if (entrant.is_nearpairs()) sound &= std::ranges::all_of(trials, &Trial::is_sound);
        if (baseline.empty()) baseline = trials;
    }
    return sound;
}

} // namespace

int main(int argc, char **argv)
try {
    Options options = parse_options(argc, argv);
    print_conditions(options);
    bool sound = true;
    for (const std::string &name : options.contests)
        sound &= run_contest(*std::ranges::find(CONTESTS, name, &Contest::name), options);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &error) {
    fmt::print(stderr, "{}\n", error.what());
    return EXIT_FAILURE;
}

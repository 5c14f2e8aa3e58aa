// Who is compared with whom. Within a contest, all have the same input and give the same output.
#pragma once

#include "systems/system.hpp"

struct Entrant {
    std::string name;
    SystemMaker *make;

    bool is_nearpairs() const
    {
        return name.starts_with("nearpairs");
    }
};

struct Contest {
    std::string name;
    std::string title;
    Shape shape;
    std::vector<Entrant> entrants; // Ratios are to the first.
    std::optional<npr_query_kind> query_kind = {};
};

extern const std::vector<Contest> CONTESTS;

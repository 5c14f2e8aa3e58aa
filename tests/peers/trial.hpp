// One system on one workload, in a process of its own.
#pragma once

#include "child.hpp"
#include "options.hpp"
#include "systems/system.hpp"

#include <optional>

struct Trial {
    Ending ending;
    std::optional<double> best_ms;      // Of the timed frames that ended within the limit.
    std::optional<Digest> wrong_answer; // From any frame.

    // Running out of time is no fault once a frame has been timed.
    bool has_time() const;
    bool is_sound() const;
};

Trial run_trial(SystemMaker *make, const Workload &workload, const Options &options);

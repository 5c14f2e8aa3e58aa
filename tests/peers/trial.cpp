#include "trial.hpp"

#include <chrono>

namespace
{

double time_frame_ms(System &system)
{
    auto start = std::chrono::steady_clock::now();
    system.find_pairs();
    auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::milli>(elapsed).count();
}

// The first frame compiles kernels and grows buffers, so its time is left out.
void run_frames(System &system, const Digest &expected, unsigned timed_frames, Trial &trial)
{
    for (unsigned frame = 0; frame <= timed_frames; frame++) {
        double ms = time_frame_ms(system);
        if (Digest found = system.digest(); found != expected) trial.wrong_answer = found;
        if (frame > 0) trial.best_ms = std::min(ms, trial.best_ms.value_or(ms));
    }
}

} // namespace

bool Trial::has_time() const
{
    return best_ms && (ending == Ending::finished || ending == Ending::out_of_time);
}

bool Trial::is_sound() const
{
    return has_time() && !wrong_answer;
}

Trial run_trial(SystemMaker *make, const Workload &workload, const Options &options)
{
    auto trial = shared_with_children<Trial>();
    trial->ending = run_in_child(options.limit_seconds, [&] {
        run_frames(*make(workload, options.device), workload.expected, options.frames, *trial);
    });
    return *trial;
}

#include "table.hpp"

#include "context.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

namespace
{

std::string grouped(uint64_t number)
{
    return fmt::to_string(fmt::group_digits(number));
}

std::string milliseconds(double ms)
{
    if (ms >= 100) return grouped(std::llround(ms));
    return fmt::format("{:.{}f}", ms, ms >= 10 ? 1 : ms >= 1 ? 2 : 3);
}

std::string processor_name()
{
    std::ifstream description("/proc/cpuinfo");
    for (std::string line; std::getline(description, line);)
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    return "unknown";
}

std::string device_name(const Options &options)
{
    auto info = shared_with_children<npr_device_info>();
    auto describe = [&] { *info = Context::on_device(options.device).describe(); };
    if (run_in_child(options.limit_seconds, describe) != Ending::finished) return "none";
    return fmt::format("{}, {} compute units ({} {})", info->name, info->compute_units,
                       info->platform, info->driver);
}

std::string why_no_time(Ending ending, const Options &options)
{
    if (ending == Ending::out_of_time) return fmt::format("{} s limit", options.limit_seconds);
    return ending == Ending::crashed ? "crashes" : "fails";
}

std::string what_is_wrong(const Digest &found, const Digest &expected)
{
    if (found.count < expected.count)
        return fmt::format("drops {} pairs", grouped(expected.count - found.count));
    if (found.count > expected.count)
        return fmt::format("adds {} pairs", grouped(found.count - expected.count));
    return "wrong pairs";
}

} // namespace

void print_conditions(const Options &options)
{
    fmt::print("Milliseconds for one frame of {} entities, the best of {}. In brackets, the ratio "
               "to the first system.\n\n- Processor: {}\n- OpenCL device: {}\n",
               grouped(options.count), options.frames, processor_name(), device_name(options));
}

void print_heading(const std::string &title, const std::vector<Workload> &workloads)
{
    std::vector<std::string> names, pair_counts;
    for (const Workload &workload : workloads) {
        names.push_back(workload.name);
        pair_counts.push_back(grouped(workload.expected.count));
    }
    fmt::print("\n");
    print_row(title, names);
    print_row("---", std::vector<std::string>(workloads.size(), "---:"));
    print_row("Pairs", pair_counts);
}

void print_row(const std::string &label, const std::vector<std::string> &cells)
{
    fmt::print("| {} | {} |\n", label, fmt::join(cells, " | "));
    fflush(stdout);
}

std::string cell_for(const Trial &trial, const Trial *baseline, const Digest &expected,
                     const Options &options)
{
    std::string cell =
        trial.has_time() ? milliseconds(*trial.best_ms) : why_no_time(trial.ending, options);
    if (trial.wrong_answer) cell += ", " + what_is_wrong(*trial.wrong_answer, expected);
    if (trial.is_sound() && baseline && baseline->is_sound())
        cell += fmt::format(" ({:.2f}x)", *trial.best_ms / *baseline->best_ms);
    return cell;
}

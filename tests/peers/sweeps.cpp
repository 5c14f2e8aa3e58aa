// Times swept spheres and casts beside the same rays, and particles against a level, on one thread
// of the C path. The level is built once. A frame updates what moves, and searches.
#include <nearpairs.hpp>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>
#include <functional>
#include <random>

namespace
{

using Point = std::array<float, 3>;

constexpr float RADIUS = 0.25F, STEP = 50, DRIFT = 0.005F, MARGIN = 0.1F;
constexpr double VOLUME_EACH = 45; // Of the world, for a box of the level.

struct Scene {
    std::vector<Point> min, max;      // Of the level.
    std::vector<Point> starts, steps; // Of the fast spheres.
    std::vector<Point> particles[2];  // In alternate frames.

    explicit Scene(size_t boxes)
    {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> place(0, float(std::cbrt(VOLUME_EACH * boxes)));
        std::uniform_real_distribution<float> side(0.5F, 1.5F);
        std::normal_distribution<float> normal;
        auto somewhere = [&] { return Point{place(random), place(random), place(random)}; };
        for (size_t k = 0; k < boxes; k++) {
            const Point p = min.emplace_back(somewhere());
            max.push_back({p[0] + side(random), p[1] + side(random), p[2] + side(random)});
        }
        for (size_t k = 0; k < boxes / 10; k++) {
            const Point d = {normal(random), normal(random), normal(random)};
            const float scale = STEP / std::hypot(d[0], d[1], d[2]);
            starts.push_back(somewhere());
            steps.push_back({d[0] * scale, d[1] * scale, d[2] * scale});
        }
        for (size_t k = 0; k < boxes * 10; k++) {
            const Point p = particles[0].emplace_back(somewhere());
            particles[1].push_back({p[0] + DRIFT, p[1], p[2]});
        }
    }
};

struct Row {
    std::string name;
    std::function<uint64_t(int frame)> run; // Gives the hits.
    double ms = INFINITY;
    uint64_t hits = 0;
};

// The rows take turns, so that all see the same machine, and each keeps its best frame.
void print_table(const char *title, std::vector<Row> &rows, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        for (Row &row : rows) {
            const std::clock_t start = std::clock();
            row.hits = row.run(frame);
            row.ms = std::min(1e3 * double(std::clock() - start) / CLOCKS_PER_SEC, row.ms);
        }
    }
    fmt::print("| {} | Hits | ms | Over the first |\n|---|---:|---:|---:|\n", title);
    for (const Row &row : rows)
        fmt::print("| {} | {} | {:.2f} | {:.2f} |\n", row.name, row.hits, row.ms,
                   row.ms / rows[0].ms);
    fmt::print("\n");
}

class Bench
{
  public:
    explicit Bench(const Scene &given) : scene(given)
    {
        npr::Shapes boxes;
        boxes.count = scene.min.size();
        boxes.min[0] = npr::view(scene.min.data());
        boxes.max[0] = npr::view(scene.max.data());
        check(level.update(boxes));
    }

    uint64_t cast(bool has_radius)
    {
        const float one = 1;
        npr::Queries rays;
        rays.kind = NPR_QUERY_RAY;
        rays.count = scene.starts.size();
        rays.points[0] = npr::view(scene.starts.data());
        rays.directions[0] = npr::view(scene.steps.data());
        rays.limits = npr::view(&one);
        rays.one_limit = true;
        rays.radii = npr::view(has_radius ? &RADIUS : nullptr);
        rays.one_radius = has_radius;
        npr::Request request;
        request.queries = &rays;
        request.distances = true;
        return run(searches[0], level, request);
    }

    uint64_t sweep(bool level_is_first, bool times)
    {
        npr::Shapes spheres = spheres_at(scene.starts);
        spheres.displacements[0] = npr::view(scene.steps.data());
        check(fast.update(spheres));
        npr::Request request;
        request.against = (level_is_first ? fast : level).get();
        request.times = times;
        return run(searches[1], level_is_first ? level : fast, request);
    }

    uint64_t drift(int frame, bool has_margin)
    {
        npr::Set &set = has_margin ? with_margin : without_margin;
        check(set.update(spheres_at(scene.particles[frame % 2])));
        npr::Request request;
        request.against = level.get();
        return run(searches[2 + has_margin], set, request);
    }

  private:
    static npr::Context on_c_path()
    {
        npr::ContextOptions options;
        options.backend = NPR_BACKEND_CPU;
        return npr::Context(options);
    }

    static npr::SetOptions margin_of(double margin)
    {
        npr::SetOptions options;
        options.margin = margin;
        return options;
    }

    static npr::Shapes spheres_at(const std::vector<Point> &centres)
    {
        npr::Shapes spheres;
        spheres.count = centres.size();
        spheres.centres[0] = npr::view(centres.data());
        spheres.radii = npr::view(&RADIUS);
        spheres.one_radius = true;
        return spheres;
    }

    void check(npr_status status) const
    {
        if (status != NPR_OK) throw std::runtime_error(context.message());
    }

    uint64_t run(npr::Search &search, npr::Set &set, const npr_request &request)
    {
        npr::Result result;
        check(npr_search_run(search.get(), set.get(), &request, &result));
        return result.count;
    }

    const Scene &scene;
    npr::Context context = on_c_path();
    npr::Set level{context}, fast{context};
    npr::Set without_margin{context}, with_margin{context, margin_of(MARGIN)};
    npr::Search searches[4] = {npr::Search(context), npr::Search(context), npr::Search(context),
                               npr::Search(context)};
};

} // namespace

int main(int argc, char **argv)
try {
    size_t boxes = 100'000;
    int frames = 15;
    CLI::App app("Times swept spheres and particles against a level of boxes.");
    app.add_option("--boxes", boxes, "The level's boxes")->check(CLI::Range(10, 10'000'000));
    app.add_option("--frames", frames, "Of which the best counts")->check(CLI::Range(2, 1000));
    CLI11_PARSE(app, argc, argv);

    const Scene scene(boxes);
    Bench bench(scene);
    std::vector<Row> fast = {
        {"Rays", [&](int) { return bench.cast(false); }},
        {"Sphere casts", [&](int) { return bench.cast(true); }},
        {"Swept spheres", [&](int) { return bench.sweep(false, false); }},
        {"With times, and the level as first set", [&](int) { return bench.sweep(true, true); }}};
    print_table(fmt::format("{} paths through {} boxes", scene.starts.size(), boxes).c_str(), fast,
                frames);
    std::vector<Row> slow = {
        {"No margin", [&](int frame) { return bench.drift(frame, false); }},
        {"A margin on the particles", [&](int frame) { return bench.drift(frame, true); }}};
    print_table(fmt::format("{} particles against them", scene.particles[0].size()).c_str(), slow,
                frames);

    // A swept sphere is its cast, and may have a few more pairs that rounding makes at the end.
    const bool agree = fast[2].hits - fast[1].hits <= fast[1].hits / 1000 &&
                       fast[3].hits == fast[2].hits && slow[1].hits == slow[0].hits;
    if (!agree) throw std::runtime_error("The counts of hits do not agree.");
    return EXIT_SUCCESS;
} catch (const std::exception &error) {
    fmt::print(stderr, "{}\n", error.what());
    return EXIT_FAILURE;
}

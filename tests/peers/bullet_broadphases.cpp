// Times the broad phase of examples/bullet beside btDbvtBroadphase, through Bullet's own interface.
//
// Both are given the same recorded boxes, and only those that have moved. A step's time is that of
// its calls of setAabb and calculateOverlappingPairs, the pair cache included. Dbvt runs with each
// of several settings, and its best counts. Times are the thread's, and the best of a few runs.
#include "broadphase.hpp"
#include "checks.hpp"
#include "scene.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <memory>

namespace
{

constexpr int RUNS = 3;
constexpr int WARM_STEPS = 10; // Untimed.

struct Move {
    int body;
    btVector3 min, max;
};

// The first step has every body.
using Recording = std::vector<std::vector<Move>>;

Recording record_falling_bodies()
{
    NearpairsBroadphase broadphase;
    Scene scene(broadphase, 20, 20);
    Recording recording(WARM_STEPS + 120);
    for (std::vector<Move> &moves : recording) {
        scene.step();
        for (int k = 0; k < int(scene.bodies.size()); k++) {
            const btBroadphaseProxy *proxy = scene.bodies[k].getBroadphaseHandle();
            if (scene.bodies[k].isActive() || &moves == &recording[0])
                moves.push_back({k, proxy->m_aabbMin, proxy->m_aabbMax});
        }
    }
    return recording;
}

// A floor with stacks of three cubes, among which 20 more go round at 6 units a second.
Recording record_sleepers()
{
    const btVector3 half(0.52F, 0.52F, 0.52F);
    const int count = 30'000, awake = 20;
    Recording recording(WARM_STEPS + 2000);
    for (int step = 0; step < int(recording.size()); step++) {
        for (int k = 0; k < (step ? awake : count); k++) {
            const float radius = 10.0F + 3.0F * float(k),
                        angle = float(k) + 0.1F * float(step) / radius;
            const btVector3 centre =
                k < awake ? btVector3(radius * std::cos(angle), 0.5F, radius * std::sin(angle))
                          : btVector3(1.5F * float(k / 3 % 100 - 50), 0.5F + float(k % 3),
                                      1.5F * float(k / 300 - 50));
            recording[step].push_back({k, centre - half, centre + half});
        }
    }
    recording[0].push_back({count, btVector3(-500, -2, -500), btVector3(500, 0, 500)});
    return recording;
}

double thread_microseconds()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e6 * double(now.tv_sec) + 1e-3 * double(now.tv_nsec);
}

struct DbvtSettings {
    bool defers, optimises;
    float margin;     // By which it pads a box that has moved.
    float prediction; // Of a moving box's half extents, which it adds in the direction of motion.
    int cleanup;      // The percentage of the pairs that a step checks for having ended.
};

// A broad phase that has played a recording.
class Replay
{
  public:
    std::unique_ptr<btBroadphaseInterface> broadphase;
    double step_microseconds;

    // Without settings, it is nearpairs.
    Replay(const Recording &recording, const DbvtSettings *settings)
    {
        if (settings) {
            broadphase = std::make_unique<btDbvtBroadphase>();
            gDbvtMargin = settings->margin;
            dbvt().m_deferedcollide = settings->defers;
            dbvt().m_cupdates = settings->cleanup;
            dbvt().setVelocityPrediction(settings->prediction);
        } else {
            broadphase = std::make_unique<NearpairsBroadphase>();
        }
        for (const Move &move : recording[0]) {
            void *object = const_cast<Move *>(&move);
            proxies.push_back(
                broadphase->createProxy(move.min, move.max, 0, object, 1, 1, nullptr));
        }
        for (int step = 0; step < WARM_STEPS; step++) play(recording[step]);
        if (settings && settings->optimises) dbvt().optimize();
        const double start = thread_microseconds();
        for (size_t step = WARM_STEPS; step < recording.size(); step++) play(recording[step]);
        step_microseconds = (thread_microseconds() - start) / double(recording.size() - WARM_STEPS);
        if (settings && settings->optimises) dbvt().optimize(); // For the casts.
    }

    // destroyProxy would go through all the pairs for each proxy.
    ~Replay()
    {
        if (dynamic_cast<btDbvtBroadphase *>(broadphase.get()))
            for (btBroadphaseProxy *proxy : proxies) btAlignedFree(proxy);
    }

    btDbvtBroadphase &dbvt()
    {
        return static_cast<btDbvtBroadphase &>(*broadphase);
    }

    double microseconds_for(std::vector<Cast> &casts)
    {
        const double start = thread_microseconds();
        for (Cast &cast : casts) cast.run(*broadphase);
        return (thread_microseconds() - start) / double(casts.size());
    }

  private:
    void play(const std::vector<Move> &moves)
    {
        for (const Move &move : moves)
            broadphase->setAabb(proxies[move.body], move.min, move.max, nullptr);
        broadphase->calculateOverlappingPairs(nullptr);
    }

    std::vector<btBroadphaseProxy *> proxies;
};

struct CastKind {
    const char *name;
    float length, half_side;
};

constexpr CastKind CAST_KINDS[] = {{"ray, 2 long", 2, 0},
                                   {"ray, 50 long", 50, 0},
                                   {"box cast, 2 long", 2, 0.5F},
                                   {"box cast, 50 long", 50, 0.5F}};

// From near random bodies, in random directions.
std::vector<Cast> casts_among(const Recording &recording, CastKind kind)
{
    const std::vector<Move> &last = recording.back().size() > 100 ? recording.back() : recording[0];
    std::minstd_rand random;
    std::normal_distribution<btScalar> normal;
    auto vector = [&] { return btVector3{normal(random), normal(random), normal(random)}; };
    std::vector<Cast> casts;
    while (casts.size() < 2000) {
        const btVector3 near = last[random() % last.size()].max;
        const btVector3 from = near + vector();
        casts.emplace_back(from, from + kind.length * vector().normalized(), kind.half_side);
    }
    return casts;
}

// The least times of a step, and of each kind of cast.
struct Times {
    std::vector<double> least = std::vector<double>(1 + std::size(CAST_KINDS), INFINITY);

    void measure(Replay &replay, std::vector<std::vector<Cast>> &casts)
    {
        least[0] = std::min(least[0], replay.step_microseconds);
        for (size_t k = 0; k < casts.size(); k++)
            for (int run = 0; run < RUNS; run++)
                least[1 + k] = std::min(least[1 + k], replay.microseconds_for(casts[k]));
    }
};

// Prints a scene's rows, and returns whether the two agreed.
bool race(const char *title, const Recording &recording)
{
    // The first are the defaults.
    const DbvtSettings all_settings[] = {{false, false, 0.05F, 0, 10}, {false, true, 0.05F, 0, 0},
                                         {false, true, 0.05F, 2, 0},   {false, true, 0.5F, 0, 0},
                                         {true, true, 0.5F, 0, 0},     {false, true, 0.5F, 1, 0}};
    std::vector<std::vector<Cast>> casts;
    for (CastKind kind : CAST_KINDS) casts.push_back(casts_among(recording, kind));
    Times nearpairs, by_default, at_best;
    bool agree = true;
    for (const DbvtSettings &settings : all_settings) {
        Replay ours(recording, nullptr), theirs(recording, &settings);
        nearpairs.measure(ours, casts);
        at_best.measure(theirs, casts);
        if (&settings == all_settings) by_default = at_best;
        agree &= have_same_pairs(*ours.broadphase, theirs.dbvt());
        for (const std::vector<Cast> &of_kind : casts)
            for (size_t k = 0; k < 100; k++)
                agree &= have_same_hits(*ours.broadphase, theirs.dbvt(), of_kind[k]);
    }
    for (size_t k = 0; k < nearpairs.least.size(); k++) {
        fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {:.1f}x |\n", k ? "" : title,
                   k ? CAST_KINDS[k - 1].name : "step", nearpairs.least[k], by_default.least[k],
                   at_best.least[k], at_best.least[k] / nearpairs.least[k]);
    }
    if (!agree) fmt::print(stderr, "{}: the pairs or hits are not Dbvt's.\n", title);
    return agree;
}

} // namespace

int main()
{
    fmt::print("| Scene | µs for a | nearpairs | Dbvt by default | Dbvt at its best | Speed-up |\n"
               "|---|---|--:|--:|--:|--:|\n");
    bool agree = race("8,000 falling bodies", record_falling_bodies());
    agree &= race("20 awake among 30,000", record_sleepers());
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}

// nearpairs as Bullet's broad phase. Give one to a world in place of a btDbvtBroadphase:
//
//     NearpairsBroadphase broadphase;
//     btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
//
// Its pair cache holds exactly the proxies whose boxes overlap, and which pass the cache's filter.
// A call throws std::runtime_error if memory runs out or a box is invalid.
#pragma once

#include <btBulletCollisionCommon.h>
#include <nearpairs.hpp>

#include <deque>
#include <vector>

class NearpairsBroadphase : public btBroadphaseInterface
{
  public:
    NearpairsBroadphase();

    btBroadphaseProxy *createProxy(const btVector3 &min, const btVector3 &max, int shape_type,
                                   void *object, int group, int mask, btDispatcher *) override;
    void destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override;
    void setAabb(btBroadphaseProxy *proxy, const btVector3 &min, const btVector3 &max,
                 btDispatcher *) override;
    void getAabb(btBroadphaseProxy *proxy, btVector3 &min, btVector3 &max) const override;
    void calculateOverlappingPairs(btDispatcher *dispatcher) override;

    // With `min` and `max`, which bound a shape around the ray's point, it is a box cast.
    void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback,
                 const btVector3 &min = btVector3(0, 0, 0),
                 const btVector3 &max = btVector3(0, 0, 0)) override;
    void aabbTest(const btVector3 &min, const btVector3 &max,
                  btBroadphaseAabbCallback &callback) override;

    btOverlappingPairCache *getOverlappingPairCache() override;
    const btOverlappingPairCache *getOverlappingPairCache() const override;
    void getBroadphaseAabb(btVector3 &min, btVector3 &max) const override;
    void printStats() override;

    // As btCollisionWorld::rayTest, but it stops at the first object. Bullet's own interface never
    // tells a broad phase of a hit, and so has to visit every box on the ray.
    void closestRayTest(btCollisionWorld::ClosestRayResultCallback &result);

  private:
    struct Box {
        btScalar min[3], max[3];
    };

    void check(npr_status status) const;
    void update_all();
    void edit(uint32_t row);
    void send_changes();
    void note_change(uint32_t row, const btVector3 &min, const btVector3 &max);
    void report_hits(const npr_query &query, btBroadphaseAabbCallback &callback);

    npr::Context context;
    npr::Set set;
    npr::Search search;
    npr::History history;
    btHashedOverlappingPairCache pair_cache;

    // By row. A destroyed proxy keeps its row, with a category of zero so that it meets nothing.
    std::deque<btBroadphaseProxy> proxies;
    std::vector<Box> boxes;
    std::vector<uint32_t> categories;
    std::vector<uint32_t> asleep; // Zero for the rows in `changed`.

    std::vector<uint32_t> changed;   // Since the set last heard of them.
    std::vector<uint32_t> destroyed; // Not free until a search has ended their contacts.
    std::vector<uint32_t> free_rows;
    bool has_destroyed_any = false;
    bool is_searched = true; // Since the last change.
    bool was_quiet = false;  // Few rows had changed at the last update.
};

// A Bullet simulation whose broad phase is nearpairs. Bodies fall, go to sleep, are taken out and
// are dropped in again. In every step, the pairs, a ray and a box cast are checked against a
// btDbvtBroadphase that is given the same boxes.
#include "broadphase.hpp"
#include "checks.hpp"
#include "scene.hpp"

#include <cstdio>
#include <cstdlib>

namespace
{

class Mirror
{
  public:
    btDbvtBroadphase dbvt;

    ~Mirror()
    {
        for (btBroadphaseProxy *proxy : proxies)
            if (proxy) dbvt.destroyProxy(proxy, nullptr);
    }

    // Returns how many boxes have changed.
    int follow(Scene &scene)
    {
        int changed = 0;
        proxies.resize(scene.bodies.size());
        for (size_t k = 0; k < proxies.size(); k++) {
            const btBroadphaseProxy *model = scene.bodies[k].getBroadphaseHandle();
            btBroadphaseProxy *&proxy = proxies[k];
            if (proxy && !model) dbvt.destroyProxy(std::exchange(proxy, nullptr), nullptr);
            if (!model) continue;
            if (!proxy)
                proxy = dbvt.createProxy(model->m_aabbMin, model->m_aabbMax, 0,
                                         model->m_clientObject, model->m_collisionFilterGroup,
                                         model->m_collisionFilterMask, nullptr);
            changed += proxy->m_aabbMin != model->m_aabbMin || proxy->m_aabbMax != model->m_aabbMax;
            dbvt.setAabb(proxy, model->m_aabbMin, model->m_aabbMax, nullptr);
        }
        dbvt.calculateOverlappingPairs(nullptr);
        return changed;
    }

  private:
    std::vector<btBroadphaseProxy *> proxies;
};

// Takes a body out of the world or, if it is out, drops it in from above.
void take_or_drop(Scene &scene, btRigidBody &body)
{
    if (body.isInWorld()) {
        scene.world.removeRigidBody(&body);
        return;
    }
    body.translate(btVector3(0, 3, 0));
    body.activate();
    scene.world.addRigidBody(&body);
}

bool have_same_first_hit(NearpairsBroadphase &broadphase, const Scene &scene, const Cast &ray)
{
    btCollisionWorld::ClosestRayResultCallback by_world(ray.from, ray.to), direct(ray.from, ray.to);
    scene.world.rayTest(ray.from, ray.to, by_world);
    broadphase.closestRayTest(direct);
    return by_world.hasHit() && by_world.m_closestHitFraction == direct.m_closestHitFraction;
}

} // namespace

int main()
{
    NearpairsBroadphase broadphase;
    Scene scene(broadphase, 16, 1);
    Mirror mirror;
    int quiet_steps = 0;
    for (int step = 0; step < 400; step++) {
        if (step % 20 == 19) take_or_drop(scene, scene.bodies[1 + step / 40 * 7]);
        scene.step();

        quiet_steps += mirror.follow(scene) < 20;

        const btVector3 from(-20, 2, btScalar(step % 21 - 10)), to(20, -1, btScalar(step % 17 - 8));
        if (!have_same_pairs(broadphase, mirror.dbvt) ||
            !have_same_hits(broadphase, mirror.dbvt, Cast(from, to, 0)) ||
            !have_same_hits(broadphase, mirror.dbvt, Cast(from, to, 0.7F)) ||
            !have_same_first_hit(broadphase, scene, Cast(from, to, 0))) {
            std::fprintf(stderr, "In step %d, the two broad phases differ.\n", step);
            return EXIT_FAILURE;
        }
    }
    broadphase.printStats();
    std::printf(
        "The same pairs and hits as btDbvtBroadphase in 400 steps, of which %d were quiet.\n",
        quiet_steps);
    return quiet_steps ? EXIT_SUCCESS : EXIT_FAILURE;
}

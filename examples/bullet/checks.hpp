// Comparing a broad phase with a btDbvtBroadphase whose proxies have the same boxes and objects.
// Dbvt pads its boxes and drops old pairs lazily, so what it gives is first tested exactly.
#pragma once

#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <utility>
#include <vector>

using ObjectPairs = std::vector<std::pair<void *, void *>>;

// Sorted. With `exactly`, only those whose boxes overlap.
inline ObjectPairs pairs_of(btBroadphaseInterface &broadphase, bool exactly)
{
    ObjectPairs pairs;
    const btBroadphasePairArray &cached =
        broadphase.getOverlappingPairCache()->getOverlappingPairArray();
    for (int k = 0; k < cached.size(); k++) {
        const btBroadphaseProxy &a = *cached[k].m_pProxy0, &b = *cached[k].m_pProxy1;
        if (!exactly || TestAabbAgainstAabb2(a.m_aabbMin, a.m_aabbMax, b.m_aabbMin, b.m_aabbMax))
            pairs.emplace_back(std::minmax(a.m_clientObject, b.m_clientObject, std::less<>()));
    }
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

inline bool have_same_pairs(btBroadphaseInterface &checked, btDbvtBroadphase &dbvt)
{
    return pairs_of(checked, false) == pairs_of(dbvt, true);
}

// A ray or a box cast, set up as btCollisionWorld does it, which collects the proxies that it
// meets.
struct Cast : btBroadphaseRayCallback {
    btVector3 from, to, half_extents;
    std::vector<const btBroadphaseProxy *> met;

    Cast(const btVector3 &start, const btVector3 &end, btScalar half_side)
        : from(start), to(end), half_extents(half_side, half_side, half_side)
    {
        const btVector3 direction = (to - from).normalized();
        for (int axis = 0; axis < 3; axis++) {
            m_rayDirectionInverse[axis] =
                direction[axis] == 0 ? BT_LARGE_FLOAT : 1 / direction[axis];
            m_signs[axis] = m_rayDirectionInverse[axis] < 0;
        }
        m_lambda_max = direction.dot(to - from);
    }

    bool process(const btBroadphaseProxy *proxy) override
    {
        met.push_back(proxy);
        return true;
    }

    void run(btBroadphaseInterface &broadphase)
    {
        met.clear();
        broadphase.rayTest(from, to, *this, -half_extents, half_extents);
    }

    bool meets(const btBroadphaseProxy &proxy, btScalar growth)
    {
        const btVector3 reach = half_extents + btVector3(growth, growth, growth);
        const btVector3 bounds[2] = {proxy.m_aabbMin - reach, proxy.m_aabbMax + reach};
        btScalar entry = 0;
        return btRayAabb2(from, m_rayDirectionInverse, m_signs, bounds, entry, 0, m_lambda_max);
    }
};

// The two round differently, so a box that the cast only grazes may go either way.
inline bool have_same_hits(btBroadphaseInterface &checked, btDbvtBroadphase &dbvt, Cast cast)
{
    const btScalar grazing = 1e-3F;
    bool same = true;
    std::vector<void *> found;
    cast.run(checked);
    for (const btBroadphaseProxy *proxy : cast.met) {
        same &= cast.meets(*proxy, grazing);
        found.push_back(proxy->m_clientObject);
    }
    cast.run(dbvt);
    for (const btBroadphaseProxy *proxy : cast.met)
        same &= !cast.meets(*proxy, -grazing) ||
                std::count(found.begin(), found.end(), proxy->m_clientObject) == 1;
    return same;
}

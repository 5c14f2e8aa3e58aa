#include "broadphase.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace
{

constexpr size_t QUIET_SHARE = 20; // A frame is quiet if at most one row in this many has changed.

npr::ContextOptions for_the_c_path()
{
    npr::ContextOptions options;
    options.backend = NPR_BACKEND_CPU;
    return options;
}

uint32_t row_of(const btBroadphaseProxy *proxy)
{
    return uint32_t(proxy->m_uniqueId - 1);
}

npr::Query segment(npr_query_kind kind, const btVector3 &from, const btVector3 &to)
{
    static const double whole = 1;
    npr::Query query;
    query.kind = kind;
    query.limit = &whole;
    for (int axis = 0; axis < 3; axis++) {
        query.point[axis] = from[axis];
        query.direction[axis] = to[axis] - from[axis];
    }
    return query;
}

} // namespace

NearpairsBroadphase::NearpairsBroadphase()
    : context(for_the_c_path()), set(context), search(context), history(context)
{
    check(search.status());
    check(history.status());
    update_all(); // Tells the set that it holds boxes.
}

void NearpairsBroadphase::check(npr_status status) const
{
    if (status != NPR_OK) throw std::runtime_error(context.message());
}

// ---- Proxies ----

btBroadphaseProxy *NearpairsBroadphase::createProxy(const btVector3 &min, const btVector3 &max, int,
                                                    void *object, int group, int mask,
                                                    btDispatcher *)
{
    if (free_rows.empty()) {
        free_rows.push_back(uint32_t(proxies.size()));
        proxies.emplace_back();
        boxes.emplace_back();
        categories.emplace_back();
        asleep.push_back(true);
    }
    const uint32_t row = free_rows.back();
    free_rows.pop_back();
    proxies[row] = btBroadphaseProxy(min, max, object, group, mask);
    proxies[row].m_uniqueId = int(row + 1);
    categories[row] = UINT32_MAX;
    note_change(row, min, max);
    return &proxies[row];
}

void NearpairsBroadphase::destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher)
{
    pair_cache.removeOverlappingPairsContainingProxy(proxy, dispatcher);
    categories[row_of(proxy)] = 0;
    note_change(row_of(proxy), proxy->m_aabbMin, proxy->m_aabbMax);
    destroyed.push_back(row_of(proxy));
    has_destroyed_any = true;
}

// By default, a world sets the box of every object in every step, even of one that sleeps.
void NearpairsBroadphase::setAabb(btBroadphaseProxy *proxy, const btVector3 &min,
                                  const btVector3 &max, btDispatcher *)
{
    if (proxy->m_aabbMin == min && proxy->m_aabbMax == max) return;
    proxy->m_aabbMin = min;
    proxy->m_aabbMax = max;
    note_change(row_of(proxy), min, max);
}

void NearpairsBroadphase::getAabb(btBroadphaseProxy *proxy, btVector3 &min, btVector3 &max) const
{
    min = proxy->m_aabbMin;
    max = proxy->m_aabbMax;
}

void NearpairsBroadphase::note_change(uint32_t row, const btVector3 &min, const btVector3 &max)
{
    boxes[row] = {{min.x(), min.y(), min.z()}, {max.x(), max.y(), max.z()}};
    if (asleep[row]) changed.push_back(row);
    asleep[row] = false;
    is_searched = false;
}

// ---- Keeping the set up to date ----

void NearpairsBroadphase::update_all()
{
    static const Box none = {};
    const Box *first = boxes.empty() ? &none : boxes.data();
    npr::Shapes shapes;
    shapes.count = boxes.size();
    shapes.type = sizeof(btScalar) == sizeof(double) ? NPR_FLOAT64 : NPR_FLOAT32;
    shapes.min[0] = npr::view(first, &Box::min);
    shapes.max[0] = npr::view(first, &Box::max);
    shapes.asleep = npr::view(asleep.data());
    if (has_destroyed_any) shapes.categories = npr::view(categories.data());
    check(set.update(shapes));
}

void NearpairsBroadphase::edit(uint32_t row)
{
    const npr_filter filter = {categories[row], UINT32_MAX, 0};
    npr::Entity entity;
    std::copy_n(boxes[row].min, 3, entity.min);
    std::copy_n(boxes[row].max, 3, entity.max);
    if (has_destroyed_any) entity.filter = &filter;
    check(row < set.rows() ? set.move(row, entity) : set.insert(entity, row));
}

// An update is the quickest way to change many rows. In the first quiet frame, it also tells the
// set that most are asleep. From then on, edits cost only what has moved.
void NearpairsBroadphase::send_changes()
{
    if (changed.empty()) return;
    const bool is_quiet = changed.size() <= boxes.size() / QUIET_SHARE;
    if (is_quiet && was_quiet)
        for (uint32_t row : changed) edit(row);
    else
        update_all();
    was_quiet = is_quiet;
    for (uint32_t row : changed) asleep[row] = true;
    changed.clear();
}

void NearpairsBroadphase::calculateOverlappingPairs(btDispatcher *dispatcher)
{
    if (is_searched) return;
    send_changes();
    npr::Request request;
    request.history = history.get();
    request.events_only = true;
    npr::Result result;
    check(search.run(set, result, request));
    is_searched = true;
    for (npr_contact contact : npr::ended(result))
        pair_cache.removeOverlappingPair(&proxies[contact.a], &proxies[contact.b], dispatcher);
    for (npr_contact contact : npr::began(result))
        pair_cache.addOverlappingPair(&proxies[contact.a], &proxies[contact.b]);
    free_rows.insert(free_rows.end(), destroyed.begin(), destroyed.end());
    destroyed.clear();
}

// ---- Queries ----

// The hits are not a member, since a callback may make a query of its own.
void NearpairsBroadphase::report_hits(const npr_query &query, btBroadphaseAabbCallback &callback)
{
    send_changes();
    npr_hit few[256];
    std::vector<npr_hit> many;
    uint64_t count = 0;
    npr_status status = set.query(query, few, std::size(few), count);
    if (status == NPR_ERROR_CAPACITY) {
        many.resize(count);
        status = set.query(query, many.data(), many.size(), count);
    }
    check(status);
    for (npr_hit hit : npr::Span<npr_hit>(many.empty() ? few : many.data(), count))
        callback.process(&proxies[hit.row]);
}

void NearpairsBroadphase::rayTest(const btVector3 &from, const btVector3 &to,
                                  btBroadphaseRayCallback &callback, const btVector3 &min,
                                  const btVector3 &max)
{
    npr::Query query = segment(NPR_QUERY_RAY, from, to);
    for (int axis = 0; axis < 3; axis++) {
        query.point[axis] += (min[axis] + max[axis]) / 2;
        query.half_extents[axis] = (max[axis] - min[axis]) / 2;
    }
    report_hits(query, callback);
}

void NearpairsBroadphase::aabbTest(const btVector3 &min, const btVector3 &max,
                                   btBroadphaseAabbCallback &callback)
{
    npr::Query query;
    query.kind = NPR_QUERY_BOX;
    for (int axis = 0; axis < 3; axis++) {
        query.min[axis] = min[axis];
        query.max[axis] = max[axis];
    }
    report_hits(query, callback);
}

void NearpairsBroadphase::closestRayTest(btCollisionWorld::ClosestRayResultCallback &result)
{
    send_changes();
    const btTransform from(btMatrix3x3::getIdentity(), result.m_rayFromWorld);
    const btTransform to(btMatrix3x3::getIdentity(), result.m_rayToWorld);
    auto test_object = [&](uint32_t row) -> double {
        if (!result.needsCollision(&proxies[row])) return -1;
        auto *object = static_cast<btCollisionObject *>(proxies[row].m_clientObject);
        const btScalar before = result.m_closestHitFraction;
        btCollisionWorld::rayTestSingle(from, to, object, object->getCollisionShape(),
                                        object->getWorldTransform(), result);
        return result.m_closestHitFraction < before ? result.m_closestHitFraction : -1;
    };
    npr::Query query = segment(NPR_QUERY_FIRST_HIT, from.getOrigin(), to.getOrigin());
    query.user = &test_object;
    query.narrow_phase = [](void *user, uint32_t row, double, double) {
        return (*static_cast<decltype(test_object) *>(user))(row);
    };
    npr_hit hit;
    uint64_t count = 0;
    check(set.query(query, &hit, 1, count));
}

// ---- The rest of the interface ----

btOverlappingPairCache *NearpairsBroadphase::getOverlappingPairCache()
{
    return &pair_cache;
}

const btOverlappingPairCache *NearpairsBroadphase::getOverlappingPairCache() const
{
    return &pair_cache;
}

// The space that it can hold, which has no bounds.
void NearpairsBroadphase::getBroadphaseAabb(btVector3 &min, btVector3 &max) const
{
    max.setValue(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
    min = -max;
}

void NearpairsBroadphase::printStats()
{
    std::printf("%zu proxies, %d pairs\n", proxies.size() - destroyed.size() - free_rows.size(),
                pair_cache.getNumOverlappingPairs());
}

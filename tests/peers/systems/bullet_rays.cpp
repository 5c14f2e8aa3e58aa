// First hits in Bullet's btDbvt, with the ray-sphere test of docs/rules.md at the leaves.
#include "system.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <cmath>
#include <numeric>

namespace
{

struct Sphere {
    btVector3 centre;
    float radius;

    // Padded, so that rounding in Bullet's box test loses no grazing hit.
    btDbvtVolume bounds() const
    {
        float farthest = centre.absolute()[centre.closestAxis()];
        return btDbvtVolume::FromCR(centre, radius * 1.001F + farthest * 0x1p-22F);
    }
};

struct Ray {
    static constexpr uint32_t NO_ROW = UINT32_MAX;

    btVector3 origin, direction, inverse;
    unsigned signs[3];
    float t; // Of the first hit so far, or else the limit.
    uint32_t row = NO_ROW;

    explicit Ray(const Query &query)
        : origin(query.point[0], query.point[1], query.point[2]),
          direction(query.direction[0], query.direction[1], query.direction[2]), inverse(0, 0, 0),
          t(query.greatest_t)
    {
        for (int axis = 0; axis < 3; axis++) {
            inverse[axis] = direction[axis] == 0 ? BT_LARGE_FLOAT : 1 / direction[axis];
            signs[axis] = inverse[axis] < 0;
        }
    }

    // Infinite for a miss.
    float t_at(const Sphere &sphere) const
    {
        btVector3 to_centre = sphere.centre - origin;
        float radius_squared = sphere.radius * sphere.radius;
        if (to_centre.length2() <= radius_squared) return 0;
        float along = to_centre.dot(direction);
        if (along <= 0) return INFINITY;
        float closest = along / direction.length2();
        float miss_squared = (to_centre - closest * direction).length2();
        if (miss_squared > radius_squared) return INFINITY;
        return std::max(closest - std::sqrt(radius_squared - miss_squared) / direction.length(),
                        0.0F);
    }

    // Infinite if it does not before `t`.
    float enters(const btDbvtNode *node) const
    {
        const btVector3 bounds[2] = {node->volume.Mins(), node->volume.Maxs()};
        float entry = 0;
        return btRayAabb2(origin, inverse, signs, bounds, entry, 0, t) ? entry : INFINITY;
    }
};

class BulletRays : public ListingSystem
{
  public:
    explicit BulletRays(const Workload &workload) : queries(workload.queries)
    {
        for (uint32_t row = 0; row < workload.count; row++) {
            const float *values = workload.row(row);
            float z = workload.dims == 3 ? values[2] : 0;
            spheres.push_back({{values[0], values[1], z}, values[workload.dims]});
        }
    }

    void find_pairs() override
    {
        pairs.clear();
        tree.clear();
        for (size_t row = 0; row < spheres.size(); row++)
            tree.insert(spheres[row].bounds(), nullptr)->dataAsInt = int(row);
        for (uint32_t index : order()) {
            Ray ray(queries[index]);
            cast(ray);
            if (ray.row != Ray::NO_ROW) report_answer(index, ray.row);
        }
    }

  protected:
    virtual void cast(Ray &ray) = 0;

    virtual std::vector<uint32_t> order() const
    {
        std::vector<uint32_t> given(queries.size());
        std::iota(given.begin(), given.end(), 0);
        return given;
    }

    void test_leaf(Ray &ray, const btDbvtNode *leaf) const
    {
        uint32_t row = leaf->dataAsInt;
        std::pair hit(ray.t_at(spheres[row]), row);
        if (hit < std::pair(ray.t, ray.row)) std::tie(ray.t, ray.row) = hit;
    }

    btDbvt tree;

  private:
    const std::vector<Query> &queries;
    std::vector<Sphere> spheres;
};

// As btDbvtBroadphase casts a ray. It cannot shorten one, so it visits every box on the segment.
class StockRays : public BulletRays, btDbvt::ICollide
{
  public:
    using BulletRays::BulletRays;

  private:
    void cast(Ray &ray) override
    {
        const btVector3 no_extent(0, 0, 0);
        current = &ray;
        tree.rayTestInternal(tree.m_root, ray.origin, ray.origin + ray.t * ray.direction,
                             ray.inverse, ray.signs, ray.t, no_extent, no_extent, stack, *this);
    }

    void Process(const btDbvtNode *leaf) override
    {
        test_leaf(*current, leaf);
    }

    Ray *current = nullptr;
    btAlignedObjectArray<const btDbvtNode *> stack;
};

// A walk of the same nodes that takes the nearer child first, and stops at the best hit so far.
class ClippedRays : public BulletRays
{
  public:
    using BulletRays::BulletRays;

  private:
    struct Visit {
        const btDbvtNode *node;
        float entry;
    };

    void cast(Ray &ray) override
    {
        stack.assign(1, {tree.m_root, 0});
        while (!stack.empty()) {
            auto [node, entry] = stack.back();
            stack.pop_back();
            if (entry > ray.t) continue;
            if (node->isleaf()) {
                test_leaf(ray, node);
                continue;
            }
            Visit nearer = {node->childs[0], ray.enters(node->childs[0])};
            Visit farther = {node->childs[1], ray.enters(node->childs[1])};
            if (farther.entry < nearer.entry) std::swap(nearer, farther);
            for (const Visit &visit : {farther, nearer})
                if (visit.entry <= ray.t) stack.push_back(visit);
        }
    }

    std::vector<Visit> stack;
};

// A ray starts beside the sphere of its own row, so the leaves' order is a spatial one for it too.
class OrderedRays : public ClippedRays
{
  public:
    using ClippedRays::ClippedRays;

  private:
    std::vector<uint32_t> order() const override
    {
        btAlignedObjectArray<const btDbvtNode *> leaves;
        btDbvt::extractLeaves(tree.m_root, leaves);
        std::vector<uint32_t> rows;
        for (int k = 0; k < leaves.size(); k++) rows.push_back(leaves[k]->dataAsInt);
        return rows;
    }
};

} // namespace

std::unique_ptr<System> make_bullet_rays_ordered(const Workload &workload, const std::string &)
{
    return std::make_unique<OrderedRays>(workload);
}

std::unique_ptr<System> make_bullet_rays(const Workload &workload, const std::string &)
{
    return std::make_unique<StockRays>(workload);
}

std::unique_ptr<System> make_bullet_rays_clipped(const Workload &workload, const std::string &)
{
    return std::make_unique<ClippedRays>(workload);
}

// nanoflann's k-d tree over the centres. Each sphere searches out to its own diameter, which
// reaches every sphere that touches it and is no larger.
#include "kd_tree.hpp"
#include "system.hpp"

namespace
{

template <int Dims> class Nanoflann : public ListingSystem
{
    using Tree = KdTree<Dims>;

  public:
    explicit Nanoflann(const Workload &workload) : spheres{workload.rows.data(), workload.count}
    {
    }

    void find_pairs() override
    {
        pairs.clear();
        Tree tree(Dims, spheres, {LEAF_SIZE});
        // In the tree's own order, each search finds most of its nodes in the cache.
        for (uint32_t row : tree.vAcc) search_around(tree, row);
    }

  private:
    void search_around(const Tree &tree, uint32_t row)
    {
        float radius = spheres.radius(row);
        auto keep_if_touching = [&](float distance_squared, uint32_t other) {
            float other_radius = spheres.radius(other);
            float sum = radius + other_radius;
            if (std::pair(other_radius, other) < std::pair(radius, row) &&
                distance_squared <= sum * sum)
                report(row, other);
        };
        float reach = 2 * radius * ROUNDING_MARGIN;
        WithinReach found{reach * reach, keep_if_touching};
        tree.findNeighbors(found, spheres.centre(row), {});
    }

    Spheres<Dims> spheres;
};

} // namespace

std::unique_ptr<System> make_nanoflann(const Workload &workload, const std::string &)
{
    if (workload.dims == 2) return std::make_unique<Nanoflann<2>>(workload);
    return std::make_unique<Nanoflann<3>>(workload);
}

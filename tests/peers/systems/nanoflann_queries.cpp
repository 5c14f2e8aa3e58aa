// nanoflann's radius and nearest searches, one for each query.
#include "kd_tree.hpp"
#include "system.hpp"

#include <array>

namespace
{

// nanoflann's KNNResultSet, but with ties going to the lower row.
struct Nearest {
    using Candidate = std::pair<float, uint32_t>;
    std::array<Candidate, NEAREST_COUNT> found;
    size_t count = 0;
    float bound = INFINITY;

    float worstDist() const
    {
        return bound;
    }
    bool addPoint(float distance_squared, uint32_t row)
    {
        Candidate candidate(distance_squared, row);
        if (full() && found.back() < candidate) return true;
        size_t place = full() ? count - 1 : count++;
        for (; place > 0 && candidate < found[place - 1]; place--) found[place] = found[place - 1];
        found[place] = candidate;
        if (full())
            bound = found.back().first * ROUNDING_MARGIN + std::numeric_limits<float>::min();
        return true;
    }
    bool full() const
    {
        return count == NEAREST_COUNT;
    }
};

// A query lies beside the entity of its own row, so the tree's order is a spatial one for it too.
enum class Order { given, of_tree };

template <int Dims> class NanoflannQueries : public ListingSystem
{
  public:
    NanoflannQueries(const Workload &given, Order asked) : workload(given), order(asked)
    {
    }

    void find_pairs() override
    {
        pairs.clear();
        Spheres<Dims> points{workload.rows.data(), workload.count};
        KdTree<Dims> tree(Dims, points, {LEAF_SIZE});
        for (uint32_t turn = 0; turn < workload.queries.size(); turn++) {
            uint32_t index = order == Order::given ? turn : tree.vAcc[turn];
            if (workload.query_kind == NPR_QUERY_NEAREST)
                search_nearest(tree, index);
            else
                search_radius(tree, index);
        }
    }

  private:
    void search_radius(const KdTree<Dims> &tree, uint32_t index)
    {
        const Query &query = workload.queries[index];
        float radius_squared = query.radius * query.radius;
        auto keep_if_inside = [&](float distance_squared, uint32_t row) {
            if (distance_squared <= radius_squared) report_answer(index, row);
        };
        WithinReach found{radius_squared * ROUNDING_MARGIN, keep_if_inside};
        tree.findNeighbors(found, query.point, {});
    }

    void search_nearest(const KdTree<Dims> &tree, uint32_t index)
    {
        Nearest nearest;
        tree.findNeighbors(nearest, workload.queries[index].point, {});
        for (size_t k = 0; k < nearest.count; k++) report_answer(index, nearest.found[k].second);
    }

    const Workload &workload;
    Order order;
};

std::unique_ptr<System> make_in_order(const Workload &workload, Order order)
{
    if (workload.dims == 2) return std::make_unique<NanoflannQueries<2>>(workload, order);
    return std::make_unique<NanoflannQueries<3>>(workload, order);
}

} // namespace

std::unique_ptr<System> make_nanoflann_queries(const Workload &workload, const std::string &)
{
    return make_in_order(workload, Order::given);
}

std::unique_ptr<System> make_nanoflann_queries_ordered(const Workload &workload,
                                                       const std::string &)
{
    return make_in_order(workload, Order::of_tree);
}

#include "queries.hpp"

#include <array>
#include <cmath>
#include <random>

namespace
{

std::array<double, 3> random_direction(std::mt19937 &random, uint32_t dims)
{
    std::normal_distribution<double> normal;
    std::array<double, 3> heading = {normal(random), normal(random),
                                     dims == 3 ? normal(random) : 0};
    double length = std::hypot(heading[0], heading[1], heading[2]);
    for (double &component : heading) component /= length;
    return heading;
}

} // namespace

std::vector<Query> queries_beside(const std::vector<float> &spheres, uint32_t dims)
{
    std::mt19937 random(spheres.size());
    std::vector<Query> queries;
    for (size_t at = 0; at < spheres.size(); at += dims + 1) {
        float diameter = 2 * spheres[at + dims];
        auto away = random_direction(random, dims), direction = random_direction(random, dims);
        Query query = {.radius = diameter, .greatest_t = 10 * diameter};
        for (size_t axis = 0; axis < dims; axis++) {
            query.point[axis] = float(spheres[at + axis] + 2 * diameter * away[axis]);
            query.direction[axis] = float(direction[axis]);
        }
        queries.push_back(query);
    }
    return queries;
}

npr_queries view_of(const std::vector<Query> &queries, npr_query_kind kind, uint32_t dims)
{
    auto member = [&](size_t offset) {
        return npr_view{.data = queries.data(), .stride = sizeof(Query), .offset = offset};
    };
    npr_queries batch = {.size = sizeof batch, .kind = kind, .count = queries.size(), .dims = dims};
    batch.points[0] = member(offsetof(Query, point));
    if (kind == NPR_QUERY_SPHERE) batch.limits = member(offsetof(Query, radius));
    if (kind == NPR_QUERY_NEAREST) batch.k = NEAREST_COUNT;
    if (kind == NPR_QUERY_FIRST_HIT) {
        batch.directions[0] = member(offsetof(Query, direction));
        batch.limits = member(offsetof(Query, greatest_t));
    }
    return batch;
}

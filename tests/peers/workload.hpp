// A scene as spheres or as boxes, perhaps with queries, and with the right answer.
#pragma once

#include "queries.hpp"

#include <optional>
#include <string>
#include <vector>

// Stands for a set of pairs, in any order.
struct Digest {
    uint64_t count = 0;
    uint64_t checksum = 0;

    void add(uint32_t a, uint32_t b);
    bool operator==(const Digest &) const = default;
};

Digest digest_of(const npr_pair *pairs, uint64_t count);

// Of the pairs (query, entity).
Digest digest_of_lists(const npr_result &result, uint32_t queries);

// Points are spheres with a radius of zero.
enum class Shape { spheres, points, boxes };

// Spheres can stand as their centres or their bounding boxes, but boxes only as themselves.
bool scene_has_shape(const std::string &scene_name, Shape shape);

struct Workload {
    std::string name;
    Shape shape;
    uint32_t dims;
    uint32_t count;
    std::vector<float> rows; // A centre and a radius, or a min corner and a max corner.
    std::optional<npr_query_kind> query_kind; // Without one, the task is the scene's own pairs.
    std::vector<Query> queries;
    Digest expected; // From the C path.

    Workload(const std::string &scene_name, Shape form, std::optional<npr_query_kind> asked,
             uint32_t entities);

    size_t row_width() const;
    const float *row(size_t index) const;
    npr_shapes view() const;
    npr_queries query_view() const;
};

// A scene as spheres or as boxes, with the right answer.
#pragma once

#include <nearpairs.h>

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

enum class Shape { spheres, boxes };

// Spheres can stand as their bounding boxes, but boxes cannot stand as spheres.
bool scene_has_shape(const std::string &scene_name, Shape shape);

struct Workload {
    std::string name;
    Shape shape;
    uint32_t dims;
    uint32_t count;
    std::vector<float> rows; // A centre and a radius, or a min corner and a max corner.
    Digest expected;         // From the C path.

    Workload(const std::string &scene_name, Shape form, uint32_t entities);

    size_t row_width() const;
    const float *row(size_t index) const;
    npr_shapes view() const;
};

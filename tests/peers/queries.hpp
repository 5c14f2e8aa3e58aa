// One query beside each sphere of a scene, scaled to that sphere, so that queries follow the
// scene's density and sizes. They are in the scene's order, which is random.
#pragma once

#include <nearpairs.h>

#include <vector>

constexpr uint32_t NEAREST_COUNT = 8;

// In 2D, z is zero.
struct Query {
    float point[3];     // Two diameters from the sphere's centre.
    float direction[3]; // Of length one.
    float radius;       // One diameter.
    float greatest_t;   // Ten diameters.
};

std::vector<Query> queries_beside(const std::vector<float> &spheres, uint32_t dims);

npr_queries view_of(const std::vector<Query> &queries, npr_query_kind kind, uint32_t dims);

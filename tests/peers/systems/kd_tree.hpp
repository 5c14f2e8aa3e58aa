// What nanoflann needs to search the centres of a workload.
#pragma once

#include <nanoflann.hpp>

constexpr size_t LEAF_SIZE = 32;

// nanoflann leaves out a point at exactly its bound, and prunes by rounded sums. So it searches a
// little too far, and the result sets decide.
constexpr float ROUNDING_MARGIN = 1.001F;

// nanoflann's dataset adaptor.
template <int Dims> struct Spheres {
    const float *rows;
    size_t count;

    const float *centre(size_t row) const
    {
        return rows + row * (Dims + 1);
    }
    float radius(size_t row) const
    {
        return centre(row)[Dims];
    }
    size_t kdtree_get_point_count() const
    {
        return count;
    }
    float kdtree_get_pt(size_t row, size_t axis) const
    {
        return centre(row)[axis];
    }
    bool kdtree_get_bbox(auto &) const
    {
        return false;
    }
};

// nanoflann's result set: it passes each point within reach to `visit`, and stores nothing.
template <class Visit> struct WithinReach {
    float reach_squared;
    Visit visit;

    float worstDist() const
    {
        return reach_squared;
    }
    bool addPoint(float distance_squared, uint32_t row)
    {
        visit(distance_squared, row);
        return true;
    }
    bool full() const
    {
        return true;
    }
};

template <int Dims>
using KdTree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Spheres<Dims>>,
                                        Spheres<Dims>, Dims>;
